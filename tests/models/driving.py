"""Prefixes and requests for a real engine."""

import queue
import random

from models.engine.generation import Finished, Generation
from models.engine.jobs import EncodedPrefix
from models.engine.prefix_cache import Claim
from tests.support import PATIENCE_S, eventually


def ids(seed, count):
    return random.Random(seed).choices(range(3, 250), k=count)


A, B, C = (EncodedPrefix(key, [ids(key, 600)]) for key in "abc")
WARMING_STEP = 64


class Reply:
    def __init__(self, engine, prefix, seed=0, max_tokens=10, stop_ids=(), history=(), **more):
        self._events = queue.Queue()
        options = {"max_tokens": max_tokens, "temperature": 0, "stop_ids": frozenset(stop_ids)} | more
        suffix = [[*history, *ids(seed, 20)]]
        self.job = Generation(prefix, suffix, self._events.put, history_tokens=len(history), **options)
        engine.submit(self.job)

    def next(self):
        event = self._events.get(timeout=PATIENCE_S)
        if isinstance(event, Exception):
            raise event
        return event

    def wait(self):
        self.started, self.tokens = self.next(), []
        while not isinstance(event := self.next(), Finished):
            self.tokens.append(event)
        self.reason = event.reason
        return self


def warm(engine, prefix, claim=Claim.DEMAND):
    engine.warm(prefix, claim)
    eventually(lambda: not engine.progress(prefix.key).warming)
