"""Read a class list as spreadsheets and school systems save it."""

import csv
import io
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from app.accounts import names
from app.clean_text import one_line
from app.errors import InvalidInputError
from app.library.plain import decode, is_encoding

_SEPARATORS = ",;\t|"
_PERSON = "(?:(?:student|learner|pupil)s?)?"
# Matched against a heading's letters and digits alone.
_HEADINGS = {
    "first": re.compile(f"{_PERSON}(?:firstname|givenname|forename|first|vorname|prénom|nombre)s?"),
    "last": re.compile(f"{_PERSON}(?:lastname|familyname|surname|last|nachname|nom|apellidos?)"),
    "name": re.compile(f"{_PERSON}(?:full|display)?names?|(?:student|learner|pupil)s?"),
    "email": re.compile(f"{_PERSON}e?mail(?:address)?"),
    "login": re.compile("username|login(?:id)?"),
}
_LAST_HEADING_ROW = 30
_ADDRESS = re.compile(r"[^@\s]+@[^@\s]+")
_SPREADSHEET_SIGNATURES = (b"PK\3\4", b"\xd0\xcf\x11\xe0")

_Rows = list[tuple[int, list[str]]]
"""Those that are not empty, each with its number in the spreadsheet."""


class _Table(NamedTuple):
    columns: dict[str, int]
    width: int
    rows: _Rows


@dataclass(frozen=True)
class Listed:
    row: int
    name: str
    email: str | None


def read_roster(content: bytes, encoding: str | None = None) -> list[Listed]:
    if encoding and not is_encoding(encoding):
        raise InvalidInputError("The encoding is not a known one. Give a name such as windows-1252.")
    text = decode(content, encoding)
    if content.startswith(_SPREADSHEET_SIGNATURES) or text is None or "\0" in text:
        raise InvalidInputError(
            "The roster cannot be read as text. Save the sheet as CSV UTF-8, and send that."
        )
    if not encoding:
        _require_one_spelling(text, decode(content, "cp1252") or "")
    text = re.sub(r"\Asep=.\n", "\n", text)  # Excel's hint, which is no row of the table
    readings = [_rows(text, separator) for separator in _SEPARATORS]
    if not readings[0]:
        raise InvalidInputError("The roster is empty. List one learner in each row.")
    if not (tables := [table for rows in readings if (table := _headed(rows))]):
        return _distinct(_bare_list(readings))
    # A separator that gives a row more cells than its headings is part of a name, as in "Thorne, Ada".
    columns, _, rows = max(tables, key=lambda t: (len(t.columns), all(len(r) <= t.width for _, r in t.rows)))
    if not (listed := _distinct(_listed(number, cells, columns) for number, cells in rows)):
        raise InvalidInputError("The roster has headings and no learners. List one in each row.")
    return listed


def _require_one_spelling(text: str, western: str) -> None:
    """Names are of no one language, so nothing tells which Latin code page an old-style CSV file is in."""
    differing = {pair for pair in zip(text, western, strict=False) if pair[0] != pair[1]}
    is_latin = (unicodedata.name(letter, "").startswith("LATIN") for pair in differing for letter in pair)
    if differing and len(text) == len(western) and all(is_latin):
        one, other = next(
            (a, b)
            for a, b in zip(re.findall(r"\w+", western), re.findall(r"\w+", text), strict=True)
            if a != b
        )
        raise InvalidInputError(
            f"The file does not say which alphabet it is in: one name may be “{one}” or “{other}”. "
            "Name its encoding, or save the sheet as CSV UTF-8."
        )


def _rows(text: str, separator: str) -> _Rows:
    try:
        rows = list(csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True))
    except csv.Error as error:
        raise InvalidInputError(f"The roster cannot be read as CSV: {error}.") from error
    tidy = ([one_line(cell) for cell in row] for row in rows)
    return [(number, cells) for number, cells in enumerate(tidy, start=1) if any(map(_is_worded, cells))]


def _is_worded(cell: str) -> bool:
    return any(map(str.isalnum, cell))


def _headed(rows: _Rows) -> _Table | None:
    """Under the first row with the most headings. One lone word above another heading is a title."""
    found = [_columns(cells) for _, cells in rows]
    tables = (
        _Table(columns, len(cells), rows[place + 1 :])
        for place, (columns, (_, cells)) in enumerate(zip(found[:_LAST_HEADING_ROW], rows, strict=False))
        if columns and not (sum(map(_is_worded, cells)) == 1 and any(found[place + 1 : place + 2]))
    )
    return max(tables, key=lambda table: len(table.columns), default=None)


def _columns(cells: list[str]) -> dict[str, int]:
    letters = ["".join(filter(str.isalnum, cell.casefold())) for cell in cells]
    return {
        kind: place
        for place, heading in reversed(list(enumerate(letters)))
        for kind, pattern in _HEADINGS.items()
        if heading and pattern.fullmatch(heading)
    }


def _listed(number: int, cells: list[str], columns: dict[str, int]) -> Listed:
    cell = defaultdict(str, {kind: cells[place] for kind, place in columns.items() if place < len(cells)})
    given = [part for part in (cell["first"], cell["last"]) if part]
    if len(given) == 2 or not cell["name"]:
        name = " ".join(given)
    elif given and given[0] not in cell["name"]:  # beside just one of those, "Name" is the other
        name = f"{cell['first'] or cell['name']} {cell['last'] or cell['name']}"
    else:
        name = cell["name"]
    if cell["email"] and not _ADDRESS.fullmatch(cell["email"]):
        raise InvalidInputError(f"Row {number} has “{cell['email']}” where an email address belongs.")
    if not 0 < len(name := name or cell["login"] or cell["email"]) <= names.MAX_NAME_CHARS:
        raise InvalidInputError(f"Row {number} needs a name of 1 to {names.MAX_NAME_CHARS} characters.")
    return Listed(number, name, cell["email"].casefold() or None)


def _bare_list(readings: list[_Rows]) -> Iterable[Listed]:
    """With no headings, only a single column has one meaning."""
    if any(sum(map(_is_worded, cells)) > 1 for rows in readings for _, cells in rows):
        raise InvalidInputError(
            "The roster has several columns and no headings that I know. "
            "Head them Name, or First name and Last name, and Email if there is one."
        )
    (first, title), *rest = readings[0]
    numbered = [any(map(str.isdigit, "".join(cells))) for _, cells in readings[0]]
    if rest and numbered[0] and not any(numbered[1:]):
        raise InvalidInputError(
            f"Row {first}, “{title[0]}”, may be a title. Put the heading Name above the names."
        )
    for number, cells in readings[0]:
        only = next(filter(_is_worded, cells)).strip(_SEPARATORS)
        yield _listed(number, [only], {"email" if _ADDRESS.fullmatch(only) else "name": 0})


def _distinct(listed: Iterable[Listed]) -> list[Listed]:
    """A learner who is listed twice counts once. Two rows that may be two people are refused."""
    kept: dict[str, Listed] = {}
    for each in listed:
        earlier = kept.setdefault(each.email or names.folded(each.name), each)
        if earlier is not each and not (each.email and names.folded(earlier.name) == names.folded(each.name)):
            raise InvalidInputError(
                f"Rows {earlier.row} and {each.row} both have “{each.email or each.name}”. "
                "Remove one, or give each their own name or email address."
            )
    return list(kept.values())
