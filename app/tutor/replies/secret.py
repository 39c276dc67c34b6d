"""What a hint must not say. No decoder can be trusted to keep a secret, so its words are checked."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby

from app.clean_text import one_line
from app.index.book_index import Sentence
from app.index.words import terms
from app.library.text import CharRange

_SHORTEST_LEAD_CHARS = 12
_SHOWN_LEAD_CHARS = 90
_SHORTEST_ROOT_CHARS = 5
_LONGEST_ENDING_CHARS = 2
# Scripts that mark no words are taken a character at a time.
_WORD = re.compile(r"[\u3040-\u30ff\u3400-\u9fff]|[^\s\u3040-\u30ff\u3400-\u9fff]+")


class Secret:
    """The terms that an answer adds to its question."""

    def __init__(self, answer: str, question: str) -> None:
        self._terms = set(terms(answer)) - set(terms(question)) or set(terms(answer))

    def is_given_away_by(self, words: str) -> bool:
        return any(_are_akin(term, secret) for term in terms(words) for secret in self._terms)

    def lead(self, sentence: Sentence) -> Sentence | None:
        """The longest run of the sentence that keeps the secret."""
        safe = (span for secret, span in self._runs(sentence.text) if not secret)
        start, end = max(safe, key=lambda run: run[1] - run[0], default=(0, 0))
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
        def is_secret(word: re.Match[str]) -> bool:
            return self.is_given_away_by(
                word[0] if len(word[0]) > 1 else words[word.start() : word.end() + 1]
            )

        for line in re.finditer(".+", words):
            for secret, grouped in groupby(_WORD.finditer(words, *line.span()), key=is_secret):
                run = list(grouped)
                yield secret, (run[0].start(), run[-1].end())


def _are_akin(one: str, other: str) -> bool:
    """The stemmer does not know foreign endings, as in mitochondrion and mitochondria."""
    root = max(_SHORTEST_ROOT_CHARS, max(len(one), len(other)) - _LONGEST_ENDING_CHARS)
    return one == other or (one[:root] == other[:root] and one[:root].isalpha())


def where_to_look(sentence: Sentence, lead: Sentence | None) -> str:
    if lead is None:
        return f"Read page {sentence.label} again. Which sentence there bears on your question?"
    words = one_line(lead.text)
    words = words if len(words) <= _SHOWN_LEAD_CHARS else f"{words[:_SHOWN_LEAD_CHARS].rsplit(' ', 1)[0]}…"
    return f"Find the words “{words}” on page {lead.label}. What else does that sentence say?"
