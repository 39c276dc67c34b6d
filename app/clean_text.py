"""Make text from outside safe to store and to show."""

import re
import unicodedata

UNSTORABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufeff\ufffe\uffff]")


def storable(text: str) -> str:
    """Without control characters and lone surrogates, and with accents composed."""
    return unicodedata.normalize("NFC", UNSTORABLE.sub("", text))


def one_line(text: str) -> str:
    return " ".join(storable(text).split())
