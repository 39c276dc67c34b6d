"""A small textbook cut from a long text, with numbered chapters, sections and pages.

Plain books seldom have sections, and their few headings would soon be known by heart. So the stretches
differ each time, and most titles are made of a stretch's own words.
"""

import random
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from app.clean_text import one_line
from app.index.lexical import LexicalIndex
from app.index.words import terms
from app.library import text
from app.retrieval.evidence import Excerpt
from models.chat import ChatTokenizer
from workers.training.material import Material

_CHAPTERS, _SECTIONS, _SECTION_TOKENS = 4, 2, 288
# Of the longer book that they seem to be cut from.
_CHAPTER_NUMBERS, _SECTION_NUMBERS, _SECTION_PAGES, _CHAPTER_PAGES = range(1, 16), range(1, 7), 3, 24
_SHARE_WITH_NUMBERED_SECTIONS = 0.8
_SHARE_WITH_OWN_HEADING = 0.5
_TITLES = ("{}", "The {}", "{} and {}", "{} {}", "{} of the {}", "{}, {} and {}")
_TITLE_WORDS, _LONGEST_HEADING_WORDS = 12, 8
_WORD = re.compile(r"\b[^\W\d_]{6,}\b")
_NUMBERING = re.compile(r"^\W*(?:(?:chapter|part|book|section) \w+|\d+|[IVXL]+\b)?\W*", re.IGNORECASE)
_EXCERPT_WORDS = 16


@dataclass(frozen=True)
class Section:
    number: str
    """Empty in a book that numbers only its chapters."""
    name: str
    page: int
    ids: list[int]
    text: str

    @property
    def title(self) -> str:
        return f"{self.number} {self.name}".strip()

    def excerpt(self, words: str) -> Excerpt:
        return Excerpt(str(self.page), self.title, words)

    @property
    def sentences(self) -> list[str]:
        return [one_line(self.text[start:end]) for start, end in text.sentences(self.text)]


@dataclass(frozen=True)
class Chapter:
    number: int
    name: str
    sections: Sequence[Section]

    @property
    def title(self) -> str:
        return f"Chapter {self.number}. {self.name}"

    @property
    def text(self) -> str:
        return "".join(section.text for section in self.sections)


@dataclass(frozen=True)
class Textbook:
    chapters: Sequence[Chapter]

    @classmethod
    def cut(cls, material: Material, tokenizer: ChatTokenizer, rng: random.Random) -> "Textbook":
        stretches = material.sections(rng, _CHAPTERS, _SECTIONS * _SECTION_TOKENS)
        numbers = sorted(rng.sample(_CHAPTER_NUMBERS, _CHAPTERS))
        numbered = rng.random() < _SHARE_WITH_NUMBERED_SECTIONS

        def section(chapter: int, place: int, ids: list[int]) -> Section:
            page, words = (chapter - 1) * _CHAPTER_PAGES + place * _SECTION_PAGES, tokenizer.decode(ids)
            return Section(f"{chapter}.{place}" * numbered, _made_up_name(words, rng), page, ids, words)

        def chapter(number: int, heading: str, ids: list[int]) -> Chapter:
            places = sorted(rng.sample(_SECTION_NUMBERS, _SECTIONS))
            sections = [
                section(number, place, ids[n * _SECTION_TOKENS : (n + 1) * _SECTION_TOKENS])
                for n, place in enumerate(places)
            ]
            name = _name_in(heading) if rng.random() < _SHARE_WITH_OWN_HEADING else ""
            return Chapter(number, name or _made_up_name(tokenizer.decode(ids), rng), sections)

        return cls([chapter(number, *stretch) for number, stretch in zip(numbers, stretches, strict=True)])

    @property
    def sections(self) -> list[Section]:
        return [section for chapter in self.chapters for section in chapter.sections]

    def found(self, words: str) -> Iterator[Excerpt]:
        """Best first. It stands in for real search, which would cost as much as the lesson."""
        scores = self._index.scores(words)
        return (self._excerpts[n] for n in np.argsort(-scores, kind="stable") if scores[n] > 0)

    @cached_property
    def _excerpts(self) -> list[Excerpt]:
        return [
            section.excerpt(" ".join(words[n : n + _EXCERPT_WORDS]))
            for section in self.sections
            for words in map(str.split, section.sentences)
            for n in range(0, len(words), _EXCERPT_WORDS)
        ]

    @cached_property
    def _index(self) -> LexicalIndex:
        return LexicalIndex.build([excerpt.text for excerpt in self._excerpts])


def commonest_words(content: str, count: int) -> list[str]:
    """Long ones, which are likelier to be subjects. Where there are too few, a plain word is repeated."""
    words = Counter(word for word in _WORD.findall(content.casefold()) if terms(word))
    found = [word for word, _ in words.most_common(count)]
    return found + ["things"] * (count - len(found))


def _made_up_name(content: str, rng: random.Random) -> str:
    words = rng.sample(commonest_words(content, _TITLE_WORDS), _TITLE_WORDS)
    return rng.choice(_TITLES).format(*map(str.capitalize, words))


def _name_in(heading: str) -> str:
    """Without its number. Empty if it has nothing else, or is too long for a title."""
    name = _NUMBERING.sub("", heading).strip(" .")
    return name.title() if len(name.split()) <= _LONGEST_HEADING_WORDS else ""
