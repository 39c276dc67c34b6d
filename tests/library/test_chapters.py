"""Outlines for PDFs that have no bookmarks."""

import pytest

from tests import books
from tests.library.typesetting import Text, column, typeset, untagged

TITLES = ["Tides and Winds", "Building on Rock", "The Keepers"]
PROSE = "We walked each wall twice in the spring, and wrote down every gap that we saw in it, however small."


def chapters(heading, *, before=(), first_number=None):
    """Three chapters of three pages. `heading(n, title)` sets each one's opening."""
    pages = [
        [*(heading(n // 3 + 1, TITLES[n // 3]) if n % 3 == 0 else []), *column(books.page_text(n), y=200)]
        for n in range(9)
    ]
    pages[4].append(Text("2.1 Granite", y=420, size=14))
    pages[4] += column(books.FILLER[0], y=445)
    if first_number:
        pages = [[*page, Text(str(first_number + n), 300, 770)] for n, page in enumerate(pages)]
    return typeset(*before, *pages)


def outline(document):
    return [(h.title, h.level, h.first_page, h.last_page) for h in document.outline]


def test_chapters_that_call_themselves_so_are_found_with_their_sections(read):
    content = chapters(lambda n, title: [Text(f"Chapter {n}", size=20), Text(title, y=150, size=24)])
    assert outline(read(content)) == [
        ("Chapter 1 Tides and Winds", 1, 1, 3),
        ("Chapter 2 Building on Rock", 1, 4, 6),
        ("2.1 Granite", 2, 5, 6),
        ("Chapter 3 The Keepers", 1, 7, 9),
    ]


def test_the_largest_size_that_recurs_is_the_chapters(read):
    content = chapters(lambda _, title: [Text(title, size=22)], before=[[Text("Lights", size=40)]])
    assert outline(read(content)) == [
        ("Tides and Winds", 1, 2, 4),
        ("Building on Rock", 1, 5, 7),
        ("2.1 Granite", 2, 6, 7),
        ("The Keepers", 1, 8, 10),
    ]


def test_the_contents_page_gives_chapters_whose_titles_look_like_text(read):
    entries = [f"{title} {'.' * 30} {11 + 3 * n}" for n, title in enumerate(TITLES)]
    contents = column(["Contents", *entries, f"Not in the Book {'.' * 30} 19"])
    for first_number in (11, None):
        content = chapters(
            lambda _, title: [Text(title, y=170)], before=[contents], first_number=first_number
        )
        assert outline(read(content)) == [(title, 1, 2 + 3 * n, 4 + 3 * n) for n, title in enumerate(TITLES)]


def test_a_sentence_about_a_chapter_is_no_heading(read):
    assert outline(read(chapters(lambda n, _: [Text(f"Chapter {n} showed how the tide turns.")]))) == []


def levels(document):
    return [(h.title, h.level) for h in document.outline]


def paper(*lines):
    """One page, with a paragraph under each of the lines, which are bold and no larger than it is."""
    drawn = [Text("On the Walls of the Dale", 180, 60, 16)]
    for n, line in enumerate(lines):
        drawn += [Text(line, y=100 + 70 * n, font="Helvetica-Bold"), *column(PROSE, y=118 + 70 * n)]
    return typeset(drawn)


@pytest.mark.parametrize("numbers", ["1 2 2.1 2.2 3", "I. II. A. B. III."])
def test_numbered_bold_sections_give_an_outline(read, numbers):
    names = ["Introduction", "The survey", "Granite", "Slate", "Repairs"]
    titles = [*map(" ".join, zip(numbers.split(), names, strict=True)), "References"]
    assert levels(read(paper(*titles))) == list(zip(titles, [1, 1, 2, 2, 1, 1], strict=True))


@pytest.mark.parametrize(
    "lines",
    [
        pytest.param(["Never climb a wall.", "Shut every gate."], id="warnings"),
        pytest.param(["1. Why do walls fall down.", "2. Name two kinds of stone."], id="exercises"),
        pytest.param(["Table 1 Gaps in May", "Table 2 Gaps in June"], id="captions"),
    ],
)
def test_other_bold_lines_give_none(read, lines):
    assert levels(read(paper(*lines))) == []


@pytest.mark.parametrize(("kind", "stop"), [("[twocolumn]{article}", ""), ("{amsart}", ".")])
def test_a_paper_set_by_latex_has_its_sections_and_not_its_title(read, latex, kind, stop):
    sections = [r"\section{Aims}", r"\section{The survey}", r"\subsection{Granite}", r"\subsection{Slate}"]
    body = "".join(f"{section} {PROSE}" for section in [*sections, r"\section*{References}"])
    content = latex(rf"\title{{On Walls}} \author{{The Wardens}} \maketitle {body}", kind)
    assert levels(read(content)) == [
        *[(f"1{stop} Aims", 1), (f"2{stop} The survey", 1)],
        *[(f"2.1{stop} Granite", 2), (f"2.2{stop} Slate", 2), ("References", 1)],
    ]


def test_tags_give_headings_that_look_like_text(read, printed):
    wanted = [("Tides", 1), ("Springs", 2), ("Neaps", 2), ("Winds", 1)]
    content = printed("".join(f"<h{n} style='font: inherit'>{title}</h{n}><p>{PROSE}" for title, n in wanted))
    assert (levels(read(content)), levels(read(untagged(content)))) == (wanted, [])
