"""Read pages from their pictures: find their orientation and language, and keep what was read."""

import time
from collections.abc import Sequence
from contextlib import suppress

import numpy as np
import pypdfium2 as pdfium
from PIL import Image
from pydantic import BaseModel, ValidationError

from app.library.boxes import turned
from app.library.pdf.layer import render
from app.library.pdf.lines import RIGHT_TO_LEFT
from app.library.pdf.placed import Placed
from app.library.pdf.tesseract import ENGLISH, Recognition, Tesseract, Word
from app.library.reading.document import OcrEngine, ReadingPausedError, ReadRequest
from app.library.text import is_unspaced

_DPI = 300
_LONGEST_SIDE_PIXELS = 4200
# Shares of the letters that Tesseract is sure of.
_WELL_READ = 0.8
_LEGIBLE = 0.5
_NOISE_CONFIDENCE = 45
_FEWEST_LETTERS = 3
_LETTERS_TO_JUDGE_BY = 100
_MOST_AUDITIONS = 3
_CLEAR_GAIN = 1.03


class Reading(BaseModel):
    engine: OcrEngine
    language: str
    turns: int
    """Clockwise, from the page as displayed to the picture that was read."""
    size: tuple[int, int]
    recognition: Recognition

    @property
    def legible(self) -> bool:
        """Text in a language that is not installed comes out as plenty of letters, few of them sure."""
        return self.recognition.sure_letters >= _FEWEST_LETTERS and self.recognition.sure_share >= _LEGIBLE

    def placed(self, width: float, height: float) -> Placed:
        """On the page as displayed, which has this size."""
        lines = self.recognition.lines
        page = placed_words(
            [line for line in lines if np.mean([w.confidence for w in line]) >= _NOISE_CONFIDENCE]
        )
        fractions = turned((page.boxes / (self.size * 2)).astype(np.float32), 1, 1, -self.turns)
        return Placed(page.text, fractions * np.array([width, height] * 2, dtype=np.float32))


class PageReader:
    """Reads one book. Each page starts from the orientation and the language that suited the last."""

    def __init__(self, request: ReadRequest) -> None:
        self._request = request
        self._folder = request.workspace / "ocr"
        self._spent_s = 0.0
        self._turns = 0
        self._language: str | None = None
        self._auditions = 0
        self._misses = 0
        self._read_well = False

    @property
    def lacks_language(self) -> bool:
        """Whether several full pages have been illegible, and none has been read well."""
        return self._misses >= _MOST_AUDITIONS and not self._read_well

    def must_wait(self, index: int) -> bool:
        """Whether the book has had its turn, and this page has never been read."""
        return self._spent_s > self._request.ocr_turn_s and not (self._folder / f"{index + 1}.json").exists()

    def read(self, page: pdfium.PdfPage, index: int) -> Reading | None:
        """None without an engine, unless one has read the page before."""
        engine, kept = self._request.ocr, self._folder / f"{index + 1}.json"
        reading = None
        with suppress(OSError, ValidationError):
            reading = Reading.model_validate_json(kept.read_bytes())
        if engine and not (reading and reading.engine == engine):
            if self._spent_s > self._request.ocr_turn_s:
                raise ReadingPausedError
            began = time.monotonic()
            reading = self._recognise(page, engine)
            self._spent_s += time.monotonic() - began
            self._folder.mkdir(exist_ok=True)
            kept.write_text(reading.model_dump_json(), encoding="utf-8")
        if reading and reading.recognition.letters >= _LETTERS_TO_JUDGE_BY:
            self._auditions += self._language is None or not reading.legible
            self._misses += not reading.legible
            self._read_well |= _is_settled(reading)
            if reading.legible:
                self._turns, self._language = reading.turns, reading.language
        return reading

    def _recognise(self, page: pdfium.PdfPage, engine: OcrEngine) -> Reading:
        tesseract = Tesseract(engine, self._request.timeout_s / 4)
        dpi = round(min(_DPI, 72 * _LONGEST_SIDE_PIXELS / max(page.get_size())))
        picture = render(page, dpi)

        def attempt(turns: int, language: str) -> Reading:
            upright: Image.Image = picture.rotate(-90 * turns, expand=True)
            found = tesseract.recognise(upright, dpi, language)
            return Reading(
                engine=engine, language=language, turns=turns, size=upright.size, recognition=found
            )

        def best_of(*readings: Reading) -> Reading:
            return max(readings, key=lambda reading: reading.recognition.sure_letters)

        best = attempt(self._turns, self._language or engine.languages[0])
        if best.recognition.letters and not _is_settled(best):
            turns = tesseract.turns_needed(picture, dpi)
            others = {0, 1, 2, 3} if turns is None else {turns}
            best = best_of(best, *(attempt(n, best.language) for n in sorted(others - {best.turns})))
            if _is_sideways(best):
                best = best_of(*(attempt((best.turns + n) % 4, best.language) for n in (1, 3)), best)
        unsure = self._language is None or not best.legible
        if unsure and best.recognition.letters >= _LETTERS_TO_JUDGE_BY and self._auditions < _MOST_AUDITIONS:
            # Textbooks in every language quote English, so each candidate is tried with it.
            with_english = f"+{ENGLISH}" if ENGLISH in engine.languages else ""
            names = [name + with_english * (name != ENGLISH) for name in engine.languages]
            rival = best_of(best, *(attempt(best.turns, name) for name in names if name != best.language))
            if rival.recognition.sure_letters > _CLEAR_GAIN * best.recognition.sure_letters:
                alone = rival.language.removesuffix(with_english)
                best = rival if alone == rival.language else best_of(attempt(best.turns, alone), rival)
        return best


def placed_words(lines: Sequence[Sequence[Word]]) -> Placed:
    """In the pixels of the picture that was read."""
    parts = []
    for line in lines:
        for word, following in zip(line, [*line[1:], None], strict=True):
            unspaced = following and is_unspaced(word.text[-1]) and is_unspaced(following.text[0])
            parts += [_letters(word), Placed.nowhere("" if unspaced else " " if following else "\n")]
    return Placed.joined(parts)


def _is_settled(reading: Reading) -> bool:
    return reading.recognition.sure_share >= _WELL_READ and not _is_sideways(reading)


def _is_sideways(reading: Reading) -> bool:
    """Tesseract reads text that runs down the page unasked, but its boxes are then no use."""
    boxes = [word.box for line in reading.recognition.lines for word in line if len(word.text) > 2]
    tall = sum(bottom - top > 2 * (right - left) for left, top, right, bottom in boxes)
    return tall > len(boxes) / 2


def _letters(word: Word) -> Placed:
    """Tesseract's boxes for single letters are unreliable, so each gets an equal share of its word's."""
    boxes = Placed.evenly(word.text, *word.box).boxes
    return Placed(word.text, boxes[::-1] if RIGHT_TO_LEFT.search(word.text) else boxes)
