"""All that a reader of the page would read, and nothing else."""

import re

import pytest
from pypdf.annotations import FreeText
from pypdf.annotations import Text as StickyNote
from pypdf.generic import ArrayObject, DictionaryObject, FloatObject, NameObject

from app.library.pdf.ligatures import spell_ligatures
from app.library.pdf.lines import Line
from app.library.pdf.placed import Placed
from tests import books
from tests.library.typesetting import (
    HEIGHT,
    UNICODE,
    Text,
    box,
    column,
    edited,
    epub,
    notice,
    photograph,
    png,
    rule,
    typeset,
)

PROSE = " ".join(books.FILLER)
SECRET = Text("The ferry is cancelled.", y=300)


@pytest.mark.parametrize(
    "hidden",
    [
        pytest.param([SECRET._replace(grey=1)], id="white"),
        pytest.param([SECRET._replace(mode=3)], id="unpainted"),
        pytest.param([SECRET._replace(size=0.5)], id="minute"),
        pytest.param([SECRET._replace(x=700, y=100)], id="off the page"),
        pytest.param([box(60, 280, 300, 320), SECRET], id="black on black"),
        pytest.param([SECRET, box(60, 280, 300, 320, grey=1)], id="covered"),
        pytest.param([Text("DRAFT", 150, 500, 90, angle=45, grey=0.85)], id="a stamp"),
        pytest.param(
            [Text("SAMPLE", x, y, 14, angle=30, grey=0.8) for x in (80, 300) for y in (110, 300)], id="tiles"
        ),
        pytest.param(
            [Text("Do not copy", x, y, grey=0.8) for x in (80, 300) for y in (107, 300)], id="level tiles"
        ),
    ],
)
def test_what_is_not_there_to_be_read_stays_out(text_of, hidden):
    assert text_of(*column(PROSE), *hidden).split() == PROSE.split()


@pytest.mark.parametrize(
    "shown",
    [
        pytest.param([box(60, 280, 300, 320), SECRET._replace(grey=1)], id="white on black"),
        pytest.param([box(60, 280, 300, 320, grey=0.9), SECRET], id="shaded"),
        pytest.param([SECRET._replace(grey=0.7)], id="faint"),
        pytest.param([SECRET._replace(angle=30)], id="slanted"),
        pytest.param([SECRET._replace(x=550)], id="over the edge"),
        pytest.param([SECRET._replace(x=73, y=301, grey=0.6), SECRET], id="shadowed"),
        pytest.param([SECRET._replace(x=72.3), SECRET], id="overstruck"),
        pytest.param([SECRET, rule(72, 301.5, SECRET.right, 301.5)], id="underlined"),
    ],
)
def test_what_is_there_is_read_once(text_of, shown):
    assert text_of(*column(PROSE), *shown).split() == f"{PROSE} {SECRET.text}".split()


@pytest.mark.parametrize("order", [1, -1], ids=["shadow first", "shadow last"])
@pytest.mark.parametrize(("across", "down"), [(2.5, 2.5), (3.5, 3)])
def test_a_heading_that_is_shadowed_letter_by_letter_keeps_its_words(text_of, across, down, order):
    title, drawn = "A Wall of All Hills", []
    for n, letter in enumerate(title):
        own = Text(letter, Text(title[:n], size=24).right, 60, 24)
        drawn += [own._replace(x=own.x + across, y=own.y + down, grey=0.6), own][::order] * (letter != " ")
    assert text_of(*drawn, *column(PROSE)).split("\n")[0] == title


@pytest.mark.parametrize("state", ["/ON", "/OFF"])
def test_a_layer_is_read_only_if_it_is_switched_on(read, state):
    def layered(canvas):
        canvas.addLiteral("/OC /notes BDC")
        SECRET(canvas)
        canvas.addLiteral("EMC")

    def declare(writer):
        def entries(**values):
            return DictionaryObject({NameObject(f"/{key}"): value for key, value in values.items()})

        layers = ArrayObject([writer._add_object(entries(Type=NameObject("/OCG")))])
        writer.pages[0]["/Resources"][NameObject("/Properties")] = entries(notes=layers[0])
        writer.root_object[NameObject("/OCProperties")] = entries(
            OCGs=layers, D=entries(**{state[1:]: layers})
        )

    text = read(edited(typeset([*column(PROSE), layered]), declare)).pages[0].text
    assert (SECRET.text in text) == (state == "/ON")


def test_what_a_browser_prints_is_read_as_it_looks(read, printed):
    arabic = "تقع المنارة في شمال الجزيرة، وارتفاعها 25 مترا."
    hebrew = "המגדלור עומד בצפון האי."
    pages = {
        '<h2 style="letter-spacing: .3em">A HARBOUR YEAR</h2>': "A HARBOUR YEAR",
        '<h2 style="letter-spacing: .25em">Introduction</h2>': "Introduction",
        '<p>It is <span style="letter-spacing: .25em">never safe</span>, they say.</p>': (
            "It is never safe, they say."
        ),
        "<p>Mark them A B C D, or plot x y z w.</p>": "Mark them A B C D, or plot x y z w.",
        '<h1 style="text-shadow: 2px 2px #999">Little bells</h1>': "Little bells",
        "<p>The fee is <s>forty</s> <u>sixty</u> crowns.</p>": "The fee is [struck out: forty] sixty crowns.",
        '<p style="width: 16em"><del>Dogs may ride on the open deck in fair weather.</del> Not cats.</p>': (
            "[struck out: Dogs may ride on the open deck in fair weather.] Not cats."
        ),
        f"""<p dir=rtl style="font-family: 'DejaVu Sans'">{arabic}</p>""": arabic,
        f"""<p dir=rtl style="font-family: 'DejaVu Sans'">{hebrew}</p>""": hebrew,
    }
    assert [" ".join(page.text.split()) for page in read(printed(*pages)).pages] == list(pages.values())


def test_filled_fields_join_their_labels_and_a_password_stays_out(text_of):
    def form(canvas):
        canvas.acroForm.textfield(name="a", value="hake", x=140, y=HEIGHT - 106, height=20)
        canvas.acroForm.checkbox(name="b", checked=True, x=72, y=HEIGHT - 203, size=12)
        canvas.acroForm.textfield(name="c", value="sesame", x=140, y=400, height=20, fieldFlags="password")

    assert (
        text_of(Text("Main catch:"), Text("Landed by night", 92, 200), form)
        == "Main catch: hake\n☒ Landed by night"
    )


def test_notes_and_strokes_that_were_added_to_a_page_are_read(read):
    def annotate(writer):
        corners = [FloatObject(n) for n in (72, 509, SECRET.right, 509, 72, 497, SECRET.right, 497)]
        stroke = {"/Subtype": NameObject("/StrikeOut"), "/Rect": ArrayObject(corners[4:6] + corners[2:4])}
        stroke["/QuadPoints"] = ArrayObject(corners)
        writer.add_annotation(0, DictionaryObject({NameObject(key): value for key, value in stroke.items()}))
        writer.add_annotation(0, FreeText(text="It runs again.", rect=(72, 400, 300, 430)))
        writer.add_annotation(0, StickyNote(text="Ask at the quay.", rect=(72, 200, 92, 220)))

    assert read(edited(typeset([SECRET]), annotate)).pages[0].text.split("\n") == [
        "[struck out: The ferry is cancelled.]",
        "[note: It runs again.]",
        "[note: Ask at the quay.]",
    ]


@pytest.mark.parametrize(("step", "x"), [(1, 40), (5, 40), (5, 540), (1, 540)])
@pytest.mark.parametrize("drawn_apart", [False, True])
def test_line_numbers_in_a_margin_stay_out(text_of, step, x, drawn_apart):
    lines = column(books.page_text(1), characters=60)
    numbers = [Text(str(n), x, line.y, 8) for n, line in enumerate(lines, start=1) if n % step == 0]
    drawn = lines + numbers if drawn_apart else sorted(lines + numbers, key=lambda text: (text.y, text.x))
    assert text_of(*drawn).split() == books.page_text(1).split()


def test_the_numbers_of_a_list_are_no_line_numbers(text_of):
    drawn = [
        text for n, line in enumerate(column(books.FILLER), 1) for text in (Text(str(n), 40, line.y), line)
    ]
    assert [word for word in text_of(*drawn).split() if word.isdecimal()] == list("1234567")


@pytest.mark.parametrize("size", [11, 13])
def test_exercises_that_start_pages_are_no_running_heads(read, size):
    pages = [[Text(f"Exercise {n}", y=60, size=size), *column(books.page_text(n))] for n in range(7, 12)]
    document = read(typeset(*pages))
    assert [page.text.partition("\n")[0] for page in document.pages] == [
        f"Exercise {n}" for n in range(7, 12)
    ]
    assert [page.label for page in document.pages] == list("12345")


@pytest.mark.parametrize(("head", "tail"), [("AX-", "417"), ("12-", "volt"), ("B52-", "c"), ("1914-", "18")])
def test_a_code_keeps_its_hyphen_at_the_end_of_a_line(text_of, head, tail):
    assert f"{head}{tail}" in text_of(
        *column([f"If the pump drips at the shaft, fit the {head}", f"{tail} seal."])
    )


@pytest.mark.parametrize(
    ("drawn", "spelt"),
    [
        (
            "The \ue001rst \ue002oor of the o\ue003ce has \ue001ords and \ue002anges.",
            "The first floor of the office has fiords and flanges.",
        ),
        ("A di\ufffderent \ufffdeld", "A different field"),
        ("The \uf001dget", "The fidget"),
        ("Add 5 \ue123 of it", "Add 5 \ufffd of it"),
        ("\ue123 Rope", "• Rope"),
    ],
)
def test_an_unnamed_glyph_is_worked_out_from_its_words_or_leaves_a_trace(drawn, spelt):
    line = Line.of(Placed.evenly(drawn, 0, 0, 300, 11))
    spell_ligatures([line], lambda _: False)
    assert line.text == spelt


def test_ligatures_that_a_font_maps_to_nothing_are_spelt_out(read):
    def unname(writer):
        for font in writer.pages[0]["/Resources"]["/Font"].values():
            if table := font.get_object().get("/ToUnicode"):
                table = table.get_object()
                table.set_data(re.sub(rb"<FB0.>", b"<0000>", table.get_data()))

    lines = ["The ﬁrst ﬂoor of the oﬃce has a diﬀerent view of the har-", "bour and its ﬁddler."]
    (page,) = read(edited(typeset(column(lines, font=UNICODE)), unname)).pages
    assert page.text == "The first floor of the office has a different view of the harbour and its fiddler."


@pytest.mark.parametrize("name", ["a.pdf", "a.epub"])
def test_words_in_a_picture_are_read_where_there_is_ocr(read, tesseract, name):
    picture = notice("Boats must not moor here.")
    content = typeset([*column(PROSE), photograph(picture, 72, 300, 300)])
    if name == "a.epub":
        content = epub([f"<p>{PROSE}</p><img src='n.png'/>"], members={"OPS/n.png": png(picture)})
    assert "moor" not in read(content, name).pages[0].text
    (page,) = read(content, name, ocr=tesseract).pages
    assert page.text.startswith(PROSE)
    assert page.text.endswith("Boats must not moor here.")


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        (
            'a<p hidden="">b</p><p style="DISPLAY: none">c</p><!-- d --><i style="visibility:hidden">e</i>',
            "a",
        ),
        (
            '<p class="draft">a</p><p class="draft kept">b</p>'
            '<p id="c" class="kept">c</p><p class="screen">d</p>',
            "b\nd",
        ),
        ('a <span class="gone">b</span> c<span class="up">2</span>', "a [struck out: b] c²"),
        (
            "<del><p>Dogs are welcome on board. So are all the cats.</p></del>",
            "[struck out: Dogs are welcome on board.] [struck out: So are all the cats.]",
        ),
        (
            '<epub:switch><epub:case required-namespace="urn:cml">a</epub:case>'
            "<epub:default>b</epub:default></epub:switch>",
            "b",
        ),
        ('<ol type="A" start="2"><li>a</li><li value="26">b</li><li><p>c</p></li></ol>', "B. a\nZ. b\nAA. c"),
        (
            '<ol class="roman" start="4"><li>a<ol style="list-style: lower-alpha"><li>b</li></ol></li></ol>',
            "iv. a\na. b",
        ),
        (
            'In 19<a epub:type="noteref" href="#n">1</a>.<aside epub:type="footnote" class="draft">b</aside>',
            "In 19[1].\nb",
        ),
        ('<span><math><mi>x</mi></math><span aria-hidden="true">x</span></span> <input value="b"/>', "x b"),
    ],
)
def test_markup_is_read_as_it_is_styled(read, markup, text):
    sheet = """p.kept { display: block } .draft, #c { display: none } .gone { text-decoration: line-through }
        .up { vertical-align: super } .roman li { list-style-type: lower-roman }
        .roman li li { list-style-type: lower-alpha }
        @media print { .screen { display: none } } p:unheard-of, p::before { display: none }"""
    content = epub([f'<link rel="stylesheet" href="s.css"/>{markup}'], members={"OPS/s.css": sheet})
    assert read(content, "a.epub").pages[0].text == text


@pytest.mark.parametrize(
    "front",
    [
        "---\n# a remark\ntitle: Lights\n\ntags: [sea]\nsummary: |\n  Two\n  lines\n...\n",
        "---\ntitle: Lights\nsubtitle: Tides: a guide\n---\n",
        "+++\ntitle = 'Lights'\ndraft = false\n+++\n",
    ],
)
def test_front_matter_is_metadata_however_it_is_written(read, front):
    document = read(f"{front}Tides turn.".encode(), "a.md")
    assert (document.title, document.pages[0].text) == ("Lights", "Tides turn.")


def test_markdown_keeps_text_between_rules_and_its_notes_but_not_its_comments(read):
    source = "---\nBoats go out.\n\n---\nIn 1902[^a] <!-- check --> ~~two~~ five came.\n\n[^a]: By the log.\n"
    assert read(source.encode(), "a.md").pages[0].text.split("\n") == [
        *("Boats go out.", "In 1902[a] [struck out: two] five came.", "[a] By the log.")
    ]
