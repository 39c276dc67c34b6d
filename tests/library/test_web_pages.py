"""Web pages, in the forms in which browsers, editors and sites write them."""

import pytest

from app.library.flowing.manuscript import Paragraph, SectionStart
from app.library.flowing.web_page import read_web_page
from tests import books

PROSE = " ".join(books.page_text(1).split())
MATHML = "<math><msup><mi>x</mi><mn>2</mn></msup></math>"


def pieces(markup):
    return read_web_page(markup, lambda _: None).pieces


def lines(markup):
    return [piece.text for piece in pieces(markup) if isinstance(piece, Paragraph)]


def links(*names, site=""):
    return "<ul>" + "".join(f'<li><a href="{site}/{name}">{name}</a>' for name in names) + "</ul>"


MENU = links("News", "Shop", "Contact")
FAR_MENU = links("News", "Shop", "Contact", site="https://www.example.org")
ARTICLE = f"<h1>Tides</h1><p>{PROSE}</p><h2>Neaps</h2><p>They are low.</p>"
COMMENTS = (
    f'<div id="comments"><h2>9 replies</h2>{f"<div><p>{PROSE}</p><a href=/r>Reply</a></div>" * 9}</div>'
)


@pytest.mark.parametrize(
    "page",
    [
        f"<header><h1>Sea Weekly</h1>{MENU}</header><article>{ARTICLE}</article><footer>© 2020</footer>",
        f"<nav>{MENU}</nav><p>Sign in</p><main>{ARTICLE}</main><aside><h2>Most read</h2>{MENU}</aside>",
        f'<div id="topNav">{FAR_MENU}</div><div>{ARTICLE}</div><div class="site-footer">{FAR_MENU}</div>',
        f'<div class="has-sidebar"><div>{ARTICLE}</div><div class="sidebar"><h2>Tags</h2>{MENU}</div></div>',
        f'<nav>{MENU}</nav><article>{ARTICLE}<div class="share-bar">Share: {MENU}</div>{COMMENTS}</article>',
        f"<table><tr><td>{MENU * 4}</td><td>{ARTICLE}</td></tr></table>",
        f'<div class="cookie-banner">We bake them. <button>Fine</button></div>{ARTICLE}',
        f"<!-- saved from url=(0020)https://example.org/ --><div>{FAR_MENU * 4}</div><div>{ARTICLE}</div>",
        f"<article>{ARTICLE}</article><aside><h2>Most read</h2>{links('News', 'Shop', site='#')}</aside>",
    ],
    ids=[
        "landmarks",
        "main",
        "saved whole",
        "named wrapper",
        "comments",
        "table",
        "consent",
        "noted",
        "scripted",
    ],
)
def test_a_sites_furniture_is_left_out(page):
    assert lines(page) == ["Tides", PROSE, "Neaps", "They are low."]


@pytest.mark.parametrize("holder", ["main", "article"])
def test_a_short_lesson_is_not_outweighed_by_its_sites_small_print(holder):
    lesson = "<h1>Tides</h1><p>The sea goes out twice a day.</p>"
    page = f"<nav>{MENU}</nav><{holder}>{lesson}</{holder}><footer><p>{PROSE[:300]}</p>{MENU}</footer>"
    assert lines(page) == ["Tides", "The sea goes out twice a day."]


def test_a_handouts_links_within_itself_do_not_make_it_a_site():
    contents = '<aside><a href="#é">Ebb</a> <a href="#%C3%A9">Flow</a> <a href="#top">Top</a></aside>'
    assert lines(f'{contents}<main><p id="é">{PROSE}</p></main>') == ["Ebb Flow Top", PROSE]


def test_a_handout_loses_nothing_whatever_its_parts_are_called():
    page = f"""<header><h1>Tides</h1><p>Name:</p></header><main><p>{PROSE}</p></main>
        <aside><h2>Read on</h2>{links("Moon", "Sun", "Wind", site="https://example.org")}</aside>
        <div class="sidebar">Ebb: going out</div><div class="comments">Well done</div>
        <div class="menu">{links("one.pdf", "two.pdf")}</div><footer>Due on Friday</footer>"""
    assert lines(page) == [
        *("Tides", "Name:", PROSE, "Read on", "• Moon", "• Sun", "• Wind", "Ebb: going out", "Well done"),
        *("• one.pdf", "• two.pdf", "Due on Friday"),
    ]


@pytest.mark.parametrize(
    ("part", "wanted"),
    [
        ('<section id="related-rates"><h2>Related rates</h2><p>See <a href=/a>it</a></section>', "See it"),
        ("<div><h2>Exercises</h2><ol><li>Why?</ol></div>", "1. Why?"),
        (f'<div class="related-work"><p>{PROSE} See <a href=/a>it</a></div>', f"{PROSE} See it"),
        ('<p class="comment">Check your units here.</p>', "Check your units here."),
        ("<aside>Mind the mud.</aside>", "Mind the mud."),
        ('<pre><span class="comment"># ebb</span></pre>', "# ebb"),
        ("<table><tr><td><a href=/a>Ayr</a><td><a href=/b>Bute</a></table>", "| Ayr | Bute |"),
        (f"<div><h2>Read on</h2>{links('Moon', 'Sun', 'Wind', site='https://example.org')}</div>", "• Wind"),
    ],
)
def test_a_lesson_on_a_site_keeps_what_only_looks_like_furniture(part, wanted):
    assert lines(f"<nav>{MENU}</nav><article>{ARTICLE}{part}</article>")[-1] == wanted


def test_a_lesson_on_a_site_keeps_the_short_parts_beside_its_prose():
    page = f'<nav>{MENU}</nav><div class="text">{ARTICLE}</div><div class="tasks"><ol><li>Why?</ol></div>'
    assert lines(page)[-1] == "1. Why?"


@pytest.mark.parametrize(
    "heading",
    [
        '<h2>Uses<a class="headerlink" href="#uses">¶</a></h2>',
        '<h2><a href="https://example.org/weir#uses">#</a> Uses</h2>',
        '<h2><a href="#uses">§</a>Uses</h2>',
        '<h2>Uses <span>[<a href="/w?action=edit">Bearbeiten</a>]</span></h2>',
        '<h2>Uses <a href="/edit/4">[編集]</a></h2>',
        '<div><h2>Uses</h2><span class="mw-editsection">[<a href="/w">modifier</a> | code]</span></div>',
        '<h2 id="uses">Uses<a href="#uses">Enlace permanente</a></h2>',
        '<h2>Uses</h2><a class="sl-anchor-link" href="#uses">Section titled Uses</a>',
        '<h2 id="uses"><a class="header-link" href="#uses">Uses</a></h2>',
        "<h2><button>Uses</button></h2>",
        '<h2>Uses<span class="headerlink">¶</span></h2>',
        "<h2><b>Uses [edit | edit source]</b></h2>",
    ],
)
def test_a_heading_is_its_own_words_alone(heading):
    found = pieces(f"<p>A weir.</p>{heading}")[1:]
    assert (found[0], [each.text for each in found[1:]]) == (SectionStart("Uses", 2), ["Uses"])


@pytest.mark.parametrize(
    ("heading", "title"),
    [
        ('Part one: <a href="#uses">Uses</a>', "Part one: Uses"),
        ('<a href="#uses">1.2</a> Uses', "1.2 Uses"),
        ('Uses of <a href="/w?title=Eels&action=edit&redlink=1">eels</a>', "Uses of eels"),
        ('Weirs (<a href="/dams">dams</a>)', "Weirs (dams)"),
    ],
)
def test_a_link_that_is_part_of_a_heading_stays(heading, title):
    assert lines(f'<h2 id="uses">{heading}</h2>') == [title]


@pytest.mark.parametrize(
    ("formula", "written"),
    [
        ('<script type="math/tex">x^2</script>', "$x^2$"),
        ('<span class="MathJax_Preview">x2</span><script type="math/tex">x^2</script>', "$x^2$"),
        (f'<script type="math/mml">{MATHML}</script>', "x²"),
        (
            '<span class="MathJax" id="m1-Frame">x2</span><script id="m1" type="math/tex">x^2</script>',
            "$x^2$",
        ),
        (
            f'<span class="MathJax" id="m1-Frame"><nobr>x2</nobr>{MATHML}</span>'
            '<script id="m1" type="math/tex">x^2</script>',
            "x²",
        ),
        (f"<mjx-container><mjx-math/><mjx-assistive-mml>{MATHML}</mjx-assistive-mml></mjx-container>", "x²"),
        ('<mjx-container><mjx-math data-latex="x^2"></mjx-math></mjx-container>', "$x^2$"),
        ("<mjx-container><svg></svg></mjx-container>", "[not read: a formula]"),
        (f'<span class="katex"><span>{MATHML}</span><span aria-hidden="true">x2</span></span>', "x²"),
        ('<span class="katex"><span aria-hidden="true">x2</span></span>', "[not read: a formula]"),
        (
            f'<span class="mwe-math-element"><span hidden>{MATHML}</span><img alt="x^2"></span>',
            "x²",
        ),
        ("<math><mi>σ<!-- σ --></mi></math>", "σ"),
        ('<img class="latex" src="a.png" alt="x^2">', "$x^2$"),
        (r'\(x^2\)<script src="mathjax.js"></script>', "$x^2$"),
    ],
)
def test_a_formula_is_read_once_however_it_is_drawn(formula, written):
    assert lines(f"<p>So {formula} grows.</p>") == [f"So {written} grows."]


@pytest.mark.parametrize(
    "fold",
    [
        "<details><summary>Why?</summary>The moon.</details>",
        '<button aria-controls="a">Why?</button><div id="a" hidden>The moon.</div>',
        '<button>Why?</button><div style="display:none">The moon.</div>',
        '<h3><button>Why?</button></h3><div hidden="until-found">The moon.</div>',
        '<a data-toggle="collapse" href="#a">Why?</a><div><p id="a" hidden>The moon.</p></div>',
        """<p><a href="#" onclick="show('a')">Why?</a></p><p id="a" hidden>The moon.</p>""",
        '<style>.accordion-body {display:none}</style><p>Why?</p><div class="accordion-body">The moon.</div>',
        """<p class="q">Why?</p><p hidden>The moon.</p><script>$("main .q").click(open)</script>""",
        "<style>p + p {opacity:0; transition: opacity 1s}</style><p>Why?</p><p>The moon.</p>",
    ],
)
def test_what_a_click_unfolds_is_read(fold):
    assert lines(fold) == ["Why?", "The moon."]


def test_each_tab_is_read_under_its_own_name():
    page = """<div role="tablist"><button role="tab" aria-controls="a">Ebb</button>
        <button role="tab" aria-controls="b">Flow</button></div>
        <div role="tabpanel" id="a">Out.</div><div role="tabpanel" id="b" hidden>In.</div>"""
    assert lines(page) == ["Ebb", "Out.", "Flow", "In."]


@pytest.mark.parametrize(
    "hidden",
    [
        '<p style="display:none">Answer: the moon.</p><script>run()</script>',
        '<a href="#a"></a><p id="a" hidden>Answer: the moon.</p>',
        '<button data-target="#a">Join</button><div id="a" class="modal" hidden>Sign up.</div>',
        '<a class="mw-jump-link" href="#search">Jump to search</a>',
        "<dialog>Sign up.</dialog>",
        "<div><button>Print</button></div>",
    ],
)
def test_what_nothing_unfolds_stays_hidden(hidden):
    assert lines(f"<p>Why are there tides?</p>{hidden}") == ["Why are there tides?"]


def test_a_page_that_scripts_would_fill_is_read_from_what_it_shows_without_them():
    plea = "<noscript>Switch scripts on.</noscript>"
    assert lines(f"{plea}<div id=app></div><noscript><p>{PROSE}</p></noscript>") == [PROSE]


@pytest.mark.parametrize(
    ("typed", "written"),
    [
        ("<sup>14</sup>C decays slowly.", "¹⁴C decays slowly."),
        ("<sup>131</sup>I is a tracer.", "¹³¹I is a tracer."),
        ("<sup>2</sup>I am told so.", "[2] I am told so."),
        ("<sup>14</sup>Cato says so.", "[14] Cato says so."),
    ],
)
def test_a_raised_number_that_starts_a_line_is_a_notes_unless_it_is_an_isotopes(typed, written):
    assert lines(typed) == [written]


def test_buttons_that_are_choices_are_read():
    assert lines("<div><button>Moon</button><button>Sun</button></div>") == ["Moon Sun"]


@pytest.mark.parametrize(
    "style",
    [
        "<style>body {display:none !important}</style>",
        "<style>html {visibility:hidden; opacity:0}</style>",
        "<style>[v-cloak] {display:none}</style>",
        "<style>.slide {display:none}</style>",
        '<style media="print">.slide {display:none}</style>',
    ],
)
def test_a_page_that_a_script_shows_is_read_but_for_what_it_hides(style):
    slides = '<p class="slide">Ebb is out.<span hidden>Key</span></p><p class="slide">Flow is in.</p>'
    assert lines(f"{style}<div v-cloak>{slides}</div><script>show()</script>") == [
        "Ebb is out.",
        "Flow is in.",
    ]


@pytest.mark.parametrize(
    ("sheet", "body", "wanted"),
    [
        (
            "ol {list-style:none} .go {counter-reset:n 2}"
            ' li {counter-increment:n} li:before {content:counter(n,lower-latin) ". "}',
            '<ol class="go"><li><p>Ebb</ol><p>Then<ol><li>Flow</ol><ol class="go"><li>Slack</ol>',
            ["c. Ebb", "Then", "d. Flow", "c. Slack"],
        ),
        (
            "ol {counter-reset:n} li {list-style:none}"
            ' li::before {counter-increment:n; content:counters(n, ".")}',
            "<ol><li>Tides<ol><li>Ebb<li hidden>Key<li>Flow</ol><li>Winds</ol>",
            ["1 Tides", "1.1 Ebb", "1.2 Flow", "2 Winds"],
        ),
        (
            'li::marker {content:"(" counter(list-item, upper-roman) ")"}',
            '<ol start="4"><li>Ebb<li value="9">Flow</ol>',
            ["(IV) Ebb", "(IX) Flow"],
        ),
        (
            'h2 {counter-increment:part} h2:before {content:"Part " counter(part) ":"}'
            ' p:after {content:"\\f101"}',
            "<h2>Ebb</h2><p>Out</p><h2>Flow</h2>",
            ["Part 1: Ebb", "Out", "Part 2: Flow"],
        ),
        ('ul {list-style:none} li:before {content:"\\25cf"}', "<ul><li>Ebb</ul>", ["• Ebb"]),
        ("ul {list-style:upper-alpha outside none}", "<ul><li>Ebb</ul>", ["A. Ebb"]),
        ("li {list-style-type:'Step A: '}", "<ul><li>Ebb</ul>", ["Step A: Ebb"]),
        (
            'ol {list-style:"→ " inside} .b {list-style:"☐"}',
            "<ol><li>Ebb<li class=b>Flow",
            ["• Ebb", "☐ Flow"],
        ),
        ("@layer base {@supports (color:red) {ol {list-style:UPPER-ROMAN}}}", "<ol><li>Ebb", ["I. Ebb"]),
        (
            "i {display:none} @media screen and (min-width:48em) {i {display:inline} b {display:none}}"
            " @media (max-width:600px), (width >= 2000px) {i {display:none}}",
            "<i>Wide</i><b>Narrow</b>",
            ["Wide"],
        ),
        ("b {display:block} i {min-width:2em}", "<b>Ebb</b><i>1.</i>Out", ["Ebb", "1. Out"]),
    ],
)
def test_a_style_sheet_numbers_and_parts_the_text_as_in_a_browser(sheet, body, wanted):
    assert lines(f"<style>{sheet}</style>{body}") == wanted


@pytest.mark.parametrize(
    "items",
    [
        '<li><input type="checkbox" checked> Sweep<li><label><input type="checkbox">Stack</label>',
        '<li role="checkbox" aria-checked="true"><p>Sweep<li role="checkbox" aria-checked="false"><p>Stack',
        '<li data-list="checked">Sweep<li data-list="unchecked">Stack',
        '<li data-checked="true"><input type="checkbox" checked><p>Sweep<li data-checked="false">Stack',
        '<li><div class="checkbox-on"></div> Sweep<li><div class="checkbox-off"></div> Stack',
    ],
)
def test_a_ticked_list_keeps_its_ticks(items):
    assert lines(f"<ul>{items}</ul>") == ["☒ Sweep", "☐ Stack"]


@pytest.mark.parametrize(
    ("body", "wanted"),
    [
        (
            "<table><tr><th>Job<th>Done<tr><td>Sweep<td><input type=checkbox checked>",
            ["| Job | Done |", "| Sweep | ☒ |"],
        ),
        ("<p><input type=checkbox></p><ul><li><input type=checkbox><li>Ebb</ul>", ["☐", "☐", "• Ebb"]),
        ("<ol><li><ol type=a> <li>Ebb<li>Flow</ol><li>Slack</ol>", ["1. a. Ebb", "b. Flow", "2. Slack"]),
        ("<ol><li><table><tr><td>Ebb<td>Flow</table></ol>", ["1.", "| Ebb | Flow |"]),
    ],
)
def test_a_box_or_a_number_stays_with_what_it_marks(body, wanted):
    assert lines(body) == wanted


def test_a_table_that_is_made_of_roles_is_a_table():
    rows = (
        f"<div role=row><span role=cell>{a}</span><span role=cell>{b}</span></div>" for a, b in ("AB", "12")
    )
    assert lines(f"<div role=table>{''.join(rows)}</div>") == ["| A | B |", "| 1 | 2 |"]


@pytest.mark.parametrize(
    ("font", "typed", "marker"),
    [
        *[("Symbol", "·", "•"), ('"Courier New"', "o", "•"), ("Wingdings", "§", "•")],
        *[("Wingdings", "þ", "☑"), ("Wingdings", "q", "☐"), ("Calibri", "b)", "b)"), ("Calibri", "4", "4")],
    ],
)
def test_a_list_that_word_saved_has_its_markers(font, typed, marker):
    page = f"""<p style='text-indent:-.25in;mso-list:l0 level1 lfo1'><![if !supportLists]><span
        style='font-family:{font}'><span style='mso-list:Ignore'>{typed}<span
        style='font:7.0pt "Times New Roman"'>&nbsp;&nbsp; </span></span></span><![endif]>Ebb<o:p></o:p></p>"""
    assert lines(page) == [f"{marker} Ebb"]


def test_a_page_that_word_saved_has_its_equations_and_not_its_comments():
    page = """<p>Use <!--[if gte msEquation 12]><m:oMath><m:f><m:num><i><span lang=EN><m:r>2</m:r></span></i>
        </m:num><m:den><m:r>7&nbsp;</m:r></m:den></m:f></m:oMath><![endif]--><![if !msEquation]><img
        src=a.png><![endif]> of
        lime<span class=MsoCommentReference><a href="#_msocom_1">[T1]</a></span>.
        <div class=msocomtxt>Too easy</div>"""
    assert lines(page) == ["Use 2/7 of lime."]


@pytest.mark.parametrize(
    ("part", "wanted"),
    [
        ('<iframe src="https://example.org">No frames</iframe>', ["[not read: an embedded page]"]),
        ('<video src="a.mp4">Get another browser</video>', ["[not read: a video]"]),
        ('<img src="a.gif">', ["[not read: a picture]"]),
        ('<object data="a.svg">A buoy</object>', ["A buoy"]),
        ('<img src="a.gif" alt=""><img src="a.gif" width=1><iframe height=0></iframe><img src=a hidden>', []),
    ],
)
def test_what_is_not_in_the_file_leaves_a_mark(part, wanted):
    assert lines(f"<p>Ebb and flow.</p>{part}") == ["Ebb and flow.", *wanted]


def test_a_page_without_a_body_tag_is_read():
    assert lines("<title>Tides</title><section>Ebb</section><p>Flow") == ["Ebb", "Flow"]


def test_a_converters_title_is_no_chapter():
    found = pieces('<title>Tides</title><h1 class="title">Tides</h1><h1>Ebb</h1><h1>Flow</h1>')
    assert [each.title for each in found if isinstance(each, SectionStart)] == ["Ebb", "Flow"]


@pytest.mark.parametrize("late", [False, True])
@pytest.mark.parametrize(
    ("declared", "saved", "text"),
    [
        ("gb2312", "gbk", "陈玥四月采茶"),
        ("x-sjis", "cp932", "①髙橋の灯台"),
        ("ks_c_5601-1987", "cp949", "똠방각하"),
        ("iso-8859-9", "cp1254", "“Kış”"),
        ("ibm866", "cp866", "Маяк"),
        ("macintosh", "mac-roman", "café’s"),
        ("iso-8859-1", "utf-8", "Où êtes-vous, mon père ?"),
        ("utf-16", "utf-8", "Où êtes-vous, mon père ?"),
        ("unicode", "utf-16", "café"),
    ],
)
def test_a_declared_encoding_is_read_as_browsers_read_it(read, declared, saved, text, late):
    page = f"<script>{'run(); ' * 1000 * late}</script><meta charset={declared}><p>{text}"
    assert read(page.encode(saved), "a.html").pages[0].text == text


def test_a_stray_byte_costs_only_itself(read):
    page = "<meta charset=utf-8><p>Où êtes-vous, mon père ? ".encode() + b"\xc3</p>"
    assert read(page, "a.html").pages[0].text == "Où êtes-vous, mon père ? \ufffd"
