"""What a hint must not say. No decoder can be trusted to keep a secret, so its words are checked."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import groupby

from app.books.lexicon import are_akin
from app.clean_text import one_line
from app.index.book_index import Sentence
from app.index.words import terms
from app.library.text import CharRange

_SHORTEST_LEAD_CHARS = 12
_SHOWN_LEAD_CHARS = 90
_FEWEST_LEAD_TERMS = 2
_MEASURE_WORDS = 3  # as in "40 square miles"
_ASIDE = re.compile(r"\([^()]*\)")
_PHRASE = re.compile(
    r"(?:[^\s()]+[,:] )?"  # The last word of an earlier clause is left off.
    rf"((?![\s,:.–—-])(?:[^();]|{_ASIDE.pattern})+)"  # It has whole brackets or none,
    r"(?<![\s,:–—-])(?<! and)(?<! or)(?!\w)"  # and does not end on what joins it to the next.
)
# Scripts that mark no words are taken a character at a time.
_WORD = re.compile(r"[\u3040-\u30ff\u3400-\u9fff]|[^\s\u3040-\u30ff\u3400-\u9fff]+")


class Secret:
    """The terms that an answer adds to its question, and any that must be kept `too`."""

    def __init__(self, answer: str, question: str, too: Iterable[str] = ()) -> None:
        self._terms = (set(terms(answer)) - set(terms(question)) or set(terms(answer))).union(too)

    def is_given_away_by(self, words: str) -> bool:
        return any(are_akin(term, secret) for term in terms(words) for secret in self._terms)

    def lead(self, sentence: Sentence) -> Sentence | None:
        """The longest phrase of the sentence that keeps the secret, and says enough to be looked for."""
        safe = (span for secret, span in self._runs(sentence.text) if not secret)
        phrases = (found for span in safe for found in _PHRASE.finditer(sentence.text, *span))
        telling = (found.span(1) for found in phrases if len(terms(found[1])) >= _FEWEST_LEAD_TERMS)
        start, end = max(telling, key=lambda run: run[1] - run[0], default=(0, 0))
        if end - start < _SHORTEST_LEAD_CHARS:
            return None
        return replace(
            sentence, start=sentence.start + start, end=sentence.start + end, text=sentence.text[start:end]
        )

    def struck_from(self, words: str, blank: str) -> str:
        """The words with a blank for each secret one. Blanks with only "of the" between them become one."""
        kept: list[str] = []
        for secret, (start, end) in self._runs(words):
            if secret and kept[-2:-1] == [blank] and not terms(kept[-1]):
                kept.pop()
            else:
                kept.append(blank if secret else words[start:end])
        return " ".join(kept)

    def _runs(self, words: str) -> Iterator[tuple[bool, CharRange]]:
        asides = [range(*aside.span()) for aside in _ASIDE.finditer(words) if self._is_secret_aside(aside)]

        def is_secret(word: re.Match[str]) -> bool:
            return any(word.start() in aside for aside in asides) or self.is_given_away_by(
                word[0] if len(word[0]) > 1 else words[word.start() : word.end() + 1]
            )

        for line in re.finditer(".+", words):
            for secret, grouped in groupby(_WORD.finditer(words, *line.span()), key=is_secret):
                run = list(grouped)
                yield secret, (run[0].start(), run[-1].end())

    def _is_secret_aside(self, aside: re.Match[str]) -> bool:
        """Brackets go whole. Those after the secret say it again, by another name or in other units."""
        before = aside.string[: aside.start()].split()
        with_unit = any(map(str.isdigit, aside[0]))
        return self.is_given_away_by(" ".join([*before[-_MEASURE_WORDS if with_unit else -1 :], aside[0]]))


def where_to_look(sentence: Sentence, lead: Sentence | None) -> str:
    if lead is None:
        return f"Read page {sentence.label} again. Which sentence there bears on your question?"
    words = one_line(lead.text)
    words = words if len(words) <= _SHOWN_LEAD_CHARS else f"{words[:_SHOWN_LEAD_CHARS].rsplit(' ', 1)[0]}…"
    return f"Find the words “{words}” on page {lead.label}. What else does that sentence say?"
