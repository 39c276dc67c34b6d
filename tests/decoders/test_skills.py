import asyncio
import math
from dataclasses import replace

import pytest

from app.decoders.absent import AbsentDecoder
from app.decoders.skills import Prompter, Skill
from app.errors import PromptTooLongError

SKILL = Skill("Say whether it is a fruit.", (("plum", "yes"),), trials=(("pear", "yes"), ("brick", "no")))


class Server(AbsentDecoder):
    def __init__(self, says, **info):
        super().__init__("")
        self.info, self.says, self.asked = replace(self.info, absent_because=None, **info), says, []
        self.first_tokens = {}

    async def generate(self, prefix, turns, sampling, meter):
        self.asked.append(words := turns[-1].parts[0])
        meter.top_log_probs = {token: math.log(chance) for token, chance in self.first_tokens.items()}
        yield self.says(words)


def fruit(words):
    return "**Yes**." if words == "pear" else "No, it is not."


@pytest.mark.parametrize(
    ("decoder", "passes", "asked"),
    [
        (Server(fruit), True, ["pear", "brick"]),
        (Server(lambda _: "yes"), False, ["pear", "brick"]),
        (Server(fruit, ceiling_tokens=100), False, []),
    ],
)
def test_a_decoder_is_tried_once_for_all_learners_and_trusted_only_if_it_passes(decoder, passes, asked):
    async def both():
        prompter = Prompter(decoder)
        return await asyncio.gather(*(prompter.serving(learner).can(SKILL) for learner in "ab"))

    assert (asyncio.run(both()), decoder.asked) == ([passes] * 2, asked)


def test_a_server_gives_its_label_in_words_and_is_not_sent_too_much():
    prompter = Prompter(decoder := Server(fruit))
    assert asyncio.run(prompter.chances(SKILL, "pear", ("yes", "no"))) == {"yes": 1, "no": 0}
    with pytest.raises(PromptTooLongError):
        asyncio.run(prompter.text(SKILL, "pear " * 9000, 4))
    assert decoder.asked == ["pear"]


@pytest.mark.parametrize(
    ("first_tokens", "chances"),
    [
        ({"No": 0.4, "yes": 0.35, " no": 0.2}, {"yes": 0.35, "no": 0.6}),
        ({"<think>": 0.9, "yes": 0.1}, {"yes": 0, "no": 1}),
    ],
)
def test_a_servers_chances_are_used_where_its_first_token_is_the_label(first_tokens, chances):
    decoder = Server(fruit)
    decoder.first_tokens = first_tokens
    assert asyncio.run(Prompter(decoder).chances(SKILL, "brick", ("yes", "no"))) == pytest.approx(chances)
