"""Read a class list as spreadsheets and school systems save it."""

import csv
import io
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from app.accounts import names
from app.errors import InvalidInputError
from app.library.plain import decode, is_encoding
from app.library.text import one_line

_SEPARATORS = ",;\t|"
_PERSON = "(?:(?:student|learner|pupil)s?)?"
# Matched against a heading's letters alone.
_HEADINGS = {
    "first": re.compile(f"{_PERSON}(?:firstname|givenname|forename|first|vorname|prénom|nombre)s?"),
    "last": re.compile(f"{_PERSON}(?:lastname|familyname|surname|last|nachname|nom|apellidos?)"),
    "name": re.compile(f"{_PERSON}(?:full|display)?names?|(?:student|learner|pupil)s?"),
    "email": re.compile(f"{_PERSON}e?mail(?:address)?"),
    "login": re.compile("username|login(?:id)?"),
}
_ADDRESS = re.compile(r"[^@\s]+@[^@\s]+")
_SPREADSHEET_SIGNATURES = (b"PK\3\4", b"\xd0\xcf\x11\xe0")

_Rows = list[tuple[int, list[str]]]
"""Those that are not empty, each with its number in the spreadsheet."""


@dataclass(frozen=True)
class Listed:
    row: int
    name: str
    email: str | None


def read_roster(content: bytes, encoding: str | None = None) -> list[Listed]:
    if encoding and not is_encoding(encoding):
        raise InvalidInputError("The `encoding` is not a known one. Give a name such as windows-1252.")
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
    headed = [
        (columns, rows[place + 1 :], all(len(row) <= len(cells) for _, row in rows[place:]))
        for rows in readings
        for place, (_, cells) in enumerate(rows)
        if (columns := _columns(cells))
    ]
    if not headed:
        return _distinct(_bare_list(readings))
    # A title may read as one heading, so it is the row with the most, or the lowest of those. A separator
    # that gives a row more cells than its headings is part of a name, as in "Thorne, Ada".
    columns, rows, _ = max(headed, key=lambda each: (len(each[0]), -len(each[1]), each[2]))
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


def _columns(cells: list[str]) -> dict[str, int]:
    letters = ["".join(filter(str.isalpha, cell.casefold())) for cell in cells]
    return {
        kind: place
        for place, heading in reversed(list(enumerate(letters)))
        for kind, pattern in _HEADINGS.items()
        if heading and pattern.fullmatch(heading)
    }


def _listed(number: int, cells: list[str], columns: dict[str, int]) -> Listed:
    cell = defaultdict(str, {kind: cells[place] for kind, place in columns.items() if place < len(cells)})
    if "first" in columns or "last" in columns:  # beside one of these, "Name" is the other
        name = f"{cell['first'] or cell['name']} {cell['last'] or cell['name']}".strip()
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
