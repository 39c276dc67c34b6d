"""A Word file's words: what its styles, fields, equations and notes make of them."""

import pytest
from lxml import etree

from app.library.flowing.word.like_runs import join_like_runs
from tests.library.word_files import (
    cell,
    control,
    defaults,
    lines_of,
    paragraph,
    part,
    row,
    run,
    settings,
    style,
    table,
    text_box,
    word_file,
)

RAISED, HIDDEN = settings(vertAlign="superscript"), settings(vanish=True)
SYMBOL = '<w:rFonts w:ascii="Symbol"/>'

WHITE, DARK_PAGE = run("Key", color="FFFFFF"), '<w:background w:color="000080"/>'
BEHIND = '<w:drawing><wp:anchor behindDoc="1"/></w:drawing>'


def shading(fill):
    return f'<w:shd w:val="clear" w:fill="{fill}"/>'


def mark(kind, form=""):
    return run(f'<w:fldChar w:fldCharType="{kind}">{form}</w:fldChar>')


def code(text, **properties):
    return run(f"<w:instrText>{text}</w:instrText>", **properties)


def field(instruction, *result, form=""):
    instruction = instruction if instruction.startswith("<") else code(instruction)
    shown = mark("separate") + "".join(map(run, result)) if result else ""
    return mark("begin", form and f"<w:ffData>{form}</w:ffData>") + instruction + shown + mark("end")


def term(text, properties=""):
    return f"<m:r><w:rPr>{properties}</w:rPr><m:t>{text}</m:t></m:r>"


def fraction(above, below, properties=""):
    own = f"<m:fPr><m:ctrlPr><w:rPr>{properties}</w:rPr></m:ctrlPr></m:fPr>"
    above, below = term(above, properties), term(below, properties)
    return f"<m:f>{own}<m:num>{above}</m:num><m:den>{below}</m:den></m:f>"


@pytest.mark.parametrize(
    ("formatting", "expected"),
    [
        (RAISED, "10^m."),
        (settings(vertAlign="subscript"), "10_m."),
        (settings(position=6), "10^m."),
        (settings(position="-3pt"), "10_m."),
        (settings(position=-2, sz=14), "10_m."),
        (settings(position=1), "10m."),
        (HIDDEN, "10."),
        (settings(vanish="false", strike="0", webHidden=True), "10m."),
        (settings(strike=True), "10[struck out: m]."),
        (settings(dstrike=True), "10[struck out: m]."),
        (SYMBOL, "10μ."),
    ],
)
@pytest.mark.parametrize("source", ["run", "character", "paragraph", "table", "defaults"])
def test_formatting_means_the_same_wherever_it_is_set(word_lines, source, formatting, expected):
    off = (
        settings(vertAlign="baseline", position=0, sz=20, vanish=0, strike=0, dstrike=0)
        + '<w:rFonts w:ascii="Arial"/>'
    )
    styles = style("Base", source, runs=formatting) + style("Own", source, basedOn="Base")
    if source == "defaults":
        styles = defaults(formatting)
    own = {"run": formatting, "character": settings(rStyle="Own")}.get(source, "")
    body = paragraph(run("10", off), run("m", own), run(".", off), pStyle="Own" * (source == "paragraph"))
    if source == "table":
        body = table(row(cell(body)), tblStyle="Own")
    assert word_lines(body, styles=styles) == [expected]


@pytest.mark.parametrize(
    ("body", "parts", "is_seen"),
    [
        (paragraph(WHITE), {}, False),
        (paragraph(WHITE, more=shading("FFFFFF")), {}, False),
        (table(row(cell(paragraph(WHITE)))), {}, False),
        (paragraph(WHITE, more=shading("000080")), {}, True),
        (paragraph(run("Key", color="FFFFFF", highlight="black")), {}, True),
        (paragraph(WHITE, pStyle="Dark"), {"styles": style("Dark", paragraphs=shading("000080"))}, True),
        (table(row(cell(paragraph(WHITE)).replace("<w:tcPr>", "<w:tcPr>" + shading("000080")))), {}, True),
        (table(row(cell(paragraph(WHITE))), tblStyle="T"), {"styles": style("T", more=shading("0"))}, True),
        (paragraph(text_box(paragraph(WHITE))), {}, True),
        (paragraph(WHITE) + paragraph(run(BEHIND)), {}, True),
        (paragraph(WHITE), {"header": paragraph(run(BEHIND))}, True),
        (paragraph(WHITE), {"change": lambda xml: xml.replace("<w:body>", f"{DARK_PAGE}<w:body>")}, True),
    ],
)
def test_white_words_are_read_only_where_something_sets_them_off(word_lines, body, parts, is_seen):
    assert word_lines(paragraph("Why?"), body, **parts) == ["Why?", *["Key"] * is_seen]


def test_like_runs_are_joined_and_no_others_wherever_the_file_is_cut():
    runs = [
        run("a &amp; "),
        '<w:proofErr w:type="spellStart"/>',
        run("b"),
        run("2", RAISED),
        run("3", RAISED),
    ]
    xml = part("w:p", "".join([*runs, run("<w:t/>", RAISED), run("]]"), run("<w:t>></w:t>")])).encode()

    def letters(xml):
        return [(c, len(r[0])) for r in etree.fromstring(xml).iter("{*}r") for c in "".join(r.itertext())]

    assert b"a &amp; b" in join_like_runs(xml)
    for cut in range(len(xml)):
        assert letters(join_like_runs(xml[:cut]) + join_like_runs(xml[cut:])) == letters(xml)


def test_a_lone_top_heading_names_the_book_and_heads_its_outline_as_on_a_web_page(read):
    levels = {"Weirs": 1, "Uses[edit]": 2, "Eels": 2}.items()
    word = read(word_file(*(paragraph(title, pStyle=f"Heading{n}") for title, n in levels)), "a.docx")
    page = read("".join(f"<h{n}>{title}</h{n}>" for title, n in levels).encode(), "a.html")
    assert (word.title, [each.title for each in word.outline]) == ("Weirs", ["Weirs", "Uses", "Eels"])
    assert (page.title, page.outline) == (word.title, word.outline)


def test_two_kinds_of_style_cancel_but_a_style_and_its_base_do_not(word_lines):
    styles = style("Key", runs=HIDDEN) + style("Secret", "character", runs=HIDDEN)
    styles += style("Deeper", basedOn="Key", runs=HIDDEN) + style(
        "Shown", basedOn="Key", runs=settings(vanish=0)
    )
    body = [paragraph("a", run("b", rStyle="Secret"), pStyle="Deeper"), paragraph("c", pStyle="Shown")]
    assert word_lines(*body, styles=styles) == ["b", "c"]


def test_a_table_style_may_format_one_column(word_lines):
    last = f'<w:tblStylePr w:type="lastCol"><w:rPr>{HIDDEN}</w:rPr></w:tblStylePr>'
    grid = table(row("2 + 2", cell("4", cnfStyle="000100000000")), tblStyle="Quiz")
    assert word_lines(grid, styles=style("Quiz", "table", more=last)) == ["| 2 + 2 | |"]


def test_styles_without_a_type_or_in_a_circle_are_read(word_lines):
    styles = f'<w:style w:styleId="A">{settings(basedOn="B")}</w:style>' + style(
        "B", basedOn="A", runs=SYMBOL
    )
    assert word_lines(paragraph("a", pStyle="A"), paragraph("a", pStyle="Gone"), styles=styles) == ["α", "a"]


def test_an_exponent_and_a_struck_phrase_stay_whole_however_they_are_cut(word_lines):
    power = [run("n", RAISED, i=True), '<w:proofErr w:type="spellStart"/>', run("+1", RAISED)]
    struck = [run("for", strike=True), run("ty", strike=True, b=True)]
    assert word_lines(paragraph("x", *power, " is ", *struck)) == ["x^(n+1) is [struck out: forty]"]


def test_a_small_raised_figure_may_start_a_line(word_lines):
    assert word_lines(paragraph(run("14", position=7, sz=12), "C")) == ["¹⁴C"]


def test_small_print_and_a_shifted_phrase_are_no_exponents(word_lines):
    body = [paragraph(run("After a map", RAISED)), paragraph("See", run(" the ferry times", position=8))]
    assert word_lines(*body) == ["After a map", "See the ferry times"]


def test_only_words_that_stand_out_from_their_paragraph_are_stressed(read):
    styles = style("Loud", runs=settings(b=True)) + style("Term", "character", runs=settings(i=True))
    body = paragraph("A ", run("weir", rStyle="Term"), " holds.", pStyle="Loud")
    marks = read(word_file(body, styles=styles), "a.docx").pages[0].marks
    assert [(each.kind, each.start, each.end) for each in marks] == [("emphasis", 2, 6)]


def test_signs_are_read_in_their_fonts(word_lines):
    signs = [("Symbol", "F0B4"), ("Symbol", "00B3"), ("Wingdings", "F0E0"), ("Wingdings 2", "F052")]
    signs += [("Arial", "00BD"), ("Unknown", "F041"), ("Symbol", "none")]
    runs = [run(f'<w:sym w:font="{font}" w:char="{char}"/>') for font, char in signs]
    typed = run("üJ", '<w:rFonts w:ascii="Wingdings"/>')
    themed = run("m", '<w:rFonts w:ascii="Symbol" w:asciiTheme="minorHAnsi"/>')
    assert word_lines(paragraph(*runs, typed, themed)) == ["×≥→☑½��✓☺m"]


def test_typed_markup_stays_text_and_breaks_and_hyphens_are_kept(word_lines):
    signs = run("<w:tab/><w:t>X</w:t><w:noBreakHyphen/><w:t>ray</w:t><w:softHyphen/><w:t>s</w:t><w:br/>")
    assert word_lines(paragraph("&lt;/p>&lt;b> &amp;amp;", signs, "end")) == ["</p><b> &amp; X-rays", "end"]


def test_text_is_found_in_every_wrapper_and_ruby_gives_its_base(word_lines):
    wrapped = run("a")
    for name in ("hyperlink", "smartTag", "customXml", "ins", "dir", "bdo"):
        wrapped = f"<w:{name}>{wrapped}</w:{name}>"
    ruby = run(f"<w:ruby><w:rt>{run('やま')}</w:rt><w:rubyBase>{run('山')}</w:rubyBase></w:ruby>")
    emoji = run(
        '<mc:AlternateContent><mc:Choice Requires="later"><later:sign/></mc:Choice>'
        "<mc:Fallback><w:t>😀</w:t></mc:Fallback></mc:AlternateContent>"
    )
    deleted = f"<w:del>{run('<w:delText>no</w:delText>')}</w:del>"
    assert word_lines(control(paragraph(control(wrapped), ruby, deleted, emoji))) == ["a山😀"]


def test_a_drop_cap_joins_its_word(word_lines):
    cap = paragraph("“", run("O", position=-9), more='<w:framePr w:dropCap="margin"/>')
    framed = paragraph("Aside", more='<w:framePr w:w="900"/>')
    assert word_lines(framed, cap, paragraph("tters swim.”")) == ["Aside", "“Otters swim.”"]


def test_code_keeps_its_indents_and_empty_lines(read):
    body = [paragraph(line, pStyle="Src") for line in ("if x:", "", "    y()")]
    page = read(word_file(*body, styles=style("Src", name="Source Code")), "a.docx").pages[0]
    assert (page.text, [each.kind for each in page.marks]) == ("if x:\n\n    y()", ["listing"])


def test_a_heading_is_known_by_its_level_its_base_its_name_or_the_contents(read):
    styles = style("1", name="heading 1") + style("Unit", basedOn="1") + style("T2", name="Titre 2")
    styles += style("Deep", paragraphs=settings(outlineLvl=2)) + style("Own", name="My Topic")
    styles += style("Contents", basedOn="1", paragraphs=settings(outlineLvl=9))
    body = [paragraph(field(r'TOC \o "1-3" \t "My Topic;2"', "Unit 1"))]
    body += [paragraph(name, pStyle=name) for name in ("Contents", "Unit", "T2", "Deep", "Own", "Heading1")]
    body += [paragraph("Direct", outlineLvl=1), paragraph("Too long. " * 40, pStyle="1")]
    assert [(h.title, h.level) for h in read(word_file(*body, styles=styles), "a.docx").outline] == [
        *(("Unit", 1), ("T2", 2), ("Deep", 3), ("Own", 2), ("Heading1", 1), ("Direct", 2))
    ]


def test_a_style_with_no_level_is_a_heading_if_its_name_says_so(read):
    names = ("Title", "Chapter Title", "Table Heading", "SectionHeading", "My Heading 3", "Subtitle")
    styles = "".join(style(f"s{n}", name=name) for n, name in enumerate(names))
    body = (paragraph(name, pStyle=f"s{n}") for n, name in enumerate(names))
    outline = read(word_file(*body, styles=styles), "a.docx").outline
    assert [(h.title, h.level) for h in outline] == [(names[1], 1), (names[3], 2), (names[4], 3)]


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (f'<w:fldSimple w:instr="AUTHOR">{run("Ada")}</w:fldSimple>', "Ada"),
        (field("REF x", "Table ", "3"), "Table 3"),
        (field(code("IF ") + field("MERGEFIELD a", "unseen") + code(" = 1 yes no"), "no"), "no"),
        (field('XE "index entry"'), ""),
        (field("SEQ Table", "7") + field("SEQ Figure") + '<w:fldSimple w:instr="SEQ Table"/>', "718"),
        (field(r"SEQ n \r 3 \h") + field(r"SEQ n \* ROMAN") + field(r"SEQ n \c \* alphabetic"), "IVd"),
        (field("FORMCHECKBOX", form=f"<w:checkBox>{settings(default=0, checked=True)}</w:checkBox>"), "☒"),
        (field("FORMCHECKBOX", "", form=f"<w:checkBox>{settings(default=1, checked=0)}</w:checkBox>"), "☐"),
        (
            field(
                "FORMDROPDOWN",
                form=f"<w:ddList>{settings(result=1, listEntry='a')}{settings(listEntry='b')}</w:ddList>",
            ),
            "b",
        ),
        (field(r'SYMBOL 112 \f "Symbol" \s 10'), "π"),
        (field("MACROBUTTON NoMacro Your name"), "Your name"),
        (field(r"EQ \f(a+b,2)"), "(a+b)/2"),
        (field(r"eq 2\F(1;4)"), "2 1/4"),
        (field(code(r"EQ \r(3,x") + code("2", vertAlign="superscript") + code(")")), "³√x²"),
        (field(r"EQ \b\bc\[(\a\co2(1,2,3,4))"), "[1, 2; 3, 4]"),
        (field(r"EQ \i\su(i=1,n,f(i))"), "∑_(i=1)^n f(i)"),
        (field(r'EQ \* jc2 \* "Font:MS Mincho" \* hps10 \o\ad(\s\up 9(やま),山)'), "山"),
        (field(r"EQ \f(1"), "[not read: a field]"),
    ],
)
def test_a_field_shows_its_result_or_what_word_works_out(word_lines, content, expected):
    assert word_lines(paragraph("«", content, "»")) == [f"«{expected}»"]


def test_a_field_that_is_never_closed_hides_no_later_paragraph(word_lines):
    assert word_lines(paragraph("a", mark("begin"), code("TOC")), paragraph("b")) == ["a", "b"]


@pytest.mark.parametrize(
    ("equation", "expected"),
    [
        (term("x=") + fraction("1", "2", HIDDEN) + term("7", HIDDEN), "x="),
        (term("x=") + f"<w:del>{term('5')}</w:del><w:ins>{term('6')}</w:ins>", "x=6"),
        (fraction("1", "2", settings(strike=True)), "[struck out: 1/2]"),
        (f"<m:phant><m:phantPr><m:show m:val='0'/></m:phantPr><m:e>{term('9')}</m:e></m:phant>", ""),
        (
            f"<m:borderBox><m:borderBoxPr><m:strikeBLTR/></m:borderBoxPr><m:e>{term('9')}</m:e></m:borderBox>",
            "[struck out: 9]",
        ),
    ],
)
def test_an_equation_shows_only_what_is_seen(word_lines, equation, expected):
    assert word_lines(paragraph("«", f"<m:oMath>{equation}</m:oMath>", "»")) == [f"«{expected}»"]


def test_displayed_equations_have_a_line_each(word_lines):
    two = f"<m:oMathPara><m:oMath>{term('x=1')}</m:oMath><m:oMath>{term('2y=3')}</m:oMath></m:oMathPara>"
    assert word_lines(paragraph("So", two, "hold.")) == ["So", "x=1", "2y=3", "hold."]


def test_a_footnote_follows_its_paragraph_or_table_and_endnotes_come_last(read):
    def refer(kind, note_id, *, more=""):
        return run(f'<w:{kind}Reference w:id="{note_id}"/>', RAISED + more)

    def note(kind, note_id, *content):
        return f'<w:{kind} w:id="{note_id}">{paragraph(run(f"<w:{kind}Ref/>"), *content)}</w:{kind}>'

    starred = run('<w:footnoteReference w:customMarkFollows="1" w:id="4"/><w:t>*</w:t>', RAISED)
    body = [
        paragraph("Take 10", refer("footnote", 9), refer("endnote", 1), refer("footnote", 5, more=HIDDEN)),
        table(row(cell(paragraph("a", starred)), "b"), row("c", cell(paragraph("d", refer("footnote", 8))))),
        paragraph("Again", refer("footnote", 9)),
    ]
    footnotes = note("footnote", 9, " Or ", f"<m:oMath>{fraction('2', '7')}</m:oMath>", refer("footnote", 9))
    footnotes += note("footnote", 4, "* Roughly.") + note("footnote", 5, "The answer.")
    book = read(word_file(*body, footnotes=footnotes, endnotes=note("endnote", 1, " See on.")), "a.docx")
    assert lines_of(book) == [
        *("Take 10[1][i]", "[1] Or 2/7[1]", "| a* | b |", "| c | d[2] |", "* Roughly."),
        *("[2] [not read: a note]", "Again[1]", "[i] See on."),
    ]
