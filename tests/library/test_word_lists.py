"""The numbers and bullets that Word shows, which its files do not hold."""

import pytest
from hypothesis import given
from hypothesis import settings as trials
from hypothesis import strategies as st
from lxml import etree

from app.library.flowing.lists import numeral
from app.library.flowing.word.numbering import Counter, read_lists
from app.library.flowing.word.styles import Styles
from tests.library.word_files import (
    cell,
    defaults,
    paragraph,
    part,
    row,
    run,
    settings,
    style,
    table,
    text_box,
)


def level(depth, pattern, kind="decimal", start=1, more="", **others):
    own = settings(start=start, numFmt=kind, lvlText=pattern, **others)
    return f'<w:lvl w:ilvl="{depth}">{own}{more}</w:lvl>'


def definition(number, *levels):
    return f'<w:abstractNum w:abstractNumId="{number}">{"".join(levels)}</w:abstractNum>'


def instance(list_id, number, override="", depth=0):
    override = override and f'<w:lvlOverride w:ilvl="{depth}">{override}</w:lvlOverride>'
    return f'<w:num w:numId="{list_id}">{settings(abstractNumId=number)}{override}</w:num>'


def place(**values):
    return f"<w:numPr>{settings(**values)}</w:numPr>"


def item(text, list_id=1, depth=0, end="", **properties):
    return paragraph(text, more=f"{place(ilvl=depth, numId=list_id)}<w:rPr>{end}</w:rPr>", **properties)


def one_list(*levels):
    return definition(0, *levels) + instance(1, 0)


STEPS = one_list(level(0, "%1."), level(1, "(%2)", "lowerLetter"))


def test_a_list_goes_on_after_a_break_and_its_inner_levels_start_again(word_lines):
    body = [item("a"), item("b", depth=1), item("c", depth=1), paragraph("d"), item("e"), item("f", depth=1)]
    assert word_lines(*body, numbering=STEPS) == ["1. a", "(a) b", "(b) c", "d", "2. e", "(a) f"]


def test_lists_of_one_definition_share_a_count_that_an_override_restarts_once(word_lines):
    numbering = STEPS + instance(2, 0) + instance(3, 0, settings(startOverride=7))
    body = [item("x", list_id) for list_id in (1, 2, 3, 1, 3)]
    assert word_lines(*body, numbering=numbering) == ["1. x", "2. x", "7. x", "8. x", "9. x"]


def test_an_override_may_replace_a_level(word_lines):
    numbering = STEPS + instance(2, 0, level(0, "%1)", "upperRoman"))
    assert word_lines(item("x"), item("y", 2), numbering=numbering) == ["1. x", "II) y"]


@pytest.mark.parametrize("says_so", [settings(styleLink="Quiz"), ""])
def test_a_list_style_is_followed_to_its_definition(word_lines, says_so):
    numbering = definition(0, settings(numStyleLink="Quiz")) + instance(1, 0)
    numbering += definition(5, says_so, level(0, "%1)", "lowerLetter")) + instance(2, 5)
    styles = style("Quiz", "numbering", paragraphs=place(numId=2))
    assert word_lines(item("x"), item("y"), numbering=numbering, styles=styles) == ["a) x", "b) y"]


def test_a_paragraph_takes_its_list_and_its_level_from_its_styles(word_lines):
    numbering = one_list(level(0, "%1."), level(1, "%1.%2"), level(2, "%3)", "lowerRoman", pStyle="Third"))
    styles = style("First", paragraphs=place(numId=1)) + style("Third", basedOn="First")
    styles += style("Second", basedOn="First", paragraphs=place(ilvl=1))
    body = [paragraph("x", pStyle=name) for name in ("First", "Second", "Third")]
    body += [item("y", 0, pStyle="First"), item("z", 99)]
    assert word_lines(*body, numbering=numbering, styles=styles) == ["1. x", "1.1 x", "i) x", "y", "z"]


@pytest.mark.parametrize(("restart", "expected"), [(0, "123"), (1, "121"), (2, "111")])
def test_a_level_restarts_only_after_the_level_that_it_names(word_lines, restart, expected):
    numbering = one_list(level(0, ""), level(1, ""), level(2, "%3", lvlRestart=restart))
    lines = word_lines(*(item("x", depth=depth) for depth in (2, 1, 2, 0, 2)), numbering=numbering)
    assert "".join(line[0] for line in lines[::2]) == expected


def test_legal_numbering_is_all_in_figures_and_a_skipped_level_counts(word_lines):
    numbering = one_list(
        level(0, "Article %1", "upperRoman", 4), level(1, "%1.%2", "decimalZero", isLgl=True)
    )
    assert word_lines(item("x", depth=1), item("y"), numbering=numbering) == ["4.01 x", "Article V y"]


@pytest.mark.parametrize("change", ["del", "moveFrom"])
def test_an_item_that_is_deleted_or_moved_away_takes_no_number(word_lines, change):
    gone = item(f"<w:{change}>{run('gone')}</w:{change}>", end=f"<w:{change}/>")
    moved = item(f"<w:moveTo>{run('y')}</w:moveTo>", end="<w:moveTo/>")
    joined = item("half ", end=f"<w:{change}/>") + item("and half")
    assert word_lines(item("x"), gone, moved, joined, numbering=STEPS) == ["1. x", "2. y", "3. half and half"]


def test_a_hidden_item_is_counted_and_an_empty_one_is_shown_but_not_a_section_break(word_lines):
    hidden = item(run("key", vanish=True), end="<w:vanish/>")
    section_break = paragraph(more=place(numId=1) + "<w:sectPr/>")
    assert word_lines(hidden, item(""), section_break, item("x"), numbering=STEPS) == ["2.", "3. x"]


def test_a_list_runs_through_a_table_and_past_a_text_box_that_counts_for_itself(word_lines):
    box = paragraph(text_box(item("in"), item("box")))
    grid = table(row(cell(item("b"), vMerge="restart"), "c"), row(cell(item(""), vMerge=True), "d"))
    assert word_lines(item("a"), box, grid, item("e"), numbering=STEPS) == [
        *("1. a", "1. in", "2. box", "| 2. b | c |", "| 2. b | d |", "3. e")
    ]


@pytest.mark.parametrize(
    ("sign", "font", "text", "expected"),
    [
        ("\uf0b7", "Symbol", "x", "• x"),
        ("o", "Courier New", "x", "• x"),
        ("\uf0fe", "Wingdings", "x", "☑ x"),
        ("¨", "Wingdings", "x", "☐ x"),
        ("☒", "MS Gothic", "x", "☒ x"),
        ("•", "Arial", "☐ x", "☐ x"),
        (" ", "Arial", "x", "x"),  # pandoc's second paragraph of an item
        ("\uf020", "Symbol", "x", "x"),  # and the same, once LibreOffice has saved it
    ],
)
def test_a_bullet_is_plain_unless_it_is_a_tick_box(word_lines, sign, font, text, expected):
    numbering = one_list(level(0, sign, "bullet", more=f'<w:rPr><w:rFonts w:ascii="{font}"/></w:rPr>'))
    assert word_lines(item(text), numbering=numbering) == [expected]


@pytest.mark.parametrize(("language", "expected"), [("en-GB", "Week Two: x"), ("de-DE", "Week 2: x")])
def test_numbers_are_spelt_only_in_english(word_lines, language, expected):
    styles = defaults(settings(lang=language))
    numbering = one_list(level(0, "Week %1:", "cardinalText", 2))
    assert word_lines(item("x"), numbering=numbering, styles=styles) == [expected]


def test_a_newer_format_is_preferred_to_its_fallback(word_lines):
    offered = (
        '<mc:AlternateContent><mc:Choice Requires="w14"><w:numFmt w:val="custom" w:format="α, β, γ, ..."/>'
        f"</mc:Choice><mc:Fallback>{settings(numFmt='decimal')}</mc:Fallback></mc:AlternateContent>"
    )
    numbering = one_list(f'<w:lvl w:ilvl="0">{settings(start=2, lvlText="%1.")}{offered}</w:lvl>')
    assert word_lines(item("x"), numbering=numbering) == ["β. x"]


@pytest.mark.parametrize(
    ("number", "kind", "expected"),
    [
        (28, "lowerLetter", "bb"),
        (28, "A", "AB"),
        (2, "alphaUcPeriod", "B"),
        (2, "arabicPeriod", "2"),
        (49, "lower-roman", "xlix"),
        (2, "russianUpper", "Б"),
        (15, "hebrew1", "טו"),
        (21, "chineseCounting", "二十一"),
        (12, "hindiNumbers", "१२"),
        (3, "decimalEnclosedCircle", "③"),
        (30, "decimalEnclosedCircle", "30"),
        (112, "ordinal", "112th"),
        (40, "ordinalText", "Fortieth"),
        (32, "ordinalText", "Thirty-second"),
        (0, "upperRoman", "0"),
        (10**9, "lowerLetter", "1000000000"),
        (5, "unheard-of", "5"),
    ],
)
def test_a_numeral_is_written_as_its_system_has_it(number, kind, expected):
    assert numeral(number, kind) == expected


@trials(derandomize=True, max_examples=50, deadline=None)
@given(st.lists(st.integers(0, 3), max_size=30))
def test_outline_numbers_always_rise_and_are_as_long_as_they_are_deep(depths):
    levels = (level(depth, ".".join(f"%{n + 1}" for n in range(depth + 1))) for depth in range(4))
    styles = Styles(None)
    counter = Counter(read_lists(etree.fromstring(part("w:numbering", one_list(*levels))), styles))
    places = (etree.fromstring(part("w:numPr", settings(ilvl=depth, numId=1))) for depth in depths)
    numbers = [tuple(map(int, counter.next_label(styles.paragraph(None), p).split("."))) for p in places]
    assert numbers == sorted(set(numbers))
    assert [len(number) - 1 for number in numbers] == depths
