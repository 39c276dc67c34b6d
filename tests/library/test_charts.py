"""The charts and SmartArt of Word and PowerPoint."""

import pytest
from lxml import etree

from app.library.flowing.charts import read_chart
from app.library.flowing.number_formats import shown
from app.library.flowing.smartart import read_smartart

OFFICE = "http://schemas.openxmlformats.org/drawingml/2006"


def part(kind, inside):
    return etree.fromstring(f'<root xmlns="{kind}" xmlns:a="{OFFICE}/main">{inside}</root>')


def points(values):
    return "".join(f'<pt idx="{n}"><v>{v}</v></pt>' for n, v in enumerate(values) if v is not None)


def cells(role, values, code="General"):
    if isinstance(values[0], str):
        return f"<{role}><strRef><strCache>{points(values)}</strCache></strRef></{role}>"
    cache = f"<numCache><formatCode>{code}</formatCode>{points(values)}</numCache>"
    return f"<{role}><numRef>{cache}</numRef></{role}>"


def series(name, *inside):
    return f"<ser>{cells('tx', [name])}{''.join(inside)}</ser>"


def plot(kind, *inside, axes=(1, 2)):
    return f"<{kind}>" + "".join([*inside, *(f'<axId val="{n}"/>' for n in axes)]) + f"</{kind}>"


def paragraph(text):
    return f"<a:p><a:r><a:t>{text}</a:t></a:r></a:p>"


def title(text):
    return f"<title><tx><rich>{paragraph(text)}</rich></tx></title>"


def own_format(code):
    return f'<numFmt formatCode="{code}" sourceLinked="0"/>'


def axis(number, inside):
    return f'<valAx><axId val="{number}"/>{inside}</valAx>'


def lines(*area, above="", settings=""):
    root = part(f"{OFFICE}/chart", f"{settings}<chart>{above}<plotArea>{''.join(area)}</plotArea></chart>")
    return [piece.text for piece in read_chart(root)]


MONTHS = cells("cat", ["May", "June", "July"])


@pytest.mark.parametrize("kind", ["bar3DChart", "pie3DChart", "ofPieChart", "stockChart", "surfaceChart"])
def test_a_chart_of_any_kind_is_its_table_with_its_gaps(kind):
    assert lines(plot(kind, series("Tons", MONTHS, cells("val", [4.4000000000000004, "#N/A", None])))) == [
        *("| | Tons |", "| May | 4.4 |", "| June | |", "| July | |")
    ]


def test_combined_plots_share_a_table_that_has_the_titles_of_their_axes():
    area = [
        plot("barChart", series("Rain", MONTHS, cells("val", [61, None, 73]))),
        plot("lineChart", series("Heat", cells("val", [11, 14, 17])), axes=(3, 4)),
        *(axis(n, title(text)) for n, text in [(1, "Month"), (2, "mm"), (4, "°C")]),
    ]
    square = title('Rain on 1 m</a:t></a:r><a:r><a:rPr baseline="30000"/><a:t>2')
    assert lines(*area, above=square) == [
        *("Rain on 1 m²", "| Month | Rain (mm) | Heat (°C) |"),
        *("| May | 61 | 11 |", "| June | | 14 |", "| July | 73 | 17 |"),
    ]


def test_each_point_of_a_scatter_chart_keeps_its_own_x_and_its_label():
    label = f'<dLbls><dLbl><idx val="1"/><tx><rich>{paragraph("snapped")}</rich></tx></dLbl></dLbls>'
    steel = series("Steel", cells("xVal", [1, 2, 2]), cells("yVal", [10, 20, 21]))
    brass = series("Brass", label, cells("xVal", [2, 3]), cells("yVal", [25, 35]))
    assert lines(plot("scatterChart", steel, brass)) == [
        *("| | Steel | Brass |", "| 1 | 10 | |", "| 2 | 20 | 25 |", "| 2 | 21 | |", "| 3 | | 35 (snapped) |")
    ]


def test_a_bubble_has_its_size():
    towns = series("Towns", cells("xVal", [1]), cells("yVal", [2]), cells("bubbleSize", [30]))
    assert lines(plot("bubbleChart", towns)) == ["| | Towns | Towns (size) |", "| 1 | 2 | 30 |"]


def test_each_row_has_every_level_of_its_category():
    levels = f"<lvl>{points(['Q3', 'Q4', 'Q1'])}</lvl><lvl>{points(['2019', None, '2020'])}</lvl>"
    categories = f"<cat><multiLvlStrRef><multiLvlStrCache>{levels}</multiLvlStrCache></multiLvlStrRef></cat>"
    assert lines(plot("barChart", series("Eels", categories, cells("val", [1, 2, 3])))) == [
        *("| | | Eels |", "| 2019 | Q3 | 1 |", "| 2019 | Q4 | 2 |", "| 2020 | Q1 | 3 |")
    ]


@pytest.mark.parametrize(
    ("own", "on_axis", "settings", "dates"),
    [
        ("d mmm yyyy", "General", "", ["1 Mar 2019", "1 Apr 2019"]),
        ("d mmm yyyy", "General", '<date1904 val="1"/>', ["2 Mar 2023", "2 Apr 2023"]),
        ("General", "mmm yyyy", "", ["Mar 2019", "Apr 2019"]),
        ("General", "yyyy", "", ["2019-03-01", "2019-04-01"]),
    ],
)
def test_dates_are_dates_and_stay_apart(own, on_axis, settings, dates):
    depth = series("Depth", cells("cat", [43525, 43556], own), cells("val", [1, 1]))
    rows = lines(plot("lineChart", depth), axis(1, own_format(on_axis)), settings=settings)
    assert rows[1:] == [f"| {date} | 1 |" for date in dates]


@pytest.mark.parametrize(
    ("own", "setting", "on_axis", "value"),
    [
        ("0.0%", "", "General", "25.6%"),
        ("General", "", "0%", "25.6%"),
        ("General", "", "0", "0.256"),
        ("General", f"<dLbls>{own_format('0.00')}</dLbls>", "0%", "0.26"),
        ("General", '<grouping val="percentStacked"/>', "0%", "0.256"),
    ],
)
def test_a_value_is_as_its_label_or_its_cell_shows_it_and_no_axis_rounds_it(own, setting, on_axis, value):
    bars = plot("barChart", setting, series("Share", cells("val", [0.256], own)))
    assert lines(bars, axis(2, own_format(on_axis)))[1] == f"| 1 | {value} |"


def test_a_pie_that_shows_percentages_has_them():
    slices = series("Tons", '<dLbls><showPercent val="1"/></dLbls>', MONTHS, cells("val", [10, 10, 20]))
    assert lines(plot("pieChart", slices, axes=()))[2:] == ["| June | 10 (25%) |", "| July | 20 (50%) |"]


def test_a_chart_that_keeps_no_values_leaves_its_title_and_a_mark():
    empty = plot("barChart", "<ser><val><numRef><f>[1]Sheet1!A1:A3</f></numRef></val></ser>")
    assert lines(empty, above=title("Catch")) == ["Catch", "[not read: a chart]"]


def test_a_sunburst_is_its_table():
    def level(*values, code=""):
        return f"<lvl {code}>" + "".join(f'<pt idx="{n}">{v}</pt>' for n, v in enumerate(values)) + "</lvl>"

    sizes = level(4.5, 7, code='formatCode="Standard"')
    root = part(
        "http://schemas.microsoft.com/office/drawing/2014/chartex",
        f"""<chartData><data id="0"><strDim type="cat">{level("Cod", "007")}{level("Fish", "Boats")}</strDim>
        <numDim type="size">{sizes}</numDim></data></chartData>
        <chart><title><tx><txData><v>Harbour</v></txData></tx><txPr>{paragraph("Harbour")}</txPr></title>
        <plotArea><plotAreaRegion><series><tx><txData><v>Tons</v></txData></tx><dataId val="0"/></series>
        <series hidden="1"><dataId val="0"/></series></plotAreaRegion></plotArea></chart>""",
    )
    assert [piece.text for piece in read_chart(root)] == [
        *("Harbour", "| | | Tons |", "| Fish | Cod | 4.5 |", "| Boats | 007 | 7 |")
    ]


@pytest.mark.parametrize(
    ("value", "code", "text"),
    [
        ("43525", "DD.MM.YYYY", "01.03.2019"),
        ("43525", r"[$-409]mmm\-yy;@", "Mar-19"),
        ("0.5", "h:mm AM/PM", "12:00 PM"),
        ("1234.5", r"#,##0.00\ [$€-407]", "1,234.50 €"),
        ("3", 'General" kg"', "3 kg"),
        ("4.3", "G/標準", "4.3"),
        ("3", ";;;", "3"),
        ("-1", "yyyy", "-1"),
        ("1e20", "yyyy", "1e+20"),
        ("NaN", "0", ""),
    ],
)
def test_a_number_follows_its_format_and_is_never_lost_to_it(value, code, text):
    assert shown(value, code) == text


def test_smartart_is_read_in_its_order_and_hierarchy():
    texts = {"d": "Owl", "c": "Fish", "b": "Birds", "e": "Barn owl", "a": "Animals", "f": "Stray"}
    nodes = "".join(f'<pt modelId="{key}"><t>{paragraph(text)}</t></pt>' for key, text in texts.items())
    links = "".join(
        f'<cxn srcId="{above}" destId="{below}" srcOrd="{order}" sibTransId="after-{below}"/>'
        for above, below, order in ["0a0", "ac1", "ab0", "bd0", "de0", "ea0"]
    )
    root = part(
        f"{OFFICE}/diagram",
        f"""<ptLst><pt modelId="0" type="doc"/>{nodes}
        <pt modelId="after-b" type="sibTrans"><t>{paragraph("eat")}</t></pt></ptLst>
        <cxnLst>{links}<cxn type="presOf" srcId="0" destId="e"/></cxnLst>""",
    )
    assert [piece.text for piece in read_smartart(root)] == [
        *("Animals", "• Birds", "  • Owl", "    • Barn owl", "• eat", "• Fish", "Stray")
    ]
