"""Find the longest prompt that a server takes whole, in few requests.

A refusal costs the server nothing and usually names the limit, so the search starts from above. Every
prompt is one word repeated: its size is then linear in any tokenizer, and a server that caches reads
each longer one only from where the last left off.
"""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass

from app.decoders.remote.faults import RejectedError
from app.errors import PromptTooLongError

Send = Callable[[int], Awaitable[int | None]]
"""Sends a prompt of this many words. Returns its reported tokens, or raises `PromptTooLongError`."""

LONGEST_UNCLAIMED = 131_072

_SMALL_PROMPTS = (50, 250)
_MAX_REQUESTS = 24
_PRECISION = 0.002
_SLACK_TOKENS = 4
_TEMPLATE_TOKENS = 32


@dataclass(frozen=True)
class Ceiling:
    tokens: int
    limited_by: str | None
    """None if the claim held."""
    truncates: bool | None
    requests: int


class _Ruler:
    """Words to tokens, learnt from what the server reports."""

    def __init__(self, reports: list[int | None]) -> None:
        (few, more), (small, larger) = _SMALL_PROMPTS, reports
        self.is_told = bool(small and larger and larger - small > (more - few) / 8)
        self._start = (few, small if self.is_told and small else few + _TEMPLATE_TOKENS)
        self._end = (more, larger if self.is_told and larger else more + _TEMPLATE_TOKENS)

    def tokens(self, words: int) -> int:
        return round(self._start[1] + (words - self._start[0]) * self._tokens_per_word)

    def words(self, tokens: int) -> int:
        return int(self._start[0] + (tokens - self._start[1]) / self._tokens_per_word)

    def doubt(self, words: int) -> float:
        """How far off `tokens` may be, since the reports were whole numbers."""
        return _SLACK_TOKENS + words / (self._end[0] - self._start[0])

    def extend(self, words: int, tokens: int) -> None:
        self._end = max(self._end, (words, tokens))

    @property
    def _tokens_per_word(self) -> float:
        return (self._end[1] - self._start[1]) / (self._end[0] - self._start[0])


async def find_ceiling(
    send: Send, claimed: int | None, *, trust_refusal: bool, exceed_claim: bool, declared: bool = False
) -> Ceiling:
    """Never more than `claimed`. With `trust_refusal`, a limit that a refusal names is not checked.

    If the claim is `declared`, as the server's own setting, a refusal just over it is as good as naming it.
    """
    ruler = _Ruler([await send(words) for words in _SMALL_PROMPTS])
    claim, requests = claimed or LONGEST_UNCLAIMED, len(_SMALL_PROMPTS)
    taken, too_long = ruler.tokens(_SMALL_PROMPTS[-1]), 2 * claim
    guesses = [int(claim * 1.02) + 64] * exceed_claim + [claim - _SLACK_TOKENS]
    named: int | None = None
    truncates = False if ruler.is_told else None

    while min(too_long, claim) - taken > 3 * _margin(taken) and requests < _MAX_REQUESTS:
        guesses = [guess for guess in guesses if taken + _SLACK_TOKENS < guess < too_long]
        target = guesses.pop(0) if guesses else (taken + min(too_long, claim)) // 2
        words = ruler.words(target)
        requests += 1
        try:
            reported = await send(words)
        except RejectedError:  # Whatever the words, only its length tells it from those that were taken.
            too_long = target
            continue
        except PromptTooLongError as error:
            too_long = target
            limit = error.limit_tokens or (claimed if declared else None)
            if limit and taken < limit <= target:
                named = limit
                if trust_refusal:
                    taken = too_long = named
                guesses = _either_side(named) + guesses
            continue
        if not ruler.is_told or reported is None:
            taken = target
        elif reported > taken and reported >= ruler.tokens(words) - ruler.doubt(words):
            taken = reported
            ruler.extend(words, reported)
        else:
            # What it read is what it can hold, or, if it cuts as Ollama does, half of that.
            taken, too_long, truncates = max(taken, reported), target, True
            guesses = [reported + 2 * _margin(reported), *guesses, *_either_side(2 * reported)]

    if claim - taken <= 3 * _SLACK_TOKENS and too_long >= claim:
        return Ceiling(claim, None if claimed else "search limit", truncates, requests)
    tokens = named if named and taken <= named <= too_long else taken
    return Ceiling(tokens, "truncation" if truncates else "refusal", truncates, requests)


def _margin(tokens: int) -> int:
    return max(_SLACK_TOKENS, int(tokens * _PRECISION))


def _either_side(limit: int) -> list[int]:
    return [limit - _margin(limit), limit + _margin(limit)]
