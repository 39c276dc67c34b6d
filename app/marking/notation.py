"""Reads the arithmetic in prose, Markdown or LaTeX, and puts it into the calculator's terms.

Text is cut into runs of mathematical tokens, and each run into sides at its equals signs. A side that holds
an unknown, or anything else that is not understood, is unreadable as a whole: no piece of it is ever taken.
"""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from itertools import groupby, pairwise
from typing import Literal

from app.marking.calculator import FUNCTION_NAMES

Kind = Literal[
    "figure", "constant", "function", "prefix", "infix", "postfix", "open", "close", "comma", "unit",
    "equals", "unknown", "word", "stop",
]  # fmt: skip

_MAX_TOKENS = 200
_SPACE = r"[^\S\n]"
_RAISED, _LOWERED = "⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "-0123456789"

# What only dresses the text. Each group is overwritten with spaces, so that offsets stay as they are.
_DRESS = [
    re.compile(pattern, re.MULTILINE)
    for pattern in (
        rf"^({_SPACE}*(?:(?:[-+*>]|#+|\d+[.)]) +)+)",
        r"(?<![\w)*])(\*{1,3}|__?)(?=[^\s*])[^\n]{1,300}?(?<=[^\s*])(\1)(?![\w(*])",
        r"(\\(?:text|textbf|mathrm|mathbf|boxed)\{)[^{}]*(\})",
        r"(\\\\\s*(?=&? *(?:=|\\approx))|\\(?:left|right|displaystyle)\b|\\[,;:! $]|[$€£]|&(?= *[=\\]))",
        r"((?<!`)`(?!`)|°(?=[)}]))",
        r"(\n)(?=[ \t]*(?:[=≈]|\\approx))",
        r"(?<=[-+×/=]) *(\n)",
    )
]
_FIGURE = r"(?:[1-9]\d{0,2}(?:(?:,|\{,\})\d{3})+(?!\d)|\d+|(?=\.\d))(?:\.\d+)?(?:[eE][-+]?\d{1,3}\b)?"
# Each kind of token, its pattern, and what the calculator calls it. The first that matches is taken.
_LEXICON: list[tuple[Kind, str, str | None]] = [
    ("stop", r"(?s:```.*?(?:```|\Z))|\\[][()]|\\\\|\\(?:begin|end)\{\w+\*?\}|\\q?quad|\\[Rr]ightarrow", ""),
    ("unknown", r"\d+(?::\d+)+|\d+(?:\.\d+){2,}|\d{4}-\d\d-\d\d|\d\d?[-/]\d\d?[-/]\d{4}|0[xbo]\w+|<<|>>", ""),
    ("stop", rf"[-+*/<>=!:]=+|=>|->|[→⇒]|(?<!\S)\|(?!\S)|{_SPACE}\|{_SPACE}", ""),
    ("equals", r"=", "="),
    ("equals", r"[≈≃≅]|~=|\\approx", "≈"),
    ("figure", _FIGURE, None),
    ("infix", r"(?<=\d)x(?=\d)|(?<=[\d)%]) x (?=[\d(])|(?<=%) of (?=\d)|\btimes(?= [\d(])", "*"),
    ("infix", r"\*\*|\^", "**"),
    ("infix", r"\\?[*×·⋅]|\\times|\\cdot(?!s)|\bmultiplied by\b", "*"),
    ("infix", r"//", "//"),
    ("infix", r"[/÷]|\\div|\bdivided by\b", "/"),
    ("infix", r"\+|\bplus\b", "+"),
    ("infix", r"[-−–]|\bminus\b", "-"),
    ("infix", r"\\?%(?= ?\d| ?\([^%)]*\) *[-+×*/=≈])|(?<= )%(?= -\d)|\bmod\b|\\bmod", "%"),
    ("postfix", r"\\?%|\bper ?cent\b", "%"),
    ("postfix", rf"[{_RAISED}]+", None),
    ("postfix", r"(?<=[\d)])!(?= *[-+*/×÷=≈)}(\\\d])", "!"),
    ("unit", r"°[CF]?", None),
    ("prefix", r"√|\\sqrt(?!\[)", "sqrt"),
    ("prefix", r"\\[dt]?frac", "frac"),
    ("prefix", r"\\binom", "binom"),
    ("function", rf"\\?\b(?:{'|'.join(sorted(FUNCTION_NAMES))})(?=\(| +\(\d|\{{)", None),
    ("constant", r"π|\\?pi\b", "pi"),
    ("constant", r"\be\b", "e"),
    ("open", r"[(\[{]", None),
    ("close", r"[)\]}]", None),
    ("comma", r",", None),
    ("unknown", r"\\[A-Za-z]+|[^\W\d]\w*(?=[(\[])", ""),
    ("word", r"[^\W\d]\w*(?:[/'’][^\W\d]\w*)*(?:\^\d)?", None),
    ("stop", r"\n|\S", None),
]
_TOKEN = re.compile("|".join(f"({pattern})" for _, pattern, _ in _LEXICON))
_LETTER_UNITS = frozenset("msghLJNVWKAMΩ")


@dataclass(frozen=True)
class Token:
    kind: Kind
    text: str
    start: int
    end: int


@dataclass(frozen=True)
class Side:
    """One side of an equation, made of figures alone."""

    tokens: Sequence[Token]
    code: str
    """For the calculator. It calls the figures n0, n1 and so on, and what a percent sign does `percent`."""
    figures: Sequence[Decimal]
    is_approximate: bool
    """Whether ≈ stands before it."""

    @property
    def start(self) -> int:
        return self.tokens[0].start

    @property
    def end(self) -> int:
        return self.tokens[-1].end

    @property
    def units(self) -> set[str]:
        return {part for token in self.tokens if token.kind == "unit" for part in token.text.split("/")}


def undressed(text: str) -> str:
    """Of the same length, with spaces for markup that means nothing to arithmetic."""
    letters = list(text)
    for pattern in _DRESS:
        for found in pattern.finditer("".join(letters)):
            for start, end in map(found.span, range(1, pattern.groups + 1)):
                letters[start:end] = " " * (end - start)
    return "".join(letters)


def chains_in(text: str) -> Iterator[list[Side]]:
    """Each series of two or more readable sides that are said to be equal. The text is `undressed`."""
    for run in _split(_with_units(list(_tokens(text))), "word", "stop"):
        for piece in _split(_with_loose_brackets_as_stops(run), "stop"):
            for is_readable, sides in groupby(_sides(piece), key=bool):
                if is_readable and len(chain := list(filter(None, sides))) > 1:
                    yield chain


def _tokens(text: str) -> Iterator[Token]:
    for found in _TOKEN.finditer(text):
        kind, _, meaning = _LEXICON[(found.lastindex or 1) - 1]
        said = found[0]
        if kind == "stop" and meaning is None and (said in "&@" or unicodedata.category(said) == "Sm"):
            kind = "stop" if said in "<>≤≥≠" else "unknown"
        yield Token(kind, said.lstrip("\\") if meaning is None else meaning, *found.span())


def _with_units(tokens: list[Token]) -> list[Token]:
    """Tells words apart: a unit between a figure and a sign, an unknown, or prose."""
    edge = Token("stop", "", -1, -1)
    for n, (before, word, after) in enumerate(
        zip([edge, *tokens], tokens, [*tokens[1:], edge], strict=False)
    ):
        if word.kind != "word":
            continue
        follows_figure, is_letter = before.kind == "figure", len(word.text) == 1
        if is_letter and follows_figure and before.end == word.start:
            tokens[n] = replace(word, kind="unknown")
        elif follows_figure and (not is_letter or word.text in _LETTER_UNITS):
            tokens[n] = replace(word, kind="unit") if after.kind in ("infix", "equals", "close") else word
        elif (is_letter and word.text not in "aAI") or not word.text[0].isalpha():
            tokens[n] = replace(word, kind="unknown")
    return tokens


def _with_loose_brackets_as_stops(run: Sequence[Token]) -> list[Token]:
    """Brackets and commas belong to the prose, unless they lie within one side."""
    kept: set[int] = set()
    opened: list[list[int]] = []
    for n, token in enumerate(run):
        if token.kind == "open":
            opened.append([n])
        elif token.kind == "comma" and opened:
            opened[-1].append(n)
        elif token.kind == "close" and opened:
            first = (group := opened.pop())[0]
            is_aside = first and run[first - 1].kind == "figure" and run[first - 1].end < run[first].start
            kept.update(() if is_aside else (*group, n))
        elif token.kind == "equals":
            opened.clear()
    return [
        replace(token, kind="stop") if token.kind in ("open", "close", "comma") and n not in kept else token
        for n, token in enumerate(run)
    ]


def _split(tokens: Sequence[Token], *at: Kind) -> list[list[Token]]:
    return [list(run) for is_cut, run in groupby(tokens, key=lambda token: token.kind in at) if not is_cut]


def _sides(run: Sequence[Token]) -> Iterator[Side | None]:
    signs = [-1, *(n for n, token in enumerate(run) if token.kind == "equals"), len(run)]
    for before, after in pairwise(signs):
        tokens = run[before + 1 : after]
        try:
            code = _Translator(tokens).code()
        except _UnreadableError:
            yield None
        else:
            figures = [Decimal(re.sub("[{,}]", "", each.text)) for each in tokens if each.kind == "figure"]
            yield Side(tokens, code, figures, before >= 0 and run[before].text == "≈")


class _UnreadableError(Exception):
    pass


class _Translator:
    """Precedence is left to the calculator. This settles what a root, a fraction or a `!` takes in."""

    def __init__(self, tokens: Sequence[Token]) -> None:
        self._left = [token for token in reversed(tokens) if token.kind != "unit"]
        self._figures = 0

    def code(self) -> str:
        if len(self._left) > _MAX_TOKENS:
            raise _UnreadableError
        code = self._expression()
        if self._left:
            raise _UnreadableError
        return code

    def _next_is(self, *kinds: Kind) -> bool:
        return bool(self._left) and self._left[-1].kind in kinds

    def _take(self, *kinds: Kind) -> Token:
        if not self._next_is(*kinds):
            raise _UnreadableError
        return self._left.pop()

    def _expression(self) -> str:
        code = self._operand()
        while self._next_is("infix", "comma", "constant", "function", "prefix", "open"):
            if self._left[-1].text == "frac":  # After a figure, it may be a product or a mixed number.
                raise _UnreadableError
            code += self._left.pop().text if self._next_is("infix", "comma") else "*"
            code += self._operand()
        return code

    def _operand(self) -> str:
        sign = self._left.pop().text if self._next_is("infix") and self._left[-1].text == "-" else ""
        code = self._atom()
        while self._next_is("postfix"):
            match self._left.pop().text:
                case "!":
                    code = f"factorial({code})"
                case "%":
                    code = f"({code}*percent)"
                case raised:
                    code += f"**({raised.translate(str.maketrans(_RAISED, _LOWERED))})"
        return sign + code

    def _atom(self) -> str:
        token = self._take("figure", "constant", "function", "prefix", "open")
        match token.kind, token.text:
            case "figure", _:
                self._figures += 1
                return f"n{self._figures - 1}"
            case "constant", name:
                return name
            case "open", bracket:
                inside = self._expression()
                self._take("close")
                return f"[{inside}]" if bracket == "[" and "," in inside else f"({inside})"
            case _, "frac":
                return f"({self._atom()}/{self._atom()})"
            case _, "binom":
                return f"comb({self._atom()},{self._atom()})"
            case "prefix", name:
                return f"{name}({self._atom()})"
        return token.text + self._atom()
