import asyncio

from app.runtime.activity import Turns


def test_two_learners_take_their_turns_at_once_and_nobody_takes_both():
    async def asked_by(learners):
        turns, inside, together = Turns(at_once=2), [], []

        async def work(learner):
            async with turns.take(learner):
                inside.append(learner)
                await asyncio.sleep(0)
                together.append("".join(inside))
                inside.remove(learner)

        await asyncio.gather(*map(work, learners))
        return together

    seen = asyncio.run(asked_by("aaabcd"))
    assert seen[0] == "ab"
    assert all(len(set(each)) == len(each) <= 2 for each in seen)
