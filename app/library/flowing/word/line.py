"""A paragraph's runs as HTML. Word cuts runs anywhere, so neighbours that look alike are joined."""

from itertools import groupby

from app.library.flowing.word.styles import Look

BREAK = "<br>"
_LONGEST_SHIFTED = 8

Tags = tuple[str, str, str, str, str]
"""The outermost first, so that an exponent or a struck sentence stays whole where its weight changes."""
_PLAIN: Tags = ("", "", "", "", "")


class Line:
    def __init__(self) -> None:
        self.length = 0
        """Of its words."""
        self._spans: list[tuple[Look, list[str]]] = []

    def __bool__(self) -> bool:
        return bool(self._spans)

    @property
    def opening(self) -> str:
        """The first character of its HTML that is seen."""
        seen = (part.strip() for _, parts in self._spans for part in parts if part != BREAK)
        return next(filter(None, seen), "")[:1]

    def add(self, markup: str, look: Look, length: int = 0) -> None:
        self.length += length
        if self._spans and self._spans[-1][0] == look:
            self._spans[-1][1].append(markup)
        else:
            self._spans.append((look, [markup]))

    def level(self) -> None:
        """A drop cap is set below the line, and is no subscript."""
        self._spans = [(look._replace(shift=""), parts) for look, parts in self._spans]

    def html(self) -> str:
        spans: list[tuple[Tags, str]] = []
        for shift, group in groupby(self._spans, key=lambda span: span[0].shift):
            own = [(look, "".join(parts)) for look, parts in group]
            follows_word = bool(spans) and not spans[-1][1][-1:].isspace()
            # Whole phrases are shifted to line them up with a picture or a formula.
            is_script = shift and follows_word and sum(len(text) for _, text in own) <= _LONGEST_SHIFTED
            spans += [(_tags(look, shift if is_script else ""), text) for look, text in own]
        if len({tags[1] for tags, text in spans if text.strip()}) == 1:  # It is only small print.
            spans = [((tags[0], "", *tags[2:]), text) for tags, text in spans]
        return _nested(spans, 0)


def _tags(look: Look, shift: str) -> Tags:
    return "del" * look.struck, look.script or shift, "b" * look.bold, "i" * look.italic, "code" * look.code


def _nested(spans: list[tuple[Tags, str]], depth: int) -> str:
    if all(tags[depth:] == _PLAIN[depth:] for tags, _ in spans):
        return "".join(text for _, text in spans)
    groups = groupby(spans, key=lambda span: span[0][depth])
    parts = ((tag, _nested(list(group), depth + 1)) for tag, group in groups)
    return "".join(f"<{tag}>{inner}</{tag}>" if tag else inner for tag, inner in parts)
