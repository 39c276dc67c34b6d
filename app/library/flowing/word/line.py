"""A paragraph's runs as HTML. Word cuts runs anywhere, so neighbours that look alike are joined."""

from itertools import groupby

from app.library.flowing.word.styles import Look

BREAK = "<br>"
WHITE = "white"
"""The element that holds white words, until it is known whether anything lies behind them."""
_LONGEST_SCRIPT = 12  # characters
_LEAST_RISE = 4  # half-points, for a script that is no smaller than its base
_LARGEST_SCRIPT = 0.85

Tags = tuple[str, str, str, str, str, str]
"""The outermost first, so that an exponent or a struck sentence stays whole where its weight changes."""
_PLAIN: Tags = ("", "", "", "", "", "")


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
        self._spans = [(look._replace(rise=0), parts) for look, parts in self._spans]

    def html(self) -> str:
        joined = [(look, "".join(parts)) for look, parts in self._spans]
        groups = [list(group) for _, group in groupby(joined, key=lambda span: span[0].rise)]
        spans: list[tuple[Tags, str]] = []
        for n, group in enumerate(groups):
            script = _script_of(groups, n) if group[0][0].rise else ""
            spans += [(_tags(look, script), text) for look, text in group]
        if len({tags[1] for tags, text in spans if text.strip()}) == 1:  # It is only small print.
            spans = [((tags[0], "", *tags[2:]), text) for tags, text in spans]
        return _nested(spans, 0)


def _script_of(groups: list[list[tuple[Look, str]]], n: int) -> str:
    """Of text that is moved off the line without being called a script, as LibreOffice saves many of them.

    Phrases are moved too, to line them up with a picture or a formula.
    """
    look, text = groups[n][0][0], "".join(text for _, text in groups[n])
    if len(groups) == 1 or len(text) > _LONGEST_SCRIPT:
        return ""
    base, words = groups[n - 1][-1] if n else groups[1][0]
    touches = " " not in (words[-1:] + text[:1] if n else text[-1:] + words[:1])
    if touches and (look.size <= _LARGEST_SCRIPT * base.size or (n and abs(look.rise) >= _LEAST_RISE)):
        return "sup" if look.rise > 0 else "sub"
    return ""


def _tags(look: Look, script: str) -> Tags:
    stress = "b" * look.bold, "i" * look.italic, "code" * look.code
    return "del" * look.struck, look.script or script, WHITE * look.white, *stress


def _nested(spans: list[tuple[Tags, str]], depth: int) -> str:
    if all(tags[depth:] == _PLAIN[depth:] for tags, _ in spans):
        return "".join(text for _, text in spans)
    groups = groupby(spans, key=lambda span: span[0][depth])
    parts = ((tag, _nested(list(group), depth + 1)) for tag, group in groups)
    return "".join(f"<{tag}>{inner}</{tag}>" if tag else inner for tag, inner in parts)
