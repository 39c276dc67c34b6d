"""Keep a model's thinking from the learner, where it is left in the reply."""

OPENS, CLOSES = "<think>", "</think>"


class ThinkingFilter:
    """Thinking comes first, if at all. A tag may be split between pieces."""

    def __init__(self, *, unmarked: bool = False) -> None:
        """`unmarked` is for a template that opens the thought itself, so that only its end shows."""
        self._unmarked = unmarked
        self._held = ""
        self._answering = False

    def feed(self, piece: str) -> str:
        """Whatever is now known to be part of the answer."""
        if self._answering:
            return piece
        self._held += piece
        start = self._held.lstrip()
        if self._unmarked or start.startswith(OPENS):
            answer = self._held.partition(CLOSES)[2].lstrip()
        else:
            answer = "" if OPENS.startswith(start) else self._held
        self._answering = bool(answer)
        return answer

    def rest(self, *, complete: bool) -> str:
        """What was held back and proved to be no thought. In a reply cut short, that cannot be known."""
        thought = CLOSES in self._held or self._held.lstrip().startswith(OPENS)
        return self._held if complete and not self._answering and not thought else ""
