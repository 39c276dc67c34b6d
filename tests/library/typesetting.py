"""PDFs with their text exactly where a test wants it, and EPUBs."""

import base64
import io
import textwrap
import zipfile
import zlib
from pathlib import Path
from typing import NamedTuple

import matplotlib
import pypdfium2 as pdfium
from pypdf import PdfWriter
from pypdf.generic import NameObject, StreamObject
from reportlab.lib.utils import ImageReader
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.cidfonts import UnicodeCIDFont
from reportlab.pdfbase.ttfonts import TTFont
from reportlab.pdfgen.canvas import Canvas

from app.settings import MEGABYTE

WIDTH, HEIGHT = 600, 800
UNICODE, JAPANESE = "DejaVu", "HeiseiMin-W3"
pdfmetrics.registerFont(TTFont(UNICODE, Path(matplotlib.get_data_path()) / "fonts/ttf/DejaVuSans.ttf"))
pdfmetrics.registerFont(UnicodeCIDFont(JAPANESE))


class Text(NamedTuple):
    text: str
    x: float = 72
    y: float = 100
    """Of the baseline, from the top."""
    size: float = 11
    font: str = "Helvetica"
    angle: float = 0
    grey: float = 0
    mode: int = 0
    spacing: float = 0

    @property
    def right(self):
        return self.x + pdfmetrics.stringWidth(self.text, self.font, self.size)

    def __call__(self, canvas):
        canvas.translate(self.x, HEIGHT - self.y)
        canvas.rotate(self.angle)
        canvas.setFont(self.font, self.size)
        canvas.setFillGray(self.grey)
        canvas.drawString(0, 0, self.text, mode=self.mode, charSpace=self.spacing)


def rule(left, top, right, bottom):
    return lambda canvas: canvas.line(left, HEIGHT - top, right, HEIGHT - bottom)


def box(left, top, right, bottom, grey=0):
    def draw(canvas):
        canvas.setFillGray(grey)
        canvas.rect(left, HEIGHT - bottom, right - left, bottom - top, stroke=0, fill=1)

    return draw


def photograph(picture, left, top, width):
    height = width * picture.height / picture.width
    return lambda canvas: canvas.drawImage(ImageReader(picture), left, HEIGHT - top - height, width, height)


def notice(*lines):
    """A picture of some words."""
    (page,) = pictures(typeset(column(list(lines), 20, 30)), scale=3)
    return page.crop((0, 0, 900, 90 + 42 * len(lines)))


def png(picture):
    picture.save(saved := io.BytesIO(), "PNG")
    return saved.getvalue()


def data_url(picture):
    return f"data:image/png;base64,{base64.b64encode(png(picture)).decode()}"


def line_of(*parts, y=100, font="Helvetica"):
    """Texts one after another. One that starts with ^ or _ is raised or lowered, in smaller type."""
    texts = []
    for part in parts:
        rise = {"^": 4, "_": -2.5}.get(part[0], 0)
        x = texts[-1].right if texts else 72
        texts.append(Text(part[bool(rise) :], x, y - rise, 7.5 if rise else 11, font))
    return texts


def column(text, x=72, y=100, characters=80, **style):
    lines = text if isinstance(text, list) else textwrap.wrap(text, characters)
    return [Text(line, x, y + 14 * row, **style) for row, line in enumerate(lines)]


def typeset(*pages, size=(WIDTH, HEIGHT)):
    """Each page is a list of `Text`, or of functions that draw on the canvas, in the order of drawing."""
    buffer = io.BytesIO()
    canvas = Canvas(buffer, pagesize=size, invariant=True)
    for page in pages:
        canvas.translate(0, size[1] - HEIGHT)
        for draw in page:
            canvas.saveState()
            draw(canvas)
            canvas.restoreState()
        canvas.showPage()
    canvas.save()
    return buffer.getvalue()


def edited(content, edit):
    writer, buffer = PdfWriter(clone_from=io.BytesIO(content)), io.BytesIO()
    edit(writer)
    writer.write(buffer)
    return buffer.getvalue()


def untagged(content):
    return edited(content, lambda writer: writer.root_object.pop("/StructTreeRoot"))


def expanding(content, megabytes):
    """A small file whose first page unpacks to that much."""
    line, packer = b"BT /F1 9 Tf (word) Tj ET\n", zlib.compressobj()
    megabyte = line * (MEGABYTE // len(line))
    stream = StreamObject()
    stream.set_data(b"".join(packer.compress(megabyte) for _ in range(megabytes)) + packer.flush())
    stream[NameObject("/Filter")] = NameObject("/FlateDecode")

    def replace_first_page(writer):
        writer.pages[0][NameObject("/Contents")] = writer._add_object(stream)

    return edited(content, replace_first_page)


def pictures(content, scale=1):
    with pdfium.PdfDocument(content) as pdf:
        return [page.render(scale=scale, grayscale=True).to_pil().copy() for page in pdf]


def scanned(content, degrees=0, *, layer=""):
    """Pictures of the top of its pages, turned anticlockwise, over an invisible `layer` of text."""
    buffer = io.BytesIO()
    canvas = Canvas(buffer, invariant=True)
    for picture in pictures(content, scale=2.5):
        picture = picture.crop((0, 0, picture.width, picture.height // 3)).rotate(degrees, expand=True)
        size = (picture.width / 2.5, picture.height / 2.5)
        canvas.setPageSize(size)
        canvas.drawImage(ImageReader(picture), 0, 0, *size)
        canvas.drawString(20, 20, layer, mode=3)
        canvas.showPage()
    canvas.save()
    return buffer.getvalue()


def epub(chapters, *, members=None, manifest=""):
    """`chapters` are the bodies of c1.xhtml and so on. `members` are more files, beside those."""
    numbers = range(1, len(chapters) + 1)
    items = "".join(
        f'<item id="c{n}" href="c{n}.xhtml" media-type="application/xhtml+xml"/>' for n in numbers
    )
    spine = "".join(f'<itemref idref="c{n}"/>' for n in numbers)
    files = {
        "META-INF/container.xml": '<container xmlns="urn:oasis:names:tc:opendocument:xmlns:container">'
        '<rootfiles><rootfile full-path="OPS/book.opf"/></rootfiles></container>',
        "OPS/book.opf": '<package xmlns="http://www.idpf.org/2007/opf">'
        '<metadata><title xmlns="http://purl.org/dc/elements/1.1/">Lights</title></metadata>'
        f"<manifest>{items}{manifest}</manifest><spine>{spine}</spine></package>",
        **{
            f"OPS/c{n}.xhtml": f"<html><head><title>Head</title></head><body>{body}</body></html>"
            for n, body in enumerate(chapters, start=1)
        },
        **(members or {}),
    }
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        archive.writestr("mimetype", "application/epub+zip")
        for name, content in files.items():
            if content is not None:
                archive.writestr(name, content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


NAV = '<item id="nav" href="nav.xhtml" media-type="application/xhtml+xml" properties="nav"/>'
