"""When two people's names are the same one, however each was typed."""

import unicodedata

from app.clean_text import one_line
from app.errors import InvalidInputError

MAX_NAME_CHARS = 100

# Phones and word processors put these in place of the plain ones.
_PLAIN_SIGNS = str.maketrans(dict.fromkeys("‘’‛ʼ´`′", "'") | dict.fromkeys("‐‑‒–—", "-"))


def folded(name: str) -> str:
    """Accents stay, since they tell names apart. Keys are stored, so a change here needs a migration."""
    return unicodedata.normalize("NFKC", one_line(name).translate(_PLAIN_SIGNS)).casefold()


def checked(name: str) -> str:
    if not 0 < len(name := one_line(name)) <= MAX_NAME_CHARS:
        raise InvalidInputError(f"A name needs between 1 and {MAX_NAME_CHARS} characters.")
    return name
