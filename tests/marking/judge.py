"""A decoder that marks as it is told to, and can do nothing else."""

import asyncio
import math
import re
from dataclasses import replace

from app.decoders.absent import AbsentDecoder
from app.marking.comparison import MARKING


class Judge(AbsentDecoder):
    """`glances` gives a reply its label, or the chances of some. `thoughts` gives what a second look says."""

    def __init__(self, glances, thoughts=None, *, in_process=True, is_fit=True):
        super().__init__("")
        self.info = replace(self.info, absent_because=None, in_process=in_process)
        self.glances, self.thoughts = glances, thoughts or {}
        self.trials = dict(MARKING.trials) if is_fit else {asked: "right" for asked, _ in MARKING.trials}
        self.fault, self.meanwhile, self.under_way, self.asked = None, lambda: asyncio.sleep(0), 0, []

    async def generate(self, prefix, turns, sampling, meter):
        if self.fault:
            raise self.fault
        asked = "".join(map(str, turns[-1].parts))
        if not (found := re.search("Student: “(.*)”", asked)) or asked in self.trials:
            yield self.trials.get(asked, "")
            return
        self.asked.append(asked)
        self.under_way += 1
        await self.meanwhile()
        self.under_way -= 1
        glance = self.glances.get(found[1], {})
        chances = {glance: 1} if isinstance(glance, str) else glance
        meter.log_probs = [math.log(chances.get(label, 1e-9)) for label in sampling.watched]
        likeliest = max(chances, key=chances.get, default="")
        yield (
            likeliest if prefix == MARKING.prefix else self.thoughts.get(found[1], f"Verdict: {likeliest}")
        )
