"""Read questions with known answers from JSON Lines, or from a spreadsheet's CSV."""

import csv
import io
import json
import re
import unicodedata
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from pydantic import BaseModel, Field, ValidationError, field_validator

from app.errors import InvalidInputError
from app.library.plain import read_text
from app.library.text import one_line
from app.tutor.schemas import MAX_QUESTION_CHARS

SUFFIXES = (".jsonl", ".csv", ".tsv")

_DELIMITERS = ",;\t"
_COLUMNS = {
    "question": "question",
    "answer": "answers",
    "page": "pages",
    "kind": "kind",
    "context": "context",
}
_PAGE_RUN = re.compile(r"(\d{1,5})(?:\.0+)?(?:[-–](\d{1,5}))?")
_MAX_CELL_CHARS = 10_000_000


class KnownQuestion(BaseModel):
    question: str = Field(min_length=1, max_length=MAX_QUESTION_CHARS)
    answers: list[str] = Field(min_length=1)
    """Any one of them is right."""
    pages: list[int] = []
    """Positions in the file, from 1, of the pages that hold the answer."""
    kind: str = ""
    context: str = ""
    """The passage that holds the answer."""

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
        values = value if isinstance(value, list) else [value]
        texts = (one_line(str(v)) if isinstance(v, str | int | float) else v for v in values)
        return [text for text in texts if text]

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
        raise InvalidInputError(f"{path}, line {line}, `{fault['loc'][0]}`: {cause}.") from error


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
    csv.field_size_limit(_MAX_CELL_CHARS)
    lines = io.StringIO(text).readlines()
    skipped, delimiter, header = _header(path, lines)
    rows = csv.reader(lines[skipped:], delimiter=delimiter, skipinitialspace=True, strict=True)
    try:
        for row in rows:
            line = skipped + rows.line_num
            if any(cell.strip() for cell in row[len(header) :]):
                raise InvalidInputError(
                    f"{path}, line {line} has more cells than the header. "
                    f"Put quotes around any text that holds a '{delimiter}'."
                )
            if any(cell.strip() for cell in row) and list(map(_column, row)) != header:
                cells = list(zip(header, row, strict=False))
                yield line, dict(cells) | {"answers": [cell for name, cell in cells if name == "answers"]}
    except csv.Error as error:
        raise InvalidInputError(
            f"{path}, line {skipped + rows.line_num}: {error}. Check its quotation marks."
        ) from error


def _header(path: Path, lines: list[str]) -> tuple[int, str, list[str]]:
    """The header's line number, the delimiter and the columns. A title may stand above it."""
    for number, line in enumerate(lines, start=1):
        for delimiter in _DELIMITERS:
            header = list(map(_column, next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))))
            if {"question", "answers"} <= set(header):
                if header.count("question") > 1:
                    raise InvalidInputError(f"{path}, line {number} has two `question` columns. Keep one.")
                return number, delimiter, header
    raise InvalidInputError(
        f"{path} is neither JSON Lines nor a CSV file with `question` and `answer` columns."
    )


def _column(name: str) -> str:
    """`Answer 2`, `answers` and `ANSWER` are all answers. A name that is not known is ignored later."""
    plain = name.strip().casefold()
    stem = re.sub(r"^answer[\s_]*\d+$", "answer", plain).removesuffix("s")
    return _COLUMNS.get(stem, plain)
