"""Give each slide's page a picture of the slide, as LibreOffice draws it."""

import time
from collections.abc import Sequence
from contextlib import closing

import pypdfium2

from app.library.marks import Mark
from app.library.reading.cover import save_cover
from app.library.reading.document import Document, ReadRequest
from app.library.reading.libreoffice import ConversionError, converted
from app.library.reading.pictures import LONGEST_SIDE_PIXELS, save_picture


def draw_slides(
    document: Document, labels: Sequence[str | None], program: str, request: ReadRequest, deadline: float
) -> None:
    """`labels` are those of all the shown slides, also of those that say nothing and so have no page."""
    pages = {page.label: page for page in reversed(document.pages)}  # A long slide has several.
    try:
        with (
            converted(program, request, "pdf", deadline) as path,
            closing(pypdfium2.PdfDocument(path)) as pdf,
        ):
            if len(pdf) != len(labels):
                raise ConversionError(f"drew {len(pdf)} slides of {len(labels)}")
            for place, label in enumerate(labels):
                if time.monotonic() > deadline:
                    raise ConversionError("took longer than BOOKWARM_PARSE_TIMEOUT_S allows")
                with closing(pdf[place]) as slide:
                    picture = slide.render(scale=LONGEST_SIDE_PIXELS / max(slide.get_size())).to_pil()
                if place == 0:
                    save_cover(picture, request.workspace)
                if label in pages:
                    name = save_picture(picture, request.workspace)
                    pages[label].marks.insert(0, Mark(kind="slide", start=0, end=0, picture=name))
    except (ConversionError, pypdfium2.PdfiumError) as error:
        cause = error if isinstance(error, ConversionError) else "drew what cannot be shown"
        document.warnings.append(f"Slides are shown without their pictures, because LibreOffice {cause}.")
