"""Tell the admin which pages are missing or doubtful, and what would cure them."""

from collections import defaultdict
from collections.abc import Sequence

from app.library.kinds import Verdict
from app.library.pdf.verdicts import JudgedPage, Trouble
from app.library.text import name_pages

_FAULTS = {
    Verdict.SCANNED: "A scan or a picture fills {pages}",
    Verdict.GARBLED: "The text is garbled on {pages}",
    Verdict.BLANK: "The file is damaged on {pages}",
}
_CURES = {
    Trouble.NO_OCR: ", and OCR is not available. Install Tesseract with the book's language, "
    "and restart Bookwarm.",
    Trouble.NO_WORDS: ", and OCR found no words there. If there are some, make a clearer copy.",
    Trouble.ILLEGIBLE: ", and OCR could not make it out. If it is not in English, install Tesseract's data "
    "for its language, and restart Bookwarm. Otherwise make a clearer copy.",
    Trouble.OCR_FAILED: ", and OCR failed: {cause}. Check Tesseract and BOOKWARM_OCR_LANGUAGES.",
    Trouble.DAMAGED: ". Get a fresh copy to include all of it.",
}


def page_warnings(pages: Sequence[JudgedPage]) -> list[str]:
    alike: defaultdict[tuple[Verdict, Trouble | None, str], list[int]] = defaultdict(list)
    for number, page in enumerate(pages, start=1):
        if page.trouble or page.ocr:
            alike[page.verdict, page.trouble, page.cause].append(number)
    return [
        _FAULTS[verdict].format(pages=name_pages(numbers))
        + (
            _CURES[trouble].format(cause=cause)
            if trouble
            else ", so it was read by OCR and may have mistakes."
        )
        for (verdict, trouble, cause), numbers in alike.items()
    ]
