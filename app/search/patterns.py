"""Find typed characters in folded text, as a browser's find does: within words too, and with punctuation."""

import re

from app.clean_text import one_line
from app.index.words import UNSPACED, in_one_notation
from app.library.notation import SUPERSCRIPTS
from app.search.query import pieces_of
from app.search.text import LETTER, fold

# Words are parted by a hyphen, by any white space, or by the bars between a table's cells.
_GAP = r"(?:-\s*+|[\s|]++)"
_ANY_HYPHEN, _LINE_END_HYPHEN = r"(?:-\s*+)?", r"(?:-\n\s*+)?"
_TOKEN = re.compile(r"(?<=\w)(?P<hyphen>-)(?=[^\W\d])|(?P<space>\s+)|.")
_IS_LETTER, _IS_UNSPACED = re.compile(LETTER).fullmatch, re.compile(f"[{UNSPACED}]").fullmatch
_IN_A_WORD = f"(?:{LETTER}|[0-9])"


def pattern_for(typed: str) -> re.Pattern[str] | None:
    """All of it as one run, which is of whole words if it is in quotation marks. None if it holds nothing."""
    pieces = pieces_of(typed)
    if len(pieces) == 1 and pieces[0][1]:
        return _compiled(*pieces[0])
    return _compiled(one_line(typed), whole_words=False)


def patterns_for(typed: str) -> list[re.Pattern[str]]:
    """One for each word, and for each phrase in quotation marks."""
    return [pattern for piece in pieces_of(typed) if (pattern := _compiled(*piece))]


def _compiled(typed: str, whole_words: bool) -> re.Pattern[str] | None:
    sources = []
    # 10^6 may stand for 10⁶, or be a line of code.
    for text in dict.fromkeys(filter(None, (fold(form).strip() for form in (typed, in_one_notation(typed))))):
        first = re.escape(text[0])
        # It comes after the first character, so that the search can still skip ahead to that.
        begins_word = f"(?<!{_IN_A_WORD}.)" * bool(re.match(_IN_A_WORD, text[0]))
        ends_word = f"(?!{_IN_A_WORD})" * bool(whole_words and re.match(_IN_A_WORD, text[-1]))
        # "email" is in "e-mail", but "than" is not in "left-hand".
        sources.append(first + begins_word + _after_first(text, _ANY_HYPHEN) + ends_word)
        if not whole_words:
            sources.append(first + _after_first(text, _LINE_END_HYPHEN))
    return re.compile("|".join(sources)) if sources else None


def _after_first(text: str, between_letters: str) -> str:
    """Each character but the first, with whatever a page may have before it."""
    source = ""
    for token in _TOKEN.finditer(text, 1):
        before, own, after = text[token.start() - 1], token[0], text[token.end() :][:1]
        if token["hyphen"] or (token["space"] and _IS_UNSPACED(before) and _IS_UNSPACED(after)):
            source += f"{_GAP}?"
        elif token["space"]:
            source += r"\s++" if after == "|" else _GAP
        elif _IS_UNSPACED(before) and _IS_UNSPACED(own):
            source += rf"\s*+{own}"
        elif _IS_LETTER(before) and _IS_LETTER(own):
            source += between_letters + own
        elif _IS_LETTER(before) and own.isdecimal():  # People type m² as m2.
            source += f"[{own}{SUPERSCRIPTS[int(own)]}]"
        else:
            source += re.escape(own)
    return source
