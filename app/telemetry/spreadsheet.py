"""Request records as CSV that a spreadsheet opens without running anything."""

import csv
import io
from collections.abc import Iterable, Iterator, Mapping

from app.telemetry.tables import RequestRecord

_COLUMNS = list(RequestRecord.model_fields)
_FORMULA_STARTS = ("=", "+", "-", "@", "＝", "＋", "－", "＠")
_BYTE_ORDER_MARK = "\ufeff"  # without it, Excel does not take the file for UTF-8


def as_csv(batches: Iterable[Iterable[RequestRecord]], names: Mapping[str, str]) -> Iterator[str]:
    """`names` are of books and users, by id. One that is gone has none."""

    def cells(record: RequestRecord) -> list[object]:
        row = record.model_dump(mode="json")
        return [*(row[name] for name in _COLUMNS), names.get(record.book_id), names.get(record.user_id)]

    yield _BYTE_ORDER_MARK + _lines([[*_COLUMNS, "book_title", "user_name"]])
    for records in batches:
        yield _lines(map(_inert, cells(record)) for record in records)


def _lines(rows: Iterable[Iterable[object]]) -> str:
    text = io.StringIO()
    csv.writer(text, quoting=csv.QUOTE_NONNUMERIC).writerows(rows)
    return text.getvalue()


def _inert(value: object) -> object:
    if not isinstance(value, str):
        return value
    # Where the list separator is a semicolon, a spreadsheet may split a cell at one, quotes or not.
    text = " ".join(value.replace(";", ",").split())
    return f"'{text}" if text.startswith(_FORMULA_STARTS) else text
