"""Keep a book's pictures for its readers, and read the words in them."""

import hashlib
import time
from contextlib import suppress
from pathlib import Path

from PIL import Image
from pydantic import ValidationError

from app.library.pdf.tesseract import OcrError, Recognition, Tesseract, Word
from app.library.reading.cover import on_white
from app.library.reading.document import PICTURES, ReadingPausedError, ReadRequest

DPI = 200
LONGEST_SIDE_PIXELS = 1400
_MOST_LANGUAGES = 3
# A photograph gives stray letters, of which Tesseract is seldom sure.
_SURE = 80
_SHORTEST_WORD = 3


def save_picture(picture: Image.Image, workspace: Path) -> str:
    """Returns its name, which comes from its content and so outlasts a new reading."""
    picture = on_white(picture, LONGEST_SIDE_PIXELS)
    path = workspace / PICTURES / f"{_digest(picture.tobytes())}.jpg"
    if not path.exists():
        path.parent.mkdir(exist_ok=True)
        picture.save(draft := path.with_suffix(".draft"), "JPEG", quality=88)
        draft.replace(path)
    return path.name


class PictureReader:
    """Reads one book's. What has been read is kept, so a logo on every page is read once."""

    def __init__(self, request: ReadRequest) -> None:
        self._request = request
        self._spent_s = 0.0
        self.is_behind = False
        """Whether some were passed over, because the book has had its turn at OCR."""

    @property
    def can_read(self) -> bool:
        return self._request.ocr is not None

    def lines(self, picture: Image.Image) -> list[list[Word]]:
        """Those that are surely words."""
        if (engine := self._request.ocr) is None:
            return []
        picture = on_white(picture).convert("L")
        kept = self._request.workspace / "ocr" / f"{_digest(picture.tobytes(), repr(engine).encode())}.json"
        with suppress(OSError, ValidationError):
            return Recognition.model_validate_json(kept.read_bytes()).lines
        if self._spent_s > self._request.ocr_turn_s:
            if not self._request.in_parts:
                raise ReadingPausedError
            self.is_behind = True
            return []
        began, lines = time.monotonic(), []
        with suppress(OcrError):  # The page is no less readable for it.
            languages = "+".join(engine.languages[:_MOST_LANGUAGES])
            found = Tesseract(engine, self._request.timeout_s / 4).recognise(picture, DPI, languages)
            lines = list(filter(_is_worded, found.lines))
        self._spent_s += time.monotonic() - began
        kept.parent.mkdir(exist_ok=True)
        kept.write_text(Recognition(lines=lines).model_dump_json(), encoding="utf-8")
        return lines


def _is_worded(line: list[Word]) -> bool:
    has_word = any(sum(map(str.isalnum, word.text)) >= _SHORTEST_WORD for word in line)
    return has_word and sum(word.confidence for word in line) >= _SURE * len(line)


def _digest(*parts: bytes) -> str:
    return hashlib.sha256(b"".join(parts)).hexdigest()[:24]
