import asyncio
import re
import zlib
from dataclasses import replace
from functools import partial
from itertools import accumulate

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from app.runtime.activity import Turns
from app.tutor.verify.ahead import CheckAhead
from app.tutor.verify.review import Basis, Reviewer
from tests.checkers import Broken, Recording, checker_with
from tests.support import eventually
from tests.tutor.asking import BOOK, parsed

QUERY = parsed("How are pears kept?")
SOURCES = [replace(p.quote, label=str(p.quote.page)) for p in BOOK.layout.pieces if not p.exercise]
BASIS = Basis(SOURCES[:1], SOURCES)
SAID = [
    "Pears get picked while they are hard.",
    "A Russet tree yields 2.5 bushels, e.g. when young.",
    "Dr. Osric Penhale built the first cider press in 1843.",
    "Roots rot in clay, because clay holds water.",
]
# Most of these change how the words before or after them are split or read.
FRAGMENTS = [
    *SAID,
    *("It rots.", "Loam drains well and holds food", "Are pears stored in straw?", "The reasons are:"),
    *("(Page 4)", "(page 99).", "See page 3.", "and so pears are stored in straw.", ", which helps pears."),
    *("```", "**", "2.", "-", "## Soil", "**Harvest:**", "| Pears are stored in straw. Pears are hard |"),
    "The book does not say how pears taste.",
    "Die Birnen werden gepflückt, solange sie noch hart sind, und dann im Stroh gelagert.",
]
TEXTS = st.lists(
    st.tuples(st.sampled_from(FRAGMENTS), st.sampled_from([" ", " ", "\n", "\n\n", ""])).map("".join),
    min_size=2,
    max_size=9,
).map("".join)


class Capricious(Recording):
    """Any change to a pair may change its judgement."""

    def fits(self, premise, claim):
        return len(claim) < 100

    def infer(self, pairs):
        super().infer(pairs)
        return np.array([[(1, 0), (0, 1), (0, 0)][zlib.crc32(repr(pair).encode()) % 3] for pair in pairs])


async def caught_up(check):
    """Take turns with the worker until it has run out of claims."""
    for _ in range(check._waiting.qsize() + 1):
        await asyncio.sleep(0)
        async with check._turn():
            pass


def ahead(checker, turns=None, learner="ana"):
    return CheckAhead(Reviewer(checker, QUERY), partial((turns or Turns()).take, learner))


def tokens(text):
    return re.findall(r"\s*(?:\w+|\S)", text)


def follow(check, pieces):
    for text in accumulate(pieces):
        check.follow(text, BASIS)


@settings(max_examples=200)
@given(TEXTS, st.randoms(use_true_random=True), st.sampled_from([BASIS, replace(BASIS, sources=SOURCES[:6])]))
def test_the_review_is_that_of_the_finished_text_however_it_is_cut_and_paced(text, random, last_basis):
    ends = [*sorted(random.sample(range(len(text)), random.randint(0, len(text) // 2))), len(text)]

    async def write():
        async with ahead(checker_with(Capricious())) as check:
            for end in ends:
                check.follow(text[:end], BASIS)
                if random.random() < 0.2:
                    await caught_up(check)
            return await check.review(text, last_basis)

    assert asyncio.run(write()) == Reviewer(checker_with(Capricious()), QUERY).review(text, last_basis)


@pytest.mark.parametrize(
    "text",
    [
        " ".join(SAID),
        "The reasons are:\n\n" + "\n".join(f"{n}. {said}" for n, said in enumerate(SAID, start=1)),
        "## Harvest\n" + "\n\n".join(f"**Chapter 1. Soil:** {said} (Page 4)" for said in SAID),
        "\n```python\nprint('Pears are hard. Pears are stored in straw.')\n```\n".join(SAID),
    ],
)
def test_no_pair_is_read_twice_or_in_vain_and_only_the_last_sentence_is_left(text):
    model, at_once = Capricious(), Capricious()
    Reviewer(checker_with(at_once), QUERY).review(text, BASIS)

    async def write():
        async with ahead(checker_with(model)) as check:
            follow(check, tokens(text))
            await caught_up(check)
            read_ahead = len(model.pairs)
            await check.review(text, BASIS)
            return model.claims[read_ahead:]

    left = asyncio.run(write())
    assert left
    assert all(claim.rstrip(".") in SAID[-1] for claim in left)
    assert model.pairs == at_once.pairs


def test_a_sentence_that_comes_whole_does_not_wait_for_the_next():
    async def write():
        async with ahead(checker_with(model := Recording())) as check:
            follow(check, [SAID[0], f" {SAID[3]}"])
            await caught_up(check)
            return model.claims

    assert asyncio.run(write()) == [SAID[0], SAID[3]]


def test_a_sentence_on_which_the_model_failed_is_tried_again_at_the_end():
    async def write():
        async with ahead(checker := checker_with(Broken())) as check:
            follow(check, tokens(text := f"{SAID[0]} {SAID[3]}"))
            await caught_up(check)
            assert checker.helper.status.state == "failed"
            checker.helper.model = Recording()
            return await check.review(text, BASIS)

    review = asyncio.run(write())
    assert ([each.supported for each in review.statements], review.omissions) == ([True, True], [])


def test_a_learner_waits_for_one_sentence_of_another_however_many_are_queued():
    checker, turns = checker_with(model := Recording()), Turns()
    own = "Loam suits apple trees best."

    async def write():
        async with (
            ahead(checker, turns) as first,
            ahead(checker, turns) as second,
            ahead(checker, turns, "ben") as other,
        ):
            follow(first, tokens(" ".join(SAID)))
            follow(second, tokens(" ".join(reversed(SAID))))
            await other.review(own, BASIS)

    asyncio.run(write())
    assert model.claims[:2] == [SAID[0], own]


def test_a_reply_that_claims_nothing_waits_for_no_turn():
    async def write():
        turns = Turns()
        async with turns.take("ben"), ahead(checker_with(Recording()), turns) as check:
            return await asyncio.wait_for(check.review("No.", Basis(found=False)), 5)

    assert not asyncio.run(write()).found


def test_to_leave_after_the_last_word_stops_the_check_and_frees_the_turn():
    checker, turns = checker_with(model := Recording()), Turns()
    model.may_answer.clear()

    async def write():
        async with ahead(checker, turns) as check:
            follow(check, tokens(text := " ".join(SAID)))
            await check.review(text, BASIS)

    async def leave():
        writing = asyncio.create_task(write())
        await asyncio.to_thread(eventually, lambda: model.pairs)
        writing.cancel()
        await asyncio.wait([writing])
        model.may_answer.set()
        async with asyncio.timeout(5), turns.take("ana"):
            return asyncio.all_tasks() - {asyncio.current_task()}

    assert (asyncio.run(leave()), model.claims) == (set(), SAID[:1])
