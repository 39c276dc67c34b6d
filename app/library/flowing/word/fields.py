"""A field is a code, and usually the result that Word last showed for it. Some are shown without one."""

import re
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

from app.library.dingbats import sign_of
from app.library.flowing.lists import numeral
from app.library.flowing.package import Element
from app.library.flowing.word import eq
from app.library.flowing.word.elements import VAL, W, integer, is_on, value

_ARGUMENT = re.compile(r'"([^"]*)"|(\\.|[^\s\\"]+)')
_LISTED_STYLE = re.compile(r"\s*([^,;]+?)\s*[,;]\s*([1-9])\s*(?:[,;]|$)")
_NUMERALS = {"alphabetic": "lowerLetter", "ALPHABETIC": "upperLetter"}
_NUMERALS |= {"roman": "lowerRoman", "ROMAN": "upperRoman", "Roman": "upperRoman"}
_DEEPEST_FIELD = 50


@dataclass
class _Field:
    form: Element | None
    code: str = ""
    in_code: bool = True
    result: str = ""
    """Its start."""


class Fields:
    """Those that are open at one place in a text."""

    def __init__(
        self, sequences: defaultdict[str, int], on_contents: Callable[[dict[str, int]], None]
    ) -> None:
        """`on_contents` is given the styles that a table of contents lists, with their levels."""
        self._sequences, self._on_contents = sequences, on_contents
        self._open: list[_Field] = []

    @property
    def in_code(self) -> bool:
        return bool(self._open) and any(field.in_code for field in self._open)

    def begin(self, form: Element | None = None) -> None:
        self._open = [*self._open[-_DEEPEST_FIELD:], _Field(form)]

    def add_code(self, text: str) -> None:
        if field := next((field for field in reversed(self._open) if field.in_code), None):
            field.code += text

    def shows(self, text: str) -> bool:
        """Takes in a run's text. An inner field's result may be part of an outer one's code, and unseen."""
        if not self._open:
            return True
        for field in reversed(self._open):
            if field.in_code:
                field.code += text
                return False
            field.result = field.result or text
        return True

    def separate(self) -> None:
        if self._open:
            self._open[-1].in_code = False
            name, _, switches = _parsed(self._open[-1].code)
            if name == "TOC" and "\\t" in switches and not switches.keys() & {"\\c", "\\a"}:
                self._on_contents({style: int(n) for style, n in _LISTED_STYLE.findall(switches["\\t"])})

    def end(self) -> str | None:
        """What to show in place of a result that the file lacks. None if that cannot be worked out."""
        if not self._open:
            return ""
        field = self._open.pop()
        name, arguments, switches = _parsed(field.code)
        if name in ("SEQ", "AUTONUM", "AUTONUMLGL"):
            return self._counted(field, name, arguments, switches)
        return "" if field.result else _shown(field, name, arguments, switches)

    def end_paragraph(self) -> None:
        """A field that is never closed must not hide the rest of the file."""
        for field in self._open:
            field.in_code = False

    def _counted(self, field: _Field, name: str, arguments: list[str], switches: dict[str, str]) -> str:
        sequence = (arguments[0] if arguments else name).casefold()
        count = integer(switches.get("\\r"), self._sequences[sequence] + ("\\c" not in switches))
        self._sequences[sequence] = integer(field.result, count)
        if field.result or "\\h" in switches:
            return ""
        return numeral(count, _NUMERALS.get(switches.get("\\*", ""), "decimal")) + ". " * (name != "SEQ")


def _parsed(code: str) -> tuple[str, list[str], dict[str, str]]:
    """Its name, its arguments, and the first argument of each switch."""
    words = [quoted or bare for quoted, bare in _ARGUMENT.findall(code)] or [""]
    first = next((n for n, word in enumerate(words) if word.startswith("\\")), len(words))
    following = zip(words, [*words[1:], ""], strict=True)
    switches = {word.lower(): after for word, after in reversed(list(following)) if word.startswith("\\")}
    return words[0].upper(), words[1:first], switches


def _shown(field: _Field, name: str, arguments: list[str], switches: dict[str, str]) -> str | None:
    match name:
        case "FORMCHECKBOX":
            setting = "checked" if value(field.form, "checkBox", "checked") else "default"
            return "☒" if is_on(field.form, "checkBox", setting) else "☐"
        case "FORMDROPDOWN" if field.form is not None:
            entries = dict(enumerate(field.form.iterfind(f"{W}ddList/{W}listEntry")))
            place = integer(
                value(field.form, "ddList", "result") or value(field.form, "ddList", "default"), 0
            )
            return entries[place].get(VAL, "") if place in entries else ""
        case "MACROBUTTON" | "GOTOBUTTON":
            return "".join(field.code.split(maxsplit=2)[2:]).strip()
        case "QUOTE":
            return " ".join(arguments)
        case "SYMBOL" if arguments:
            with suppress(ValueError):
                base = 16 if "x" in arguments[0].lower() else 10
                return sign_of(int(arguments[0], base), switches.get("\\f", ""))
            return None
        case "EQ":
            return eq.written(field.code.lstrip()[2:])
        case "LISTNUM" | "AUTONUMOUT":
            return None
    return ""
