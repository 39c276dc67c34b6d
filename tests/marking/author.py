"""A decoder that sets, answers and works questions as it is told to, and passes every skill's trials."""

import asyncio
from dataclasses import replace

from app.clean_text import one_line
from app.decoders.absent import AbsentDecoder
from app.decoders.skills import Prompter
from app.marking.setting_prompts import ANSWERING, APPLYING, CHECKING, HAS_METHOD
from app.marking.working import WORKING


class Author(AbsentDecoder):
    """`drafts` gives, by a word of the passage, each question that it sets in turn, with the key.

    `answers` gives, by a question, what the second pass says. By default that is the key.
    """

    def __init__(self, drafts, answers=None):
        super().__init__("")
        self.info = replace(self.info, absent_because=None)
        self.drafts, self.answers = drafts, answers or {}
        self.fault, self.settings, self.readings = None, [], []
        self.under_way = self.most_at_once = 0

    async def generate(self, prefix, turns, sampling, meter):
        if self.fault:
            raise self.fault
        asked = "".join(map(str, turns[-1].parts))
        if prefix in (APPLYING.prefix, CHECKING.prefix):
            self.settings.append((prefix, asked))
            self.under_way += 1
            await asyncio.sleep(0.05)
            self.most_at_once = max(self.most_at_once, self.under_way)
            self.under_way -= 1
            offers = (draft for word, own in self.drafts.items() if word in asked for draft in own)
            idea = f"Idea: {_passage_in(asked)}\n" if prefix == APPLYING.prefix else ""
            fresh = [f"{idea}Question: {q}\nAnswer: {a}" for q, a in offers if q not in asked]
            shown = asked.rpartition("\n")[0]
            tries = {words for _, words in self.settings if words.rpartition("\n")[0] == shown}
            yield next(iter(fresh[len(tries) - 1 :]), "Nothing.")
        elif asked.endswith(HAS_METHOD):
            yield "yes" if "divide" in asked else "no"
        elif prefix in (ANSWERING.prefix, WORKING.prefix):
            self.readings.append(asked)
            known = dict(draft for own in self.drafts.values() for draft in own) | self.answers
            yield next((answer for question, answer in known.items() if question in asked), "unknown")
        else:
            yield "wrong"


def _passage_in(asked):
    return one_line(asked.partition("These excerpts are about")[0])


class Trusting(Prompter):
    async def can(self, skill):
        return not self.decoder.info.absent_because
