"""Judge each page, and take its text from the layer or from OCR accordingly."""

import re
import string
from dataclasses import dataclass
from enum import Enum, auto

import pypdfium2 as pdfium

from app.library.kinds import Verdict
from app.library.pdf.garbling import is_garbled, is_hopeless
from app.library.pdf.layer import has_ink, picture_share
from app.library.pdf.lines import Sheet
from app.library.pdf.ocr import PageReader
from app.library.pdf.placed import Placed
from app.library.pdf.tesseract import OcrError

# A scan may carry a stamp, a page number or a download notice as real text.
_MOST_STAMP_CHARACTERS = 200
_SCAN_COVERS = 0.6
# Not `\w`, which would cut Indic words at every vowel sign.
_WORD = re.compile(rf"[^\s{re.escape(string.punctuation)}]{{3,}}")
_EASTERN_LETTER = re.compile("[\u0590-\u1fff\u3040-\ud7a3]")
_MAIN_SCRIPT = 0.1
_AGREEMENT = 0.7
_VINDICATED = 0.9
_NO_WORDS_LETTERS = 100


class Trouble(Enum):
    """Why a page's text is missing or cannot be trusted."""

    NO_OCR = auto()
    NO_WORDS = auto()
    ILLEGIBLE = auto()
    OCR_FAILED = auto()
    DAMAGED = auto()


@dataclass(frozen=True)
class JudgedPage:
    sheet: Sheet
    verdict: Verdict
    ocr: bool = False
    trouble: Trouble | None = None
    cause: str = ""

    @classmethod
    def damaged(cls) -> "JudgedPage":
        return cls(Sheet.of(Placed.nowhere(""), 1, 1), Verdict.BLANK, trouble=Trouble.DAMAGED)


def judge(page: pdfium.PdfPage, index: int, reader: PageReader, layer: Placed) -> JudgedPage:
    size, verdict = page.get_size(), _verdict(page, layer.text)
    if verdict in (Verdict.TEXT, Verdict.BLANK):
        return JudgedPage(Sheet.of(layer, *size), verdict)

    kept = Sheet.of(layer[:0] if verdict == Verdict.GARBLED and is_hopeless(layer.text) else layer, *size)
    if verdict == Verdict.GARBLED and reader.lacks_language:
        # Such pages are as sharp as print can be, so the rest would fare no better.
        return JudgedPage(kept, verdict, trouble=Trouble.ILLEGIBLE)
    try:
        reading = reader.read(page, index)
    except OcrError as error:
        return JudgedPage(kept, verdict, trouble=Trouble.OCR_FAILED, cause=str(error))
    if reading is None:
        return JudgedPage(kept, verdict, trouble=Trouble.NO_OCR)
    seen = reading.placed(*size)
    if reading.legible and not _misses_script(seen.text, layer.text):
        if _shared(seen.text, layer.text) >= _AGREEMENT and (
            verdict == Verdict.SCANNED or _shared(layer.text, seen.text) >= _VINDICATED
        ):
            return JudgedPage(Sheet.of(layer, *size), Verdict.TEXT)  # Suspecting it was a mistake.
        return JudgedPage(Sheet.of(seen, *size), verdict, ocr=True)
    if verdict == Verdict.GARBLED or reading.recognition.letters >= _NO_WORDS_LETTERS:
        return JudgedPage(kept, verdict, trouble=Trouble.ILLEGIBLE)
    # An illustration: with its caption, or without a word.
    return (
        JudgedPage(kept, Verdict.TEXT) if kept.lines else JudgedPage(kept, verdict, trouble=Trouble.NO_WORDS)
    )


def _verdict(page: pdfium.PdfPage, text: str) -> Verdict:
    characters = len(text.strip())
    if not characters:
        return Verdict.SCANNED if has_ink(page) else Verdict.BLANK
    if is_garbled(text):
        return Verdict.GARBLED
    if characters <= _MOST_STAMP_CHARACTERS and picture_share(page) >= _SCAN_COVERS:
        return Verdict.SCANNED
    return Verdict.TEXT


def _misses_script(seen: str, layer: str) -> bool:
    """Even a garbled layer shows a page's script. OCR that lacks it has read only the English there."""
    return len(_EASTERN_LETTER.findall(layer)) > _MAIN_SCRIPT * len(layer) and not _EASTERN_LETTER.search(
        seen
    )


def _shared(text: str, other: str) -> float:
    """The share of `text`, by length, that is words which `other` has too."""
    words, known = _WORD.findall(text.lower()), set(_WORD.findall(other.lower()))
    return sum(len(word) for word in words if word in known) / (sum(map(len, words)) or 1)
