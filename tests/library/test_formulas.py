"""Exponents, subscripts, fractions and signs have one written form, whichever format they came in."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image
from pypdf.generic import NameObject, StreamObject

from app.index.lexical import LexicalIndex
from app.library import notation
from app.library.boxes import highlight
from app.library.pdf.fonts import speller_for
from app.library.text import sentences
from app.tutor.verify.figures import figures
from tests.library.typesetting import UNICODE, Text, column, edited, epub, line_of, rule, typeset

IN_HTML = {
    "It holds 10<sup>6</sup> cells, each 5 × 10<sup>−3</sup> mm wide.": (
        "It holds 10⁶ cells, each 5 × 10⁻³ mm wide."
    ),
    "Burn C<sub>6</sub>H<sub>12</sub>O<sub>6</sub>, or add SO<sub>4</sub><sup>2−</sup>.": (
        "Burn C₆H₁₂O₆, or add SO₄²⁻."
    ),
    "Then x<sup>n+1</sup> exceeds x<sub>i</sub> on the 2<sup>nd</sup> day.": (
        "Then x^(n+1) exceeds x_i on the 2nd day."
    ),
    "It is dated by <sup>14</sup>C, and covers 9 m<sup>2</sup>.": "It is dated by ¹⁴C, and covers 9 m².",
    "It opened in 1902<sup>1</sup> and soon closed.<sup>2</sup> Few came.": (
        "It opened in 1902[1] and soon closed.[2] Few came."
    ),
    "It has 83,190<sup>3</sup> people, and 1.05<sup>3</sup> times as many hens.": (
        "It has 83,190[3] people, and 1.05³ times as many hens."
    ),
    "The sum e<sup>x<sup>2</sup></sup> grows.": "The sum e^(x²) grows.",
}
IN_MATHML = {
    "<mfrac><mn>3</mn><mn>8</mn></mfrac>": "3/8",
    "<mfrac><mrow><mi>a</mi><mo>+</mo><mi>b</mi></mrow><mrow><mn>2</mn><mi>c</mi></mrow></mfrac>": (
        "(a + b)/(2c)"
    ),
    "<mn>2</mn><mfrac><mn>1</mn><mn>4</mn></mfrac>": "2 1/4",
    "<mfrac><mn>1</mn><mn>2</mn></mfrac><mi>m</mi><msup><mi>v</mi><mn>2</mn></msup>": "(1/2)mv²",
}
ONLY_IN_MARKUP = {
    "<msqrt><mi>x</mi><mo>+</mo><mn>1</mn></msqrt>": "√(x + 1)",
    "<msqrt><mi>x</mi><mi>y</mi></msqrt>": "√(xy)",
    "<mroot><mn>27</mn><mn>3</mn></mroot>": "³√27",
    "<msup><mrow><mi>a</mi><mo>+</mo><mi>b</mi></mrow><mn>2</mn></msup>": "(a + b)²",
    "<munderover><mo>∑</mo><mrow><mi>i</mi><mo>=</mo><mn>1</mn></mrow><mi>n</mi></munderover>": (
        "∑_(i = 1)^n"
    ),
    "<mover><mi>x</mi><mo>¯</mo></mover><mo>=</mo><mo>−</mo><mn>4</mn>": "x̄ = −4",
    "<mfenced><mtable><mtr><mtd>1</mtd><mtd>2</mtd></mtr><mtr><mtd>3</mtd></mtr></mtable></mfenced>": (
        "(1, 2; 3)"
    ),
    "<semantics><msub><mi>v</mi><mn>0</mn></msub><annotation>v_0</annotation></semantics>": "v₀",
    "<mmultiscripts><mi>C</mi><mprescripts/><mn>6</mn><mn>14</mn></mmultiscripts>": "₆¹⁴C",
}


@pytest.mark.parametrize("name", ["a.pdf", "a.epub", "a.html", "a.md"])
def test_scripts_are_written_alike_in_every_format(read, request, name):
    markup = "".join(f"<p>{line}</p>" for line in IN_HTML)
    content = {
        "a.epub": epub([markup]),
        "a.html": markup.encode(),
        "a.md": "\n\n".join(IN_HTML).encode(),
    }.get(name)
    document = read(content or request.getfixturevalue("printed")(markup), name)
    assert document.pages[0].text.split() == " ".join(IN_HTML.values()).split()


@pytest.mark.parametrize(("mathml", "written"), (IN_MATHML | ONLY_IN_MARKUP).items())
def test_mathml_is_written_on_one_line(read, mathml, written):
    (page,) = read(epub([f"<p>So <math>{mathml}</math> holds.</p>"]), "a.epub").pages
    (mark,) = page.marks
    assert (page.text, page.text[mark.start : mark.end]) == (f"So {written} holds.", written)


def test_fractions_that_a_browser_prints_are_read_as_their_markup_is(read, printed):
    (page,) = read(printed("".join(f"<p>So <math>{mathml}</math>.</p>" for mathml in IN_MATHML))).pages
    assert "".join(page.text.split()) == "".join(f"So{each}." for each in IN_MATHML.values()).replace(" ", "")
    assert "2 1/4" in page.text


def test_only_known_elements_of_mathml_reach_a_page(read):
    hostile = '<mi onclick="run()" href="javascript:run()">x</mi><script>run()</script><img src="x">'
    (page,) = read(f"<p>So <math>{hostile}</math></p>".encode(), "a.html").pages
    assert page.marks[0].mathml == ["mrow", ["mi", "x"], ["mrow"], ["mrow"]]


def test_a_displayed_formula_is_read_with_its_bar_its_root_and_its_limits(text_of):
    drawn = [Text("s =", 200, 200), Text("1", 232, 192), rule(222, 197, 248, 197), Text("n − 1", 222.5, 208)]
    drawn += [Text("n", 259, 187, 7), Text("∑", 254, 203, 20, UNICODE), Text("i=1", 256, 214, 7)]
    drawn += [Text("√", 272, 200, 12, UNICODE), rule(279.6, 190, 304, 190), Text("x + y", 280, 200)]
    assert text_of(*drawn).replace(" ", "") == "s=(1/(n−1))∑_(i=1)^n√(x+y)"


def test_an_underline_a_title_and_a_sum_in_a_column_are_no_fractions(text_of):
    heading = [Text("Notes", 280, 100), rule(280, 101.2, 308.5, 101.2), Text("None", 281, 113)]
    total = [Text("120", 72, 200), Text("345", 72, 213), rule(72, 216, 90.5, 216), Text("465", 72, 227)]
    title = [Text("Lights", 280, 300), rule(280, 305, 309.5, 305), Text("Part I", 282, 318)]
    assert " ".join(text_of(*heading, *total, *title).split()) == "Notes None 120 345 465 Lights Part I"


def test_a_formula_that_cannot_be_read_says_so_and_has_a_picture(read, tmp_path):
    stacked = [Text("C =", 200, 200), Text("n + 1", 221, 193), Text("k", 228, 207)]
    (page,) = read(typeset([Text("The count is"), *stacked])).pages
    (mark,) = page.marks
    assert page.text == "The count is\nC = [unreadable formula]"
    assert page.text[mark.start : mark.end] == notation.UNREADABLE_FORMULA
    ((_, y, _, height),) = highlight(page.boxes, mark.start, mark.end)
    assert y * 800 < 186 < 207 < (y + height) * 800
    with Image.open(tmp_path / "pictures" / mark.picture) as picture:
        assert picture.convert("L").getextrema()[0] < 100


def test_a_footnote_at_the_foot_settles_what_a_raised_figure_is(text_of):
    lines = [
        *line_of("They kept 40", "^1", " sheep, 10", "^2", " hens and 25", "^3", " ants."),
        *column("So it went on for years. " * 9, y=130),
    ]
    text = text_of(*lines, Text("1 Counted in spring.", y=700, size=8))
    assert text.startswith("They kept 40[1] sheep, 10² hens and 25³ ants.")
    assert text.endswith("\n[1] Counted in spring.")


def test_a_note_mark_stays_with_its_sentence():
    text = "The mill was closed in 1874.[2] Steam drove the looms after that."
    assert [text[start:end] for start, end in sentences(text)] == [
        "The mill was closed in 1874.[2]",
        text[32:],
    ]


@pytest.mark.parametrize("code", ["006D", "F06D"], ids=["as a Latin letter", "as a private code"])
def test_a_sign_of_the_symbol_font_is_named_however_the_file_names_it(read, code):
    def misname(writer):
        table = StreamObject()
        table.set_data(
            b"1 begincodespacerange <00> <FF> endcodespacerange "
            + f"1 beginbfchar <6D> <{code}> endbfchar".encode()
        )
        for font in writer.pages[0]["/Resources"]["/Font"].values():
            if font.get_object()["/BaseFont"] == "/Symbol":
                font.get_object()[NameObject("/ToUnicode")] = writer._add_object(table)

    dose = typeset([Text("Add 50"), Text("μ", 110, font="Symbol"), Text("g to it.", 116.4)])
    assert read(edited(dose, misname)).pages[0].text == "Add 50 μg to it."


def test_the_symbol_font_is_named_in_markup_too(read):
    page = b'<p>Add 50 <font face="Symbol">m</font>g, or <i style="font-family: Symbol">p</i>.</p>'
    assert read(page, "a.html").pages[0].text == "Add 50 μg, or π."


@pytest.mark.parametrize(
    ("font", "code", "sign"),
    [("CMSY10", "0", "′"), ("AB+CMEX10", "X", "∑"), ("CMEX10", "\x12", "("), ("CMMI7", "\x0f", "ϵ")],
)
def test_a_sign_that_tex_leaves_unnamed_is_known_by_its_place(font, code, sign):
    assert (speller_for(font)(code, True), speller_for(font)(code, False)) == (sign, code)


@pytest.mark.parametrize("fonts", ["", r"\pdfmapfile{}"], ids=["outline fonts", "bitmap fonts"])
def test_what_tex_draws_without_names_is_read(read, latex, fonts):
    formula = r"y = \left( \frac{a}{b} \right) + \Bigl[ x - 1 \Bigr] + \biggl\{ z \biggr\}"
    body = rf"The first field is flat: \[ {formula} \] and so is $\bigl(p\bigr)$."
    (page,) = read(latex(body, preamble=rf"\pdfgentounicode=0 \pagestyle{{empty}} {fonts}")).pages
    assert page.text.split("\n") == [
        "The first field is flat:",
        "y = (a/b) + [x − 1] + {z}",
        "and so is (p).",
    ]


@pytest.mark.parametrize(
    ("font", "drawn", "sign"),
    [
        *[("AB+Wingdings-Regular", "\uf0fc", "✓"), ("Wingdings", "û", "✗"), ("Wingdings2", "\uf052", "☑")],
        *[("Wingdings", "\uf0a7", "•"), ("FontAwesome", "\uf0fc", "•"), ("ZapfDingbats", "✔", "✔")],
    ],
)
def test_a_dingbat_is_named_as_in_an_office_file_or_is_a_bullet(font, drawn, sign):
    assert speller_for(font)(drawn, False) == sign


@pytest.mark.parametrize(
    "source",
    [
        "The box holds 2*3*4 cubes, and a*b*c in all.",
        "Then 2**10 is less than 3**7.",
        r"The pair $(a^*, b^*)$ weighs $\hat{w}_i + \hat{v}_{j}$, from $\{1, 2\}$.",
        "It costs $5 or $6.",
    ],
)
def test_markdown_keeps_arithmetic_and_tex(read, source):
    assert read(f"{source} It is *so*.".encode(), "a.md").pages[0].text == f"{source} It is so."


def test_tex_is_marked_for_the_reader_in_each_of_its_brackets(read):
    (page,) = read(b"So \\(a_1\\) and $b$:\n\n$$\nc * d * e\n$$\n\n\\[x^2\\]", "a.md").pages
    assert page.text == "So $a_1$ and $b$:\n$$c * d * e$$\n$$x^2$$"
    assert [mark.tex for mark in page.marks] == ["a_1", "b", "c * d * e", "x^2"]


@pytest.mark.parametrize(
    ("typed", "printed_as", "other"),
    [
        *((way, "10⁶", "106") for way in ("10⁶", "10^6", "10^{6}", "10^(6)", "10**6", "10<sup>6</sup>")),
        ("10^6", "10⁶", "10⁵"),
        ("10⁶", "$10^{6}$", "10⁵"),
        ("106", "106", "10⁶"),
        ("10^-3", "10⁻³", "10³"),
        *((way, "H₂O", "H₂S") for way in ("H2O", "H₂O", "H_2O", "H_{2}O")),
        ("SO4", "SO₄²⁻", "SO₂"),
        ("1011", "1011₂", "10112"),
        ("m2", "m²", "m³"),
        ("sigma", "σ", "λ"),
        ("µg", "μg", "mg"),
    ],
)
def test_search_finds_a_formula_however_it_is_typed(typed, printed_as, other):
    wanted, unwanted = LexicalIndex.build([f"Take {printed_as} now.", f"Take {other} now."]).scores(typed)
    assert wanted > unwanted


def test_an_answer_with_another_exponent_states_another_figure():
    assert figures("10^6") == figures("10⁶") != figures("10⁵") != figures("105")


@given(st.integers(-999, 999), st.integers(0, 999))
def test_a_script_never_joins_the_figure_before_it(power, index):
    assert not any(map(str.isdecimal, notation.raised(str(power)) + notation.lowered(str(index))))
