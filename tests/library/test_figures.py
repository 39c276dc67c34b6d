"""A figure is kept as a picture, with its caption and the words inside it."""

import pytest
from PIL import Image

from tests import books
from tests.library.specimens import CAPTION, chart
from tests.library.typesetting import Text, column, data_url, epub, photograph, png, rule, typeset

PROSE = " ".join(books.FILLER)
RED = Image.new("RGB", (300, 200), "red")


def marked(page):
    return [(page.text[mark.start : mark.end], mark.picture) for mark in page.marks if mark.picture]


@pytest.mark.parametrize("caption_y", [335, 190], ids=["under", "over"])
def test_a_drawn_figure_has_its_caption_its_words_and_its_picture(read, tmp_path, caption_y):
    head = [Text("12", y=40), Text("Harbour accounts", 400, 40), rule(72, 44, 520, 44)]
    drawn = [*head, *column(PROSE), *chart(200), Text(CAPTION, y=caption_y), *column(PROSE, y=380)]
    (page,) = read(typeset(drawn)).pages
    ((words, name),) = marked(page)
    assert words == f"{CAPTION} [in the figure: May; tons]"
    assert page.text.count("May") == 1
    with Image.open(tmp_path / "pictures" / name) as picture:
        assert [72 / 130 * side for side in picture.size] == pytest.approx([225, 122], abs=8)


def test_each_of_two_photographs_goes_with_its_own_caption(read, tmp_path):
    blue = Image.new("RGB", (300, 200), "blue")
    drawn = [photograph(RED, 72, 100, 150), Text("Fig. 1: A buoy.", y=215), photograph(blue, 72, 240, 150)]
    (page,) = read(typeset([*drawn, Text("Fig. 2: The sea.", y=355), *column(PROSE, y=400)])).pages
    colours = {}
    for words, name in marked(page):
        with Image.open(tmp_path / "pictures" / name) as picture:
            colours[words] = round(picture.getpixel((picture.width // 2, picture.height // 2))[0] / 255)
    assert colours == {"Fig. 1: A buoy.": 1, "Fig. 2: The sea.": 0}


def test_prose_between_two_figures_stays_prose(read):
    left = [photograph(RED, 72, 100, 150), Text("Figure 1. A buoy.", y=215)]
    right = [photograph(RED, 380, 100, 150), Text("Figure 2. A bell.", 380, 215)]
    between = "The buoy marks the bar. The bell is rung in fog, and it can be heard as far off as the point."
    (page,) = read(typeset([*left, *column(between, 232, 120, 26), *right, *column(PROSE, y=260)])).pages
    assert between in page.text.replace("\n", " ")
    assert [words for words, _ in marked(page)] == ["Figure 1. A buoy.", "Figure 2. A bell."]


def test_a_sentence_close_between_two_drawings_is_no_label(read):
    between = Text("The catch was poor that year.", 120, 224)
    (page,) = read(typeset([*chart(100), between, *chart(226), Text(CAPTION, y=360)])).pages
    assert page.text.split("\n")[0] == between.text


def test_a_sentence_about_a_figure_is_no_caption(read):
    (page,) = read(typeset([*chart(100), Text("Figure 2.1 shows the catch.", y=235)])).pages
    assert marked(page) == []


@pytest.mark.parametrize(
    ("name", "content"),
    [
        (
            "a.epub",
            epub(
                [f"<figure><img src='a.png' alt='Two bars'/><figcaption>{CAPTION}</figcaption></figure>"],
                members={"OPS/a.png": png(RED)},
            ),
        ),
        ("a.md", f"![Two bars]({data_url(RED)})\n\n{CAPTION}".encode()),
        ("a.html", f'<p><img src="{data_url(RED)}" alt="Two bars"><p>{CAPTION}'.encode()),
    ],
    ids=["epub", "markdown", "html"],
)
def test_a_picture_in_markup_is_kept_and_its_caption_stands_for_it(read, tmp_path, name, content):
    (page,) = read(content, name).pages
    (kept,) = (tmp_path / "pictures").iterdir()
    assert marked(page) == [("[picture: Two bars]", kept.name), (CAPTION, kept.name)]


def test_a_picture_that_is_elsewhere_leaves_its_description(read, tmp_path):
    RED.save(tmp_path / "a.png")
    (page,) = read(f"Ebb. ![Two bars](a.png) ![]({tmp_path}/a.png)".encode(), "a.md").pages
    assert (page.text, marked(page)) == ("Ebb. [picture: Two bars] [not read: a picture]", [])
