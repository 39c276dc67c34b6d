"""An Office chart, as its title and the table that it was drawn from.

The values are those that the chart keeps, so its workbook is never opened.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass

from app.library.flowing.drawingml import is_on, line_of, name_of, resolve_alternatives
from app.library.flowing.manuscript import Paragraph, Piece, unread
from app.library.flowing.number_formats import is_date, is_general, is_percentage, shown
from app.library.flowing.package import Element
from app.library.flowing.writing import Writing

Column = dict[int, str]
"""By the index of each point that there is."""

_NO_VALUE = ("#N/A", "")
_ROUND = ("pie", "ofPie", "doughnut")


@dataclass(frozen=True)
class _Series:
    name: str
    values: Column
    categories: Sequence[Column]
    """The outermost level first. Those of a scatter chart are its x values."""


def read_chart(root: Element) -> list[Piece]:
    """`root` is that of the chart's part, of the kind of Office 2007 or of 2016 ("chartEx")."""
    resolve_alternatives(root)
    chart = _ExtendedChart(root) if root.find("{*}chartData") is not None else _Chart(root)
    writing = Writing()
    writing.add(_text(root.find("{*}chart/{*}title")))
    writing.end_paragraph()
    if not (series := [each for each in chart.series() if each.values]):
        return [*writing.pieces, unread("a chart")]
    for row in _table(chart.category_title(), series):
        writing.add_row([[Paragraph(" ".join(cell.split()))] if cell.strip() else [] for cell in row])
    return writing.pieces


def _table(category_title: str, series: Sequence[_Series]) -> Iterator[list[str]]:
    """Series share a row where they share a category, which those of a scatter chart need not."""
    depth = max(1, *(len(each.categories) for each in series))
    rows: dict[tuple[tuple[str, ...], int], Column] = {}
    for place, each in enumerate(series):
        seen = Counter[tuple[str, ...]]()
        for index in sorted(set(each.values).union(*each.categories)):
            category = tuple(level.get(index, "") for level in each.categories) or (str(index + 1),)
            seen[category] += 1
            rows.setdefault((category, seen[category]), {})[place] = each.values.get(index, "")
    yield [*[""] * (depth - 1), category_title, *(each.name for each in series)]
    for (category, _), values in rows.items():
        cells = [values.get(place, "") for place in range(len(series))]
        if any(row := [*[""] * (depth - len(category)), *category, *cells]):
            yield row


class _Chart:
    def __init__(self, root: Element) -> None:
        self._date1904 = _is_set(root, "date1904")
        area = root.findall("{*}chart/{*}plotArea/*")
        self._plots = [plot for plot in area if name_of(plot).endswith("Chart")]
        self._axes = {_value(axis, "axId"): axis for axis in area if name_of(axis).endswith("Ax")}

    def category_title(self) -> str:
        return " / ".join(dict.fromkeys(filter(None, (_title(self._axis(p, 0)) for p in self._plots))))

    def series(self) -> Iterator[_Series]:
        categories: Sequence[Column] = ()
        for plot in self._plots:
            members = sorted(plot.iterfind("{*}ser"), key=lambda member: int(_value(member, "order") or 0))
            # The first categories that a plot has label its axis, for all of its series.
            labels = (self._categories(member.find("{*}cat"), plot) for member in members)
            categories = next(filter(None, labels), categories)
            for member in members:
                name = _text(member.find("{*}tx"))
                places = self._categories(member.find("{*}xVal"), plot) or categories
                titles = [_title(self._axis(plot, n)) for n in (1, 2)]
                yield _Series(_qualified(name, *titles), self._values(member, plot), places)
                sizes = self._column(member.find("{*}bubbleSize"))
                yield _Series(_qualified(name, "size"), sizes, places)

    def _axis(self, plot: Element, place: int) -> Element | None:
        """That of its categories, of its values, or of its series."""
        ids = [axis.get("val") for axis in plot.iterfind("{*}axId")]
        return self._axes.get(ids[place]) if place < len(ids) else None

    def _categories(self, source: Element | None, plot: Element) -> list[Column]:
        if source is None:
            return []
        if not (levels := [_points(level) for level in source.iterfind(".//{*}lvl")]):
            return [column] if (column := self._on_axis(source, self._axis(plot, 0))) else []
        indexes = sorted(set().union(*levels))
        for level in levels[1:]:  # A group is named only at its first point.
            name = ""
            for index in indexes:
                name = level.setdefault(index, name)
        return levels[::-1]

    def _values(self, series: Element, plot: Element) -> Column:
        source = next((child for child in series if name_of(child) in ("val", "yVal")), None)
        labels = next((each for owner in (series, plot) for each in owner.iterfind("{*}dLbls")), None)
        code, shares = _own_format(labels), {}
        if labels is not None and _is_set(labels, "showPercent") and name_of(plot).startswith(_ROUND):
            shares = _shares(_points(source), code if is_percentage(code) else "0%")
            code = "" if is_percentage(code) else code
        if code or _value(plot, "grouping") == "percentStacked":  # That axis counts shares, not values.
            values = self._column(source, code)
        else:
            values = self._on_axis(source, self._axis(plot, 1))
        notes = _typed_labels(series)
        return {
            index: _qualified(value, shares.get(index, ""), notes.get(index, ""))
            for index, value in values.items()
        }

    def _on_axis(self, source: Element | None, axis: Element | None) -> Column:
        """An axis rounds its ticks, so its format says only what kind of number a point is."""
        own, code = self._column(source), _own_format(axis)
        if is_date(code):
            dates = self._column(source, code)
            is_as_exact = len(set(dates.values())) == len(set(own.values()))
            return dates if is_as_exact else self._column(source, fallback="yyyy-mm-dd")
        if is_percentage(code):
            percentages = self._column(source, fallback="0.##########%")
            return {index: text.replace(".%", "%") for index, text in percentages.items()}
        return own

    def _column(self, source: Element | None, code: str = "", fallback: str = "") -> Column:
        """In the format `code`, or else in the points' own."""
        if source is None or not any(name_of(child).startswith("num") for child in source):
            return _points(source)
        common = source.findtext(".//{*}formatCode") or ""
        own = {int(point.get("idx", 0)): point.get("formatCode") for point in source.iterfind(".//{*}pt")}
        column = {}
        for index, value in _points(source).items():
            codes = (each for each in (code, own[index] or common) if not is_general(each))
            column[index] = shown(value, next(codes, fallback), date1904=self._date1904)
        return column


class _ExtendedChart:
    """Waterfall, funnel, treemap, sunburst, histogram, box and map charts."""

    def __init__(self, root: Element) -> None:
        self._root = root
        self._data = {data.get("id"): data for data in root.iterfind("{*}chartData/{*}data")}

    def category_title(self) -> str:
        return self._title("catScaling")

    def series(self) -> Iterator[_Series]:
        for series in self._root.iterfind(".//{*}plotAreaRegion/{*}series"):
            data = self._data.get(_value(series, "dataId"))
            if data is None or is_on(series.get("hidden")):
                continue
            name = _qualified(_text(series.find("{*}tx")), self._title("valScaling"))
            categories = [self._column(level) for level in data.iterfind("*[@type='cat']/{*}lvl")][::-1]
            code = _own_format(series.find("{*}dataLabels"))
            for dimension in data:
                if dimension.get("type") not in ("cat", "entityId"):
                    for level in dimension.iterfind("{*}lvl"):
                        yield _Series(name, self._column(level, code), categories)

    def _title(self, scaling: str) -> str:
        return _title(self._root.find(f".//{{*}}axis/{{*}}{scaling}/.."))

    def _column(self, level: Element, code: str = "") -> Column:
        code = code or level.get("formatCode", "")
        if name_of(next(level.iterancestors())) == "strDim" and is_general(code):
            return _points(level)
        return {index: shown(value, code) for index, value in _points(level).items()}


def _points(source: Element | None) -> Column:
    points = () if source is None else source.iterfind(".//{*}pt")
    texts = {int(point.get("idx", 0)): "".join(point.itertext()).strip() for point in points}
    return {index: text for index, text in texts.items() if text not in _NO_VALUE}


def _shares(values: Column, code: str) -> Column:
    """Of a pie, which works them out as it is drawn."""
    sizes = {}
    for index, value in values.items():
        with suppress(ValueError):
            sizes[index] = abs(float(value))
    total = sum(sizes.values())
    return {index: shown(str(size / total), code) for index, size in sizes.items() if total}


def _typed_labels(series: Element) -> Column:
    """The words beside single points. A field among them stands for what the table has anyway."""
    labels = _points(series.find(".//{*}datalabelsRange"))
    for label in series.iterfind("{*}dLbls/{*}dLbl"):
        typed = "".join(text.text or "" for text in label.iterfind("{*}tx//{*}r/{*}t"))
        if any(map(str.isalnum, typed)):
            labels[int(_value(label, "idx") or 0)] = typed.strip(" ,;")
    return labels


def _qualified(name: str, *details: str) -> str:
    """ "Rain (mm)", of those that are not empty."""
    first, *rest = list(dict.fromkeys(filter(None, (name, *details)))) or [""]
    return f"{first} ({', '.join(rest)})" if rest else first


def _text(holder: Element | None) -> str:
    """It is typed into the chart, or taken from cells."""
    if holder is None:
        return ""
    cells = " ".join(value.text or "" for value in holder.iterfind(".//{*}v"))
    return cells.strip() or line_of(holder).text


def _title(axis: Element | None) -> str:
    return "" if axis is None else _text(axis.find("{*}title"))


def _own_format(owner: Element | None) -> str:
    """Empty if an axis or a label follows its cells."""
    setting = None if owner is None else owner.find("{*}numFmt")
    code = "" if setting is None or is_on(setting.get("sourceLinked")) else setting.get("formatCode", "")
    return "" if is_general(code) else code


def _value(owner: Element, name: str) -> str | None:
    setting = owner.find(f"{{*}}{name}")
    return None if setting is None else str(setting.get("val", "1"))


def _is_set(owner: Element, name: str) -> bool:
    return is_on(_value(owner, name))
