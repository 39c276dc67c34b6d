"""A scripted decoder that can sort messages, set questions and mark answers, as the thorough model can."""

import re

from app.decoders.embedded import EmbeddedDecoder
from app.decoders.skills import Prompter
from app.library import text
from app.marking.marker import Key
from app.marking.working import WORKING
from app.tutor.replies import marked, setting
from app.tutor.translation import NAME_LANGUAGE
from app.tutor.understanding.skills import (
    ARROW,
    CONFIRM,
    INTENT,
    ON_STUDIES,
    REPLY,
    WANTS_ANOTHER,
    WANTS_FIGURE,
    WANTS_NO_ANSWER,
)


class Skilled:
    """Its question is "Which word ends “…”?", on the passage's first sentence that has not been asked.

    `intents` and `replies` say how it sorts a message. By default, one is a question or an answer.
    """

    def __init__(self, monkeypatch):
        self.says = "Here is the idea, in plain words."
        self.intents, self.replies = {}, {"idk": "stuck", "ok": "next", "tell me": "reveal"}
        self.confirms = {}
        self.keys, self.requests, self.sorted, self.marked = {}, [], [], []
        monkeypatch.setattr(EmbeddedDecoder, "generate", lambda _, *arguments: self._generate(*arguments))
        monkeypatch.setattr(Prompter, "can", self._can)
        monkeypatch.setattr(Prompter, "stream", self._sort)
        monkeypatch.setattr(Prompter, "chances", self._confirm)
        monkeypatch.setattr(setting, "question_on", self._question_on)
        monkeypatch.setattr(marked, "mark", self._mark)

    def key_to(self, reply):
        """Of the question with which a reply ends."""
        return next(key for question, key in self.keys.items() if reply.strip().endswith(question))

    async def _generate(self, prefix, turns, sampling, meter):
        request = "".join(map(str, turns[-1].parts))
        meter.completion_tokens, meter.finish_reason = 5, "stop"
        if request.startswith(NAME_LANGUAGE):
            yield " English."
            return
        self.requests.append(request)
        for piece in re.findall(r"\s*\S+", self.says(request) if callable(self.says) else self.says):
            yield piece

    async def _can(self, skill):
        return skill in (REPLY, INTENT, CONFIRM, ON_STUDIES, WANTS_ANOTHER, WORKING)

    async def _confirm(self, skill, words, labels):
        """It agrees with its own sorting, unless `confirms` has the question or the skill."""
        if skill in (ON_STUDIES, WANTS_ANOTHER):
            is_so = self.confirms.get(skill, skill is ON_STUDIES)
            return {"yes": float(is_so), "no": float(not is_so)}
        message, _, question = words.partition("Student: ")[2].rpartition("\n")
        kind = {WANTS_FIGURE: "calculate", WANTS_NO_ANSWER: "hint"}.get(question, "none")
        is_so = self.confirms.get(question, self.intents.get(message, "").startswith(kind))
        return {"yes": float(is_so), "no": float(not is_so)}

    async def _sort(self, skill, words, max_tokens):
        self.sorted.append(words)
        message = words.rpartition("Student: ")[2]
        if skill is INTENT:
            intent = self.intents.get(message, f"question: {message}")
            yield intent if ARROW in intent else f"Wants this{ARROW}{intent}"
        else:
            yield self.replies.get(
                message, "other" if "?" in message or message in self.intents else "answer"
            )

    async def _question_on(self, passage, prompter, *, avoid=(), unlike=(), **_):
        lines = "".join(map(str, passage)).splitlines()
        for sentence in (line[start:end] for line in lines for start, end in text.sentences(line)):
            lead, _, last = sentence.rstrip(".").rpartition(" ")
            if (
                text.ends_sentence(sentence)
                and lead
                and (question := f"Which word ends “{lead} …”?") not in (*avoid, *unlike)
            ):
                self.keys[question] = last
                return Key(question, last, sentence)
        return None

    async def _mark(self, reply, key, prompter):
        self.marked.append((reply, key))
        said = reply.casefold().strip("?!. ")
        return None if "hmm" in said else "right" if said.split()[-1] in key.answer.casefold() else "wrong"
