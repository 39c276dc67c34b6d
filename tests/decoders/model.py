"""A pretend model with a window, a prefix cache and a speed, for the stand-in servers to serve."""

import re
import threading
import time
from dataclasses import dataclass, field

ANSWER = ["The", " answer\u2028is", " here."]


def tokenise(text):
    return re.findall(r"\w+|[^\w\s]", text)


def shared_length(one, other):
    pairs = enumerate(zip(one, other, strict=False))
    return next((n for n, (a, b) in pairs if a != b), min(len(one), len(other)))


@dataclass
class Reply:
    pieces: list
    prompt_tokens: int
    cached_tokens: int
    finish: str


@dataclass
class Model:
    name: str = "pretend"
    advertised: int = 8192
    limit: int = 8192
    """Prompt and one token of reply."""
    cuts_to: float | None = None
    """If set, a prompt over the limit is silently cut to this share of it."""
    holds: int = 100
    """How many different prompts stay cached."""
    hybrid: bool = False
    """It resumes only where two earlier prompts parted."""
    finds_facts_within: int = 10**9
    seconds_per_token: float = 0.0
    answer: list = field(default_factory=lambda: list(ANSWER))
    _cache: list = field(default_factory=list)
    _checkpoints: set = field(default_factory=set)
    _lock: threading.Lock = field(default_factory=threading.Lock)

    def evict(self):
        self._cache.clear()
        self._checkpoints.clear()

    def run(self, tokens, max_tokens):
        """None if the prompt is refused."""
        if len(tokens) >= self.limit:
            if self.cuts_to is None:
                return None
            tokens = tokens[:4] + tokens[5 - int(self.limit * self.cuts_to) :]
        cached = self._look_up(tokens)
        time.sleep(self.seconds_per_token * (len(tokens) - cached))
        pieces = self._recall(tokens) or self.answer
        return Reply(
            pieces[:max_tokens], len(tokens), cached, "length" if len(pieces) > max_tokens else "stop"
        )

    def _look_up(self, tokens):
        with self._lock:
            shared, nearest = max(((shared_length(old, tokens), old) for old in self._cache), default=(0, []))
            if shared > len(nearest) / 2:
                self._cache.remove(nearest)
            self._cache = [*self._cache, tokens][-self.holds :]
            if not self.hybrid:
                return shared
            resumes = max((len(c) for c in self._checkpoints if c == tuple(tokens[: len(c)])), default=0)
            self._checkpoints.add(tuple(tokens[:shared]))
            return resumes

    def _recall(self, tokens):
        text = " ".join(tokens)
        if (asked := re.search(r"What is the number of (\w+)", text)) and len(
            tokens
        ) <= self.finds_facts_within:
            return re.findall(rf"{asked[1]} ' s locker is (\d+)", text)
        return None
