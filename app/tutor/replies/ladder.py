"""Hints as a ladder: the idea, then a fact and the place, then the book's sentence with a gap.

A calculation's rungs are its method, how to begin, and its steps with no values.
"""

import asyncio
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from app.books.keys import Key
from app.books.spans import Span
from app.clean_text import one_line
from app.index.book_index import Sentence
from app.index.words import overlap, terms
from app.library import text
from app.retrieval.evidence import Context, Evidence
from app.tutor.generation import Writer
from app.tutor.history.state import OpenQuestion
from app.tutor.prompts import Request, asking, noting
from app.tutor.query.follow_ups import own_terms
from app.tutor.query.parser import ParsedQuery
from app.tutor.query.pasted import MultipleChoice
from app.tutor.replies.explain import for_learner
from app.tutor.replies.secret import Secret, where_to_look
from app.tutor.verify.checker import Checker
from app.tutor.verify.figures import figures

# What is asked of the decoder for each rung that it words, and the words that it begins with.
_NUDGES = (
    ("Give me a first hint: which idea of the book to think about, and what to ask myself.", "Think about"),
    ("Give me a new and stronger hint: a fact from the book that leads to the answer.", "Remember that"),
)
_BEGIN = "Tell me how to begin, and what each figure in the question stands for. Work nothing out."
_WHY_NOT = ("That is wrong. Tell me in one sentence why it does not fit.", "It does not fit, because")
_DISCREETLY = " Use at most two short sentences. Do not give the answer, and do not mention the excerpts."
_RUNGS = len(_NUDGES) + 1
_NUDGE_TOKENS, _NUDGE_SENTENCES = 70, 2
_PLACES_READ = 2
_GIVEN = re.compile(r".* = [-\[]*[\d.]+(?:, *-?[\d.]+)*\]?")  # a step that only copies from the question
_MOSTLY = 0.5
GAP = "[…]"
_FRAME = re.compile(
    r"\*\*Hint \d of \d\.\*\*|Read page \S+ again\. Which sentence there bears on your question\?"
    r"|Find the words|on page \S+ What else does that sentence say\?|Page \S+ says:|What is missing\?"
    r"|Page \S+ has the method\. What is your first step\?|Page \S+ will help\. What do you think\?"
)


def unframed(hint: str) -> str:
    """Without the words that every hint has. The 3 in "Hint 1 of 3" is nobody's answer."""
    return _FRAME.sub("", hint)


@dataclass(frozen=True)
class Ladder:
    """For a problem whose answer is known. No decoder can keep a secret, so its words are checked."""

    query: ParsedQuery
    problem: OpenQuestion
    evidence: Evidence
    context: Context
    checker: Checker | None
    """With one, a hint that the book contradicts is not passed on."""
    key: Key | None

    @cached_property
    def place(self) -> Sentence:
        """The sentence that holds the answer, or a calculation's method."""
        sentences, answer = [*self.evidence.quotes, *self.context.sentences], self.problem.answer
        if self.problem.steps:
            return sentences[0]
        new = set(terms(answer)) - set(terms(self._stem)) or set(terms(answer))

        def fit(sentence: Sentence) -> float:
            held = len(new.intersection(terms(sentence.text))) / (len(new) or 1)
            return 2 * held + overlap(self._stem, sentence.text)

        best = max(sentences, key=fit)
        # A glossary's entries that end in no stop run together as one sentence.
        entries = [term.quote for term in self.evidence.book.terms_in(Span.of_sentence(best)) if term.listed]
        return max(entries, key=lambda entry: overlap(self._stem, entry.text)) if entries[1:] else best

    def rung(self, nudge: str) -> tuple[str, Sequence[Sentence]]:
        """The next hint, and what of the book it quotes."""
        title, place, keys = (
            f"**Hint {self._rung + 1} of {_RUNGS}.**",
            self.place,
            self.query.guidance.closed_keys,
        )
        if self.problem.steps:
            return f"{title} {self._on_method(nudge)}", []
        secret = self._secret()
        lead, gapped = secret.lead(place) if self._rung else None, secret.struck_from(place.text, GAP)
        if lead and keys.given_away_by(f"{nudge} {lead.text}", self._stem):
            lead = None
        if self._rung == _RUNGS - 1 and lead and not keys.given_away_by(gapped, self._stem):
            return f"{title} Page {place.label} says: “{gapped}” What is missing?", [lead]
        if nudge and not lead:
            return f"{title} {nudge} Page {place.label} will help. What do you think?", []
        return " ".join(filter(None, [title, nudge, where_to_look(place, lead)])), [lead] if lead else []

    async def nudge(self, writer: Writer) -> str:
        """The decoder's part of the next hint. The last needs none of its words."""
        if self.problem.steps:
            return await self._worded(_BEGIN, writer) if self._rung == 1 else ""
        if self._rung >= len(_NUDGES):
            return ""
        task, opening = _NUDGES[self._rung]
        # After a fact, the decoder goes on to guess the answer.
        nudge = await self._worded(task, writer, opening, sentences=1 if self._rung else _NUDGE_SENTENCES)
        fact = nudge.removeprefix(opening).strip()
        if own_terms(fact) <= own_terms(self._stem):
            return ""
        return nudge if not self._rung or await asyncio.to_thread(self._is_the_books, fact) else ""

    async def why_not(self, attempt: str, writer: Writer) -> str:
        """One sentence, since in a second the decoder goes on to guess the answer."""
        task, opening = _WHY_NOT
        return await self._worded(noting("I answered", attempt) + task, writer, opening, attempt, sentences=1)

    @property
    def _rung(self) -> int:
        return min(self.problem.hints, _RUNGS - 1)

    @cached_property
    def _stem(self) -> str:
        choice = MultipleChoice.read(self.problem.prompt)
        return choice.stem if choice else self.problem.prompt

    def _on_method(self, nudge: str) -> str:
        problem = self.problem
        if self._rung == _RUNGS - 1 and (steps := [step for step in problem.steps if not self._tells(step)]):
            return "\n".join(
                ["Work these out in turn:", "", *(f"- `{s}`" for s in steps), "", "What do you get?"]
            )
        method = nudge or problem.method * (not self._tells(problem.method))
        if self._rung and not nudge and not self._tells(self.place.text):  # The method has been given.
            method = f"The book says: “{one_line(self.place.text)}”"
        sums = [step for step in problem.steps if not _GIVEN.fullmatch(step)]
        if self._rung and sums[1:] and not self._tells(sums[0]):
            method += f" Begin with `{sums[0]}`."
        return f"{method} Page {self.place.label} has the method. What is your first step?".lstrip()

    def _tells(self, words: str) -> bool:
        """Whether they have the result of a calculation, or an answer of the learner's homework."""
        keys, result = self.query.guidance.closed_keys, figures(self.problem.answer) - figures(self._stem)
        # Search may have missed what the question is about, and the decoder may know it all the same.
        is_homework = keys.named_in(words, self._stem) or keys.given_away_by(words, self._stem)
        return is_homework or bool(result & figures(words))

    def _secret(self, attempt: str = "") -> Secret:
        """What the learner has said in a wrong attempt is no secret."""
        answer, at_stake = self.problem.answer, self._keys_terms()
        if self.problem.steps:
            return Secret("", self._stem, at_stake)
        # If the sentence lacks it, the guess was wrong, and any of the sentence may be the answer.
        if not Secret(answer, self._stem).is_given_away_by(self.place.text):
            answer = f"{answer} {self.place.text}"
        return Secret(answer, f"{self._stem} {attempt}", at_stake)

    def _keys_terms(self) -> set[str]:
        """The homework's answers that are at stake, under any name. To rule out a wrong option tells too."""
        keys, sentences = self.query.guidance.closed_keys, [self.place, *self.evidence.quotes]
        at_stake = [self.key, *(key for each in sentences for key in keys.at_stake_in(each, self._stem))]
        other_names, kept = self.evidence.book.lexicon.other_names, set[str]()
        for key in filter(None, at_stake):
            others = " ".join([*other_names(key.expected), *key.options])
            kept |= key.answer | set(terms(others)).difference(terms(key.prompt))
        return kept.difference(terms(self._stem))

    async def _worded(
        self,
        task: str,
        writer: Writer,
        opening: str = "",
        attempt: str = "",
        sentences: int = _NUDGE_SENTENCES,
    ) -> str:
        """The decoder's words, up to where they tell too much."""
        secret = self._secret(attempt)
        request = self._request(task, secret, attempt)
        opening *= writer.plan.decoder.info.in_process
        tokens = min(_NUDGE_TOKENS, writer.sampling.max_tokens)
        said = await writer.text(replace(request, opening=opening, max_tokens=tokens))
        said, kept = one_line(f"{opening} {said}"), []
        # Where a gap falls would confirm the decoder's guess at homework.
        gaps = int(self._rung > 0 and not attempt and not self.query.guidance.closed_keys)
        # A figure from nowhere is a step that the decoder has taken for the learner. Against an attempt, even
        # one from the book is its guess at the result.
        read = [] if attempt else [self.problem.method, *map(str, request.excerpts)]
        given = figures(" ".join([self._stem, attempt, *read]))
        for sentence in (said[start:end] for start, end in text.sentences(said)[:sentences]):
            if gaps and secret.is_given_away_by(sentence):  # a clue, with a gap
                sentence = f"{secret.struck_from(sentence, GAP).rstrip('.')}."
            tells = secret.is_given_away_by(sentence) or self._tells(sentence) or figures(sentence) - given
            if tells or sentence.count(GAP) > gaps or not text.ends_sentence(sentence):
                break
            kept.append(sentence)
        return " ".join(kept)

    def _request(self, task: str, secret: Secret, attempt: str) -> Request:
        """The decoder reads the places that treat the answer, with the answer struck out."""
        excerpts = map(str, self.context.excerpts)
        places = sorted(
            excerpts, key=lambda each: (self.place.text not in each, not secret.is_given_away_by(each))
        )
        struck = [
            secret.struck_from(each, GAP) for each in places[: 1 if self.problem.steps else _PLACES_READ]
        ]
        last = unframed(self.query.history[-1].answer).strip() if self.problem.hints else ""
        notes = noting("The method", self.problem.method) + noting("Your last hint", last * (not attempt))
        task = notes + task + _DISCREETLY + for_learner(self.query, in_english=True)
        return Request(asking(self._stem, task), struck)

    def _is_the_books(self, fact: str) -> bool:
        """A decoder may guess at the gap, as in "the term you want is …"."""
        sentences = self.context.sentences
        if overlap(fact, " ".join(each.text for each in sentences)) <= _MOSTLY:
            return False
        findings = self.checker.check(fact, sentences) if self.checker else ()
        return not any(finding.verdict == "contradicted" for finding in findings)
