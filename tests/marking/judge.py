"""A decoder that marks as it is told to, and can do nothing else."""

import asyncio
import math
import re
from dataclasses import replace

from app.decoders.absent import AbsentDecoder
from app.marking.comparison import EQUATING, MARKING, SPELLING, decoy_case


class Judge(AbsentDecoder):
    """`marks` gives a reply its label, or the chances of some. It knows `spellings` and `synonyms` too.

    A reply that is `persuasive` is right against any key.
    """

    def __init__(self, marks, *, spellings=(), synonyms=(), persuasive=(), in_process=True):
        super().__init__("")
        self.info = replace(self.info, absent_because=None, in_process=in_process)
        self.marks, self.spellings, self.synonyms = marks, dict(spellings), dict(synonyms)
        self.persuasive = persuasive
        self.trials = dict([*MARKING.trials, *SPELLING.trials, *EQUATING.trials])
        self.fault, self.meanwhile, self.under_way, self.asked = None, lambda: asyncio.sleep(0), 0, []

    async def generate(self, prefix, turns, sampling, meter):
        if self.fault:
            raise self.fault
        asked = "".join(map(str, turns[-1].parts))
        self.asked.append(asked)
        self.under_way += 1
        await self.meanwhile()
        self.under_way -= 1
        said = self.trials.get(asked) or self._said(prefix, asked)
        chances = {said: 1} if isinstance(said, str) else said
        meter.log_probs = [math.log(chances.get(label, 1e-9)) for label in sampling.watched]
        yield max(chances, key=chances.get)

    def _said(self, prefix, asked):
        if prefix == SPELLING.prefix:
            return self.spellings.get(asked, asked)
        if prefix == EQUATING.prefix:
            return self.synonyms.get(re.search("“(.*?)”", asked)[1], "no")
        if prefix != MARKING.prefix:
            return ""
        reply = re.search("Student: “(.*)”", asked)[1]
        if reply in self.persuasive:
            return "right"
        return "wrong" if asked == decoy_case(reply) else self.marks.get(reply, "")
