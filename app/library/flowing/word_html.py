"""A page that Word saved as HTML has its lists, equations and comments in forms of Word's own."""

import html
import re

from bs4 import BeautifulSoup, Comment, Tag
from bs4.element import NavigableString
from lxml import etree

from app.library import dingbats
from app.library.flowing import omml
from app.library.flowing.elements import font_of, is_text, unread_tag
from app.library.flowing.styles import Styles

_IN_A_LIST = re.compile(r"mso-list: *l\d|text-indent: *-")
_GAP = re.compile(r"font: *7(?:\.0)?pt")
_REMARK = re.compile(r"MsoCommentReference|msocomanchor|msocomtxt|msocomoff")
_EQUATION = re.compile(r"<m:oMath\b(?!Para).*?</m:oMath>", re.DOTALL)
_FOREIGN_TAG = re.compile(r"<(?!/?m:)[^>]*>|</?m:t\b[^>]*>")
_RUN = re.compile(r"(<m:r>(?:<m:rPr>.*?</m:rPr>)?)(.*?)</m:r>", re.DOTALL)
_ENTITY = re.compile(r"&\w+;")


def mend_word_html(soup: BeautifulSoup, styles: Styles) -> None:
    for remark in soup.find_all(class_=_REMARK):
        remark.clear()
    for gap in soup.find_all("span", style=_GAP):
        if not gap.get_text().strip() and (paragraph := gap.find_parent(style=_IN_A_LIST)):
            _mend_bullet(paragraph, styles)
    for comment in soup.find_all(string=lambda text: isinstance(text, Comment) and "<m:oMath" in text):
        _write_equation(comment)


def _mend_bullet(paragraph: Tag, styles: Styles) -> None:
    """A bullet is typed before its item, as a letter of a font of signs."""
    marker = next((text for text in paragraph.descendants if is_text(text) and text.strip()), None)
    if marker is None or len(marker.strip()) > 1:
        return
    font = next(filter(None, (font_of(tag, styles.of(tag)) for tag in marker.parents)), "")
    sign = dingbats.in_font(marker.strip(), font)
    if sign not in dingbats.TICK_BOXES and (not sign.isalnum() or (sign == "o" and "courier" in font)):
        marker.replace_with("•")


def _write_equation(comment: NavigableString) -> None:
    """It is in a comment, with HTML's tags strewn through it. A picture of it follows, between two more."""
    following = list(comment.next_siblings)
    ends = [n for n, node in enumerate(following) if isinstance(node, Comment)][:2]
    if len(ends) == 2 and "!msEquation" in str(following[ends[0]]):
        for stand_in in following[ends[0] : ends[1]]:
            stand_in.extract()
    comment.replace_with(*(_written(found) for found in _EQUATION.findall(comment)))


def _written(markup: str) -> str | Tag:
    bare = _RUN.sub(r"\1<m:t>\2</m:t></m:r>", _FOREIGN_TAG.sub("", markup))
    bare = _ENTITY.sub(lambda entity: html.escape(html.unescape(entity[0])), bare)
    try:
        return omml.written(etree.fromstring(f'<m:e xmlns:m="{omml.NAMESPACE[1:-1]}">{bare}</m:e>'))
    except etree.XMLSyntaxError:
        return unread_tag("an equation")
