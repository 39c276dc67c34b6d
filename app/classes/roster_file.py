"""Read a class list: which columns hold names and addresses, and which rows are learners."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from app.accounts import names
from app.classes.roster_schemas import Column, Columns, RosterChoices
from app.clean_text import one_line
from app.errors import InvalidInputError
from app.library.plain import decode
from app.library.sheet import Row, Sheet, read_sheet

_PERSON = "(?:student|learner|pupil)s?"
_FIRST = "(?:firstname|givenname|forename|first|vorname|prénom|nombre)s?"
_LAST = "(?:lastname|familyname|surname|last|nachname|nom(?:defamille)?|apellidos?)"
# Matched against a heading's letters and digits alone, with # as "number". Of two that fit, the earlier wins.
_HEADINGS = {
    "first_name": (f"preferred{_FIRST}", f"(?:{_PERSON})?(?:legal)?{_FIRST}"),
    "last_name": (f"preferred{_LAST}", f"(?:{_PERSON})?(?:legal)?{_LAST}"),
    "name": (
        f"(?:{_PERSON})?(?:full|display|legal)?names?|nameof{_PERSON}",
        f"(?:{_PERSON})?(?:name)?(?:{_LAST}{_FIRST}|{_FIRST}{_LAST})",
        _PERSON,
    ),
    "email": (
        f"(?:{_PERSON}|school|primary)?e?mail(?:addr|address|adresse)?",
        "(?:adressede)?courriel|(?:direcciónde)?correo(?:electrónico)?",
    ),
    "login": ("username|(?:sis)?login(?:id)?",),
    "number": (f"(?:{_PERSON})?(?:id|number|idnumber)",),
}
# What gradebooks put among their learners. Canvas's "Test Student" is the teacher's own view of the course.
_LABEL = re.compile(
    "points(?:possible)?|manualposting|muted|date|teststudent|studenttest"
    r"|(?:class|overall|grand|sub)?(?:average|total)s?(?:\d+.*)?"
)
_NOTE = re.compile(r"^[#\d]|:|\b\d{4}\b|^(?:\S+ ){6}")
_ADDRESS = re.compile(r"[^@\s,;<>]+@[^@\s,;<>]+")
_MAILBOX = re.compile(rf'"?([^<>"]*)"? ?<({_ADDRESS.pattern})>[,;]?')
# Room for a full class, and a gradebook's columns.
_MOST_ROWS, _MOST_COLUMNS = 2000, 2000
_WORKBOOK_SIGNATURES = (b"PK\3\4", b"\xd0\xcf\x11\xe0")


@dataclass(frozen=True)
class Listed:
    row: int
    name: str
    email: str | None
    skipped: bool = False
    problem: str | None = None

    @property
    def key(self) -> str:
        """What makes two rows the same person's, in one file or in two."""
        return self.email or names.folded(self.name)


@dataclass(frozen=True)
class RosterFile:
    encoding: str
    available: list[Column]
    columns: Columns
    rows: list[Listed]

    @property
    def learners(self) -> list[Listed]:
        return [each for each in self.rows if not (each.skipped or each.problem)]

    @property
    def problem(self) -> str | None:
        """Why it cannot be imported as it is read."""
        if self.columns == Columns():
            return (
                "The roster has no headings that I know. Choose its columns, "
                "or head them Name, or First name and Last name, and Email if there is one."
            )
        if problem := next((each.problem for each in self.rows if each.problem), None):
            return problem
        return None if self.learners else "The roster has headings and no learners. List one in each row."


def read_roster(content: bytes, choices: RosterChoices) -> RosterFile:
    """Raises only if the file is no table. Whatever a choice could mend is given as a `problem`."""
    if content.startswith(_WORKBOOK_SIGNATURES):
        raise InvalidInputError("The roster is a workbook. Save the sheet as CSV UTF-8, and send that.")
    text, encoding = decode(content, choices.encoding)
    sheet = _tidied(read_sheet(text, _headings_known))
    if not (sheet.headings or sheet.rows):
        raise InvalidInputError("The roster is empty. List one learner in each row.")
    widths = (len(row.cells) for row in (sheet.headings, *sheet.rows) if row)
    if len(sheet.rows) > _MOST_ROWS or max(widths) > _MOST_COLUMNS:
        raise InvalidInputError(
            f"A roster may have {_MOST_ROWS:,} rows and {_MOST_COLUMNS:,} columns. List one class in it."
        )
    found, available = _found(sheet), _available(sheet)
    columns = choices.columns or _suggested(sheet, found)
    if (last := max(column or 0 for _, column in columns)) > len(available):
        raise InvalidInputError(f"The roster has no column {last}. Choose from 1 to {len(available)}.")
    spare = _spare_columns(sheet)
    rows = [_listed(row, columns, found, spare) for row in sheet.rows] if columns != Columns() else []
    if choices.skip_rows is None:
        rows = list(_sifted(sheet, rows, found))
    else:
        skipped = set(choices.skip_rows)
        rows = [_skip(each) if each.row in skipped else each for each in rows]
    return RosterFile(encoding, available, columns, list(_distinct(rows)))


def _tidied(sheet: Sheet) -> Sheet:
    """Each cell on one line, and without the rows that only rule a line."""
    rows = (row._replace(cells=list(map(one_line, row.cells))) for row in sheet.rows)
    return replace(sheet, rows=[row for row in rows if any(map(_bare, row.cells))])


def _bare(cell: str) -> str:
    return "".join(filter(str.isalnum, names.folded(cell)))


def _has_letter(cell: str) -> bool:
    return any(map(str.isalpha, cell))


def _columns_headed(cells: list[str]) -> dict[str, list[int]]:
    """By kind, the indexes of the cells that could head it, the likeliest first."""
    headings = [_bare(cell.replace("#", "number")) for cell in cells]
    return {
        kind: [n for pattern in patterns for n, word in enumerate(headings) if re.fullmatch(pattern, word)]
        for kind, patterns in _HEADINGS.items()
    }


def _headings_known(cells: list[str]) -> int:
    """A row with an address in it is someone's, though it may give their role as "Student"."""
    if any("@" in cell for cell in cells):
        return 0
    return sum(map(bool, _columns_headed(cells).values()))


def _found(sheet: Sheet) -> dict[str, int]:
    """The index of each kind's column. One of numbers holds no names, whatever its heading says."""
    if sheet.headings is None:
        return {}
    found = {}
    for kind, places in _columns_headed(sheet.headings.cells).items():
        worded = [n for n in places if any(_has_letter(row.cell(n)) for row in sheet.rows)]
        if places:
            found[kind] = (worded or places)[0]
    return found


def _suggested(sheet: Sheet, found: dict[str, int]) -> Columns:
    if sheet.headings is None:
        # With no headings, only a single column has one meaning.
        used = {n for row in sheet.rows for n, cell in enumerate(row.cells, start=1) if cell}
        return Columns(name=used.pop()) if len(used) == 1 else Columns()
    chosen = {kind: place + 1 for kind, place in found.items() if kind in Columns.model_fields}
    if "first_name" in chosen and "last_name" in chosen:
        chosen.pop("name", None)
    elif chosen.keys() - {"email"} == {"last_name"}:
        return Columns()  # the first names are under a heading that is not known
    if (login := found.get("login")) is not None:
        if not chosen.keys() - {"email"}:
            chosen["name"] = login + 1
        if any(_ADDRESS.fullmatch(row.cell(login)) for row in sheet.rows):
            chosen.setdefault("email", login + 1)
    return Columns(**chosen)


def _available(sheet: Sheet) -> list[Column]:
    examples: dict[int, str] = {}
    for row in reversed(sheet.rows):
        examples |= {place: cell for place, cell in enumerate(row.cells) if cell}
    headings = sheet.headings or Row(0, 0, [])
    return [
        Column(number=n + 1, heading=one_line(headings.cell(n)), example=examples.get(n, ""))
        for n in range(max(len(headings.cells), max(examples, default=0) + 1))
    ]


def _spare_columns(sheet: Sheet) -> dict[int, int]:
    """By index, the column that stands in for a blank one, as a legal name does for a preferred one."""
    headed = _columns_headed(sheet.headings.cells if sheet.headings else [])
    return {places[0]: places[1] for kind in ("first_name", "last_name") if (places := headed[kind])[1:]}


def _listed(row: Row, columns: Columns, found: dict[str, int], spare: dict[int, int]) -> Listed:
    whole, first, last, address = (
        row.cell(column - 1) or row.cell(spare.get(column - 1)) if column else ""
        for column in (columns.name, columns.first_name, columns.last_name, columns.email)
    )
    if mailbox := _MAILBOX.fullmatch(whole):  # as an email program lists people
        whole, address = mailbox[1].strip(), address or mailbox[2]
    part, login = first or last, row.cell(found.get("login"))
    if (first and last) or not whole:
        name = f"{first} {last}".strip()
    elif part and part not in whole:  # beside just one of those, "Name" is the other
        name = f"{first or whole} {last or whole}"
    else:
        name = whole
    email = next((each.casefold() for each in (address, name) if _ADDRESS.fullmatch(each)), None)
    name, problem = name or login or address, None
    if address not in ("", login) and not _ADDRESS.fullmatch(address):
        problem = f"Row {row.number} has “{address}” where an email address belongs."
    elif not 0 < len(name) <= names.MAX_NAME_CHARS:
        problem = f"Row {row.number} needs a name of 1 to {names.MAX_NAME_CHARS} characters."
    elif name != login and not _has_letter(name):
        problem = f"Row {row.number} has “{name}” where a name belongs. Choose the column of names."
    return Listed(row.number, name, email, problem=problem)


def _sifted(sheet: Sheet, listed: list[Listed], found: dict[str, int]) -> Iterator[Listed]:
    """Skips the rows that are nobody's. Where that is not plain, it is a problem until the teacher says."""
    doubtful = _doubtful(sheet, found)
    for row, each in zip(sheet.rows, listed, strict=False):
        words = [each.name] if _has_letter(each.name) else row.cells
        if not each.email and any(_LABEL.fullmatch(_bare(word)) for word in words):
            yield _skip(each)
        elif each.name and not each.email and row.number in doubtful:
            yield replace(
                _skip(each),
                problem=f"Row {row.number}, “{each.name}”, may be a title or "
                "a note. Remove it, or say which rows to skip.",
            )
        else:
            yield each


def _doubtful(sheet: Sheet, found: dict[str, int]) -> set[int]:
    """The numbers of the rows that are unlike the learners' around them."""
    lone = [row for row in sheet.rows if sum(map(bool, row.cells)) == 1]
    notes = {row.number for row in lone if _NOTE.search("".join(row.cells))}
    if 2 * len(notes) > len(sheet.rows):
        notes = set()  # that is how this school writes its names
    numbered = [row.number for row in sheet.rows if re.search(r"\d", "".join(row.cells))]
    if sheet.headings is None and len(sheet.rows) > 1 and numbered == [sheet.rows[0].number]:
        notes.update(numbered)  # such as "Year 9"
    # A gradebook's second row of headings, in whatever language, stands above everyone who has a number.
    first = next((row.number for row in sheet.rows if row.cell(found.get("number"))), 0)
    rest = [row for row in sheet.rows if row.number >= first]
    if all(row.cell(found.get("number")) for row in rest):
        notes |= {row.number for row in sheet.rows if row.number < first}
    return notes


def _skip(listed: Listed) -> Listed:
    return replace(listed, skipped=True, problem=None)


def _distinct(listed: list[Listed]) -> Iterator[Listed]:
    """A learner who is listed twice counts once. Two rows that may or may not be one person are refused."""
    by_address: dict[str | None, Listed] = {}
    by_name: dict[str, Listed] = {}
    for each in listed:
        if each.skipped or each.problem:
            yield each
            continue
        sharer = by_address.setdefault(each.email, each) if each.email else each
        namesake = by_name.setdefault(name := names.folded(each.name), each)
        if sharer is not each:
            is_repeat = names.folded(sharer.name) == name
            yield _skip(each) if is_repeat else _clashing(each, sharer, each.key)
        elif namesake is not each and not (each.email and namesake.email):
            yield _clashing(each, namesake, each.name)
        else:
            yield each


def _clashing(listed: Listed, earlier: Listed, shared: str) -> Listed:
    return replace(
        listed,
        problem=f"Rows {earlier.row} and {listed.row} both have “{shared}”. "
        "Remove one, or give each their own name or email address.",
    )
