"""Find out which optional fields a server takes, by giving way to its refusals."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import Any

import structlog

from app.decoders.remote.dialects.base import Json, Request

log = structlog.get_logger()

# Left out, these would let a model think for as long as it likes. So less is asked for before nothing is.
_NEXT_BEST: dict[str, list[Json]] = {
    "reasoning_effort": [{"reasoning_effort": "minimal"}, {"reasoning_effort": "low"}],
    "reasoning": [{"reasoning": {"effort": "minimal"}}, {"reasoning": {"effort": "low"}}],
    "thinking": [{"output_config": {"effort": "low"}}],
}
_RENAMED = {"max_tokens": "max_completion_tokens"}


class Terms:
    """What one model's server has refused and taken so far."""

    def __init__(self) -> None:
        self.steps = Counter[str]()
        """How many times each wish has given way."""
        self.taken: set[tuple[str, int]] = set()
        """Wishes, each with its step, that were in a request that the server took."""

    @property
    def must_think(self) -> bool:
        """Whether the model refused not to think, and agreed to think little."""
        return any(0 < step <= len(_NEXT_BEST.get(wish, ())) for wish, step in self.taken)


class Offer:
    """One request, in the form in which it is to be sent next."""

    def __init__(self, terms: Terms, request: Request) -> None:
        self.request = request
        self._terms = terms
        self._steps = terms.steps.copy()
        self._suspect: str | None = None

    @property
    def body(self) -> Json:
        body = {
            _RENAMED[name] if name in _RENAMED and self._steps[name] else name: value
            for name, value in self.request.body.items()
        }
        return body | {name: value for _, name, value in self._wished()}

    def give_way(self, complaint: str) -> bool:
        """Returns whether there is anything left to try.

        Most servers name the field. Where none is named, those that it has never taken are withdrawn
        one after another, and only the last is blamed, and only if the request is then taken.
        """
        if wish := self._named_in(complaint):
            self._steps[wish] += 1
            self._blame(wish)
            return True
        untried = [wish for wish, _, _ in self._wished() if not self._was_taken(wish)]
        if untried:
            self._suspect = untried[-1]
            self._steps[self._suspect] += 1
        return bool(untried)

    def taken(self) -> None:
        if self._suspect:
            self._blame(self._suspect)
        self._terms.taken |= {(wish, self._steps[wish]) for wish, _, _ in self._wished()}

    def _wished(self) -> Iterator[tuple[str, str, Any]]:
        """Each wish that still stands, with the field and the value that now express it."""
        for wish, value in self.request.wishes.items():
            forms = [{wish: value}, *_NEXT_BEST.get(wish, ())]
            for form in forms[self._steps[wish] :][:1]:
                yield from ((wish, name, given) for name, given in form.items())

    def _was_taken(self, wish: str) -> bool:
        return (wish, self._steps[wish]) in self._terms.taken

    def _named_in(self, complaint: str) -> str | None:
        """The first to be named, since a complaint may go on to speak of fields that are not at fault."""
        wishes = {name: wish for wish, name, _ in self._wished()}
        wishes |= {new: old for old, new in _RENAMED.items() if old in self.body}
        return next((wishes[word] for word in re.findall(r"\w+", complaint.lower()) if word in wishes), None)

    def _blame(self, wish: str) -> None:
        if self._steps[wish] > self._terms.steps[wish]:
            log.info("the decoder refused a field", field=wish, times=self._steps[wish])
            self._terms.steps[wish] = self._steps[wish]
