import asyncio
from contextlib import aclosing

import pytest

from app.tutor.replies.sharing import SharedRuns


class Counting:
    def __init__(self, fails=False):
        self.runs, self.stopped, self._fails = 0, False, fails
        self.may_go_on = asyncio.Event()

    async def write(self):
        self.runs += 1
        try:
            yield "one"
            await self.may_go_on.wait()
            if self._fails:
                raise RuntimeError("the decoder failed")
            yield "two"
        finally:
            self.stopped = True


def listen(runs, reply):
    return runs.follow("key", reply.write)


def test_a_latecomer_gets_all_of_a_run_that_outlives_the_learner_who_began_it():
    async def story():
        runs, reply = SharedRuns(), Counting()
        first, second = listen(runs, reply), listen(runs, reply)
        heard = [await anext(first), await anext(second)]
        await first.aclose()
        reply.may_go_on.set()
        return [*heard, *[piece async for piece in second]], reply.runs

    assert asyncio.run(story()) == (["one", "one", "two"], 1)


def test_a_run_stops_with_its_last_listener_and_the_next_begins_anew():
    async def story():
        runs, reply = SharedRuns(), Counting()
        for _ in range(2):
            reply.stopped = False
            async with aclosing(listen(runs, reply)) as pieces:
                await anext(pieces)
            assert reply.stopped
        return reply.runs

    assert asyncio.run(story()) == 2


def test_a_failure_reaches_every_listener():
    async def story():
        runs, reply = SharedRuns(), Counting(fails=True)
        listeners = [listen(runs, reply), listen(runs, reply)]
        for listener in listeners:
            await anext(listener)
        reply.may_go_on.set()
        for listener in listeners:
            with pytest.raises(RuntimeError, match="the decoder failed"):
                await anext(listener)

    asyncio.run(story())
