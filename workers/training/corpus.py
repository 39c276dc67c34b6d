"""The books and questions that an adapter is trained on, and the part held back to measure it."""

import hashlib
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from app.clean_text import one_line, storable
from app.errors import InvalidInputError
from app.evaluation import questions as question_files
from app.evaluation.cloze import cloze_questions
from app.index.lexical import LexicalIndex
from app.library.plain import read_text
from app.library.tables import Page, Section

_TEXT_SUFFIXES = (".txt", ".md")
_HEADING = re.compile(r"#{1,6} +(\S.{0,99})")
_HELD_OUT_EVERY = 8
_CLOZE_PER_DOCUMENT = 200


@dataclass(frozen=True)
class Asked:
    question: str
    answer: str
    paragraphs: range
    """Where in its document the answer lies."""


@dataclass(frozen=True)
class Document:
    title: str
    paragraphs: list[str]
    questions: list[Asked] = field(default_factory=list)
    headings: dict[int, str] = field(default_factory=dict, repr=False)
    """By the paragraph that begins each section. They follow from the text, so a digest leaves them out."""

    @classmethod
    def of_book(cls, title: str, pages: Sequence[Page], outline: Sequence[Section]) -> "Document":
        """A page is a paragraph, under the last heading that it has."""
        pages = [page for page in pages if page.text]
        places = {page.page: n for n, page in enumerate(pages)}
        headings = {places[s.first_page]: s.title for s in outline if s.first_page in places}
        return cls(title, [page.text for page in pages], headings=headings)


@dataclass(frozen=True)
class Corpus:
    training: list[Document]
    held_out: list[Document]

    @classmethod
    def of(cls, documents: Sequence[Document]) -> "Corpus":
        """Holds out every eighth document, with and without questions alike; of a few, the last eighth.

        Where no document has questions, cloze questions are made.
        """
        if not any(document.questions for document in documents):
            documents = [_with_cloze(document) for document in documents]
        corpus = cls([], [])
        for asked in (False, True):
            alike = sorted((d for d in documents if bool(d.questions) == asked), key=_digest)
            for n, document in enumerate(alike, start=1):
                if len(alike) >= _HELD_OUT_EVERY:
                    (corpus.training if n % _HELD_OUT_EVERY else corpus.held_out).append(document)
                    continue
                count = len(document.paragraphs)
                cut = count - count // _HELD_OUT_EVERY
                corpus.training.append(_part(document, range(cut)))
                corpus.held_out.append(_part(document, range(cut, count)))
        return corpus

    @property
    def digest(self) -> str:
        return _digest(self)


def read_sources(sources: Sequence[Path], library: Sequence[Document] = ()) -> list[Document]:
    """Text files, question files, and folders of both. The result does not depend on where they lie."""
    documents, loose = list(library), []
    for path in _files(sources):
        if path.suffix.lower() not in question_files.SUFFIXES:
            documents.append(_written(path))
            continue
        by_context: dict[str, Document] = {}
        for line, record in question_files.read_records(path):
            if "questions" in record and "paragraphs" in record:
                documents.append(_story(path, line, record))
            elif (known := question_files.known_question(path, line, record)).context.strip():
                document = by_context.setdefault(known.context, Document("", _paragraphs(known.context)))
                whole = range(len(document.paragraphs))
                document.questions.append(Asked(known.question, known.answers[0], whole))
            else:
                loose.append(known)
        documents += by_context.values()
    documents = [document for document in documents if any(document.paragraphs)]
    if not documents:
        raise InvalidInputError("There is no text to train on. Give text files, or use --library.")
    _place(loose, documents)
    return documents


def _files(sources: Sequence[Path]) -> Iterator[Path]:
    for source in sources:
        if source.is_dir():
            wanted = (*_TEXT_SUFFIXES, *question_files.SUFFIXES)
            yield from (path for path in sorted(source.rglob("*")) if path.suffix.lower() in wanted)
        elif source.suffix.lower() == ".pdf":
            raise InvalidInputError(f"{source} is a PDF. Add it with `bookwarm add`, and use --library.")
        else:
            yield source


def _written(path: Path) -> Document:
    paragraphs = _paragraphs(read_text(path))
    headings = {
        n: found[1] for n, line in enumerate(paragraphs, start=1) if (found := _HEADING.fullmatch(line))
    }
    return Document(path.stem, paragraphs, headings=headings)


def _paragraphs(content: str) -> list[str]:
    """Blank lines part paragraphs. In a file with few of those, each line is one."""
    blocks = re.split(r"\n\s*\n", content)
    if content.count("\n") > 20 * len(blocks):
        blocks = content.split("\n")
    return [paragraph for paragraph in map(one_line, blocks) if paragraph]


def _story(path: Path, line: int, record: dict[str, Any]) -> Document:
    """A text with its own questions, each of which lists the paragraphs that hold its answer."""
    try:
        story = Document(str(record.get("title", "")), [storable(p) for p in record["paragraphs"]])
        numbers = range(len(story.paragraphs))
        for entry in record["questions"]:
            known = question_files.known_question(path, line, entry)
            places = [numbers[place] for place in entry.get("paragraphs") or numbers]
            story.questions.append(
                Asked(known.question, known.answers[0], range(min(places), max(places) + 1))
            )
    except (AttributeError, IndexError, TypeError, ValueError) as error:
        raise InvalidInputError(
            f"{path}, line {line}: `paragraphs` must be a list of texts, and `questions` a list of objects "
            "whose own `paragraphs` count into it from 0."
        ) from error
    return story


def _place(questions: Sequence[question_files.KnownQuestion], documents: list[Document]) -> None:
    """Give each question to the paragraph that best matches it and its answer."""
    if not questions:
        return
    places = [(document, n) for document in documents for n in range(len(document.paragraphs))]
    index = LexicalIndex.build([document.paragraphs[n] for document, n in places])
    for known in questions:
        document, n = places[int(index.scores(f"{known.question} {known.answers[0]}").argmax())]
        document.questions.append(Asked(known.question, known.answers[0], range(n, n + 1)))


def _with_cloze(document: Document) -> Document:
    made = cloze_questions(document.paragraphs, _CLOZE_PER_DOCUMENT)
    asked = [Asked(q.question, q.answers[0], range(q.pages[0] - 1, q.pages[0])) for q in made]
    return replace(document, questions=asked)


def _part(document: Document, kept: range) -> Document:
    questions = [
        Asked(q.question, q.answer, range(q.paragraphs.start - kept.start, q.paragraphs.stop - kept.start))
        for q in document.questions
        if q.paragraphs[0] in kept and q.paragraphs[-1] in kept
    ]
    headings = {n - kept.start: title for n, title in document.headings.items() if n in kept}
    return Document(document.title, document.paragraphs[kept.start : kept.stop], questions, headings)


def _digest(value: object) -> str:
    return hashlib.sha256(ascii(value).encode()).hexdigest()[:16]
