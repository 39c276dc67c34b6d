"""Build PowerPoint files."""

import io

from pptx.oxml import parse_xml

TITLE_SLIDE, CONTENT, SECTION, TWO_CONTENT, COMPARISON, TITLE_ONLY, BLANK = range(7)
OFFICE = "http://schemas.openxmlformats.org"
NAMES = f"""xmlns:a="{OFFICE}/drawingml/2006/main" xmlns:p="{OFFICE}/presentationml/2006/main"
    xmlns:r="{OFFICE}/officeDocument/2006/relationships" xmlns:m="{OFFICE}/officeDocument/2006/math"
    xmlns:mc="{OFFICE}/markup-compatibility/2006" xmlns:new="urn:new" """


def saved(deck):
    deck.save(content := io.BytesIO())
    return content.getvalue()


def xml(markup):
    return parse_xml(f"<a:all {NAMES}>{markup}</a:all>")[0]


def add_slide(deck, layout=BLANK, *texts):
    slide = deck.slides.add_slide(deck.slide_layouts[layout])
    for placeholder, text in zip(slide.placeholders, texts, strict=False):
        placeholder.text = text
    return slide
