"""Read questions with known answers from JSON Lines, or from a spreadsheet's CSV."""

import json
import re
import unicodedata
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from pydantic import BaseModel, Field, ValidationError, field_validator, model_validator

from app.clean_text import one_line
from app.errors import InvalidInputError
from app.library.plain import read_text
from app.library.sheet import read_sheet
from app.tutor.query.pasted import MultipleChoice
from app.tutor.schemas import MAX_QUESTION_CHARS

SUFFIXES = (".jsonl", ".csv", ".tsv")
LETTERS = "ABCDEFGH"

_COLUMNS = {
    "question": "question",
    "answer": "answers",
    "page": "pages",
    "kind": "kind",
    "context": "context",
    "option": "options",
    "choice": "options",
    "point": "points",
    "earlier": "earlier",
}
_MARKED_BY = {"answers", "right", "points", "reference"}
_REPEATABLE = ("answers", "options", "points", "earlier")
_NUMBERED = re.compile(r"(answer|option|choice|point|earlier)(?:[\s_]*(\d{1,5})|[\s_]+([a-h]))")
_PAGE_RUN = re.compile(r"(\d{1,5})(?:\.0+)?(?:[-–](\d{1,5}))?")


class KnownQuestion(BaseModel):
    question: str = Field(min_length=1, max_length=MAX_QUESTION_CHARS)
    answers: list[str] = Field(min_length=1)
    """Any one of them is right."""
    pages: list[int] = []
    """Positions in the file, from 1, of the pages that hold the answer."""
    kind: str = ""
    context: str = ""
    """The passage that holds the answer."""
    options: list[str] = Field([], max_length=len(LETTERS))
    """Of a multiple-choice question. The first of `answers` is then one of them."""
    points: list[list[str]] = []
    """What a good explanation says, each point in any of several ways."""
    reference: str = ""
    """A good explanation."""
    earlier: list[str] = []
    """The questions that come before it in its conversation."""

    @property
    def as_typed(self) -> str:
        return str(MultipleChoice(self.question, tuple(self.options)))

    @property
    def is_study_question(self) -> bool:
        """As against one that looks up a fact."""
        return bool(self.options or self.points or self.reference or self.earlier)

    @model_validator(mode="before")
    @classmethod
    def _one_way_of_marking(cls, given: Any) -> Any:
        """Beside an answer, a sheet's "points" or "reference" is likelier to be a score or a source."""
        if not isinstance(given, dict):
            return given
        fields = given | {name: _texts(given.get(name)) for name in ("options", "earlier")}
        answers = _texts(fields.get("answers")) or _texts(fields.get("right")) * bool(fields["options"])
        if answers:
            right = [_option(answers[0], fields["options"])] if fields["options"] else answers
            return fields | {"answers": right, "points": [], "reference": ""}
        points = _points(fields.get("points"))
        answers = _texts(fields.get("reference")) or [" ".join(str(ways[0]) for ways in points)]
        return fields | {"answers": answers, "points": points, "options": []}

    @field_validator("question", "kind", mode="before")
    @classmethod
    def _tidy(cls, text: object) -> object:
        return one_line(text) if isinstance(text, str) else text

    @field_validator("kind")
    @classmethod
    def _folded(cls, kind: str) -> str:
        return unicodedata.normalize("NFKC", kind).casefold().rstrip(".")

    @field_validator("answers", mode="before")
    @classmethod
    def _as_texts(cls, value: object) -> list[object]:
        return _texts(value)

    @field_validator("pages", mode="before")
    @classmethod
    def _as_numbers(cls, value: object) -> list[int]:
        written = " ".join(map(str, value if isinstance(value, list) else [value]))
        pages: list[int] = []
        for part in re.findall(r"[^\s,;|]+", re.sub(r"\s*([-–])\s*", r"\1", written)):
            run = _PAGE_RUN.fullmatch(part)
            if not run or not 1 <= int(run[1]) <= int(run[2] or run[1]):
                raise ValueError(f"'{part}' is not a page's position in the file, or a run such as 12-14")
            pages += range(int(run[1]), int(run[2] or run[1]) + 1)
        return pages


def _listed(value: object) -> list[object]:
    return value if isinstance(value, list) else [] if value is None else [value]


def _texts(value: object) -> list[object]:
    """Without the blank ones. What is no text is left for validation to name."""
    texts = (str(v) if isinstance(v, str | int | float) else v for v in _listed(value))
    return [one_line(t) if isinstance(t, str) else t for t in texts if t and str(t).strip()]


def _points(value: object) -> list[list[object]]:
    """In a cell, semicolons part the points, and bars the ways of saying one. A bare number is a score."""
    points: list[list[object]] = []
    for each in _listed(value):
        if isinstance(each, list):
            points.append([way for way in each if way])
        elif not str(each).strip().isdecimal():
            points += [_texts(point.split("|")) for point in str(each).split(";")]
    return [ways for ways in points if ways]


def _option(answer: object, options: list[object]) -> object:
    """An answer names an option by its letter, its words or both. A letter comes first."""
    written = str(answer).casefold()
    for letter, option in zip(LETTERS.casefold(), options, strict=False):
        if re.fullmatch(rf"\(?{letter}[.):]?(?: {re.escape(str(option).casefold())})?", written):
            return option
    if option := next((option for option in options if str(option).casefold() == written), None):
        return option
    raise ValueError(f"'{answer}' is neither the letter nor the words of one of the options")


def read_questions(path: Path) -> list[KnownQuestion]:
    return [known_question(path, line, record) for line, record in read_records(path)]


def known_question(path: Path, line: int, record: dict[str, Any]) -> KnownQuestion:
    fields = {_column(name): value for name, value in record.items() if value is not None}
    try:
        return KnownQuestion.model_validate(fields)
    except ValidationError as error:
        fault = error.errors()[0]
        empty = fault["type"] in ("missing", "too_short", "string_too_short")
        cause = "it is missing or empty" if empty else fault["msg"].removeprefix("Value error, ")
        column = fault["loc"][0] if fault["loc"] else "answers"
        raise InvalidInputError(f"{path}, line {line}, `{column}`: {cause}.") from error


def read_records(path: Path) -> list[tuple[int, dict[str, Any]]]:
    """Pairs of a line number and what it holds. The content decides the format, not the name."""
    text = read_text(path)
    records = list((_json_lines if text.lstrip().startswith(("{", "[")) else _table)(path, text))
    if not records:
        raise InvalidInputError(f"{path} holds no questions.")
    return records


def _json_lines(path: Path, text: str) -> Iterator[tuple[int, dict[str, Any]]]:
    for number, line in enumerate(text.split("\n"), start=1):
        if not line.strip():
            continue
        try:
            record = json.loads(line)
        except (ValueError, RecursionError) as error:
            cause = getattr(error, "msg", "it cannot be parsed")
            raise InvalidInputError(
                f"{path}, line {number} is not JSON ({cause}). Each line needs one whole object."
            ) from error
        if not isinstance(record, dict):
            raise InvalidInputError(f"{path}, line {number}: each line needs one JSON object, not a list.")
        yield number, record


def _table(path: Path, text: str) -> Iterator[tuple[int, dict[str, Any]]]:
    try:
        sheet = read_sheet(text, _headings_known)
    except InvalidInputError as error:
        raise InvalidInputError(f"{path}: {error}") from error
    if sheet.headings is None:
        raise InvalidInputError(
            f"{path} is neither JSON Lines nor a CSV file with `question` and `answer` columns."
        )
    columns = list(map(_column, sheet.headings.cells))
    if columns.count("question") > 1:
        raise InvalidInputError(f"{path}, line {sheet.headings.line} has two `question` columns. Keep one.")
    # "option B" is the second option wherever its column stands.
    order = sorted((_ordinal(name), place) for place, name in enumerate(sheet.headings.cells))
    for row in sheet.rows:
        cells = [(columns[place], row.cell(place)) for _, place in order]
        repeated = {
            column: [cell for name, cell in cells if name == column]
            for column in _REPEATABLE
            if column in columns
        }
        yield row.line, dict(cells) | repeated


def _headings_known(cells: list[str]) -> int:
    """A question's column and one to mark it by count only together."""
    columns = set(map(_column, cells))
    return 2 if "question" in columns and columns & _MARKED_BY else 0


def _column(name: str) -> str:
    """`Answer 2`, `answers` and `ANSWER` are all answers. A name that is not known is ignored later."""
    plain = name.strip().casefold()
    stem = numbered[1] if (numbered := _NUMBERED.fullmatch(plain)) else plain.removesuffix("s")
    return _COLUMNS.get(stem, plain)


def _ordinal(name: str) -> int:
    """2 for `Answer 2` and for `Option B`, and 0 for a name with neither."""
    if not (numbered := _NUMBERED.fullmatch(name.strip().casefold())):
        return 0
    return int(numbered[2]) if numbered[2] else LETTERS.index(numbered[3].upper()) + 1
