"""Work out what a question asks for, and of which pages."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from app.errors import InvalidInputError
from app.library.tables import Page, Section
from app.search.index import Sentence
from app.search.recall import Thread
from app.tutor.book.contents import Contents, Entry
from app.tutor.book.locating import sentences_with
from app.tutor.book.stretches import Stretch
from app.tutor.history.tables import Turn
from app.tutor.question import references, wording
from app.tutor.question.follow_ups import own_terms, thread_of
from app.tutor.schemas import Question, Scope, Selected, Task

_SELECTION_PAGES = 3


@dataclass(frozen=True)
class Inquiry:
    question: Question
    """As it was sent, but with the scope that it turned out to have."""
    words: str
    """What is searched for and put to the decoder."""
    task: Task
    contents: Contents
    stretch: Stretch
    entry: Entry | None = None
    """The part of the outline that `stretch` is."""
    scope_was_named: bool = False
    thread: Thread | None = None
    selected: list[Sentence] = field(default_factory=list)
    missing: str | None = None
    """A part that the question names and the book lacks, as it was written."""

    @property
    def subject(self) -> str:
        """What the next follow-up will be about."""
        if self.task != "question":
            return self.entry.name if self.entry else ""
        return self.thread.subject if self.thread else self.words


class Interpreter:
    """Of the questions about one book."""

    def __init__(self, pages: Sequence[Page], outline: Sequence[Section]) -> None:
        self._pages = pages
        self.contents = Contents(outline, pages)

    def interpret(self, question: Question, given: range, history: Sequence[Turn]) -> Inquiry:
        """`given` are the pages of the request's own scope. What the question names takes their place."""
        text = question.question
        stretch, entry = self.stretch_of(question.scope, given)
        asked = Inquiry(question, text, question.task or "question", self.contents, stretch, entry)
        if question.selection:
            return _about(asked, self._selected(question.selection))
        if (pasted := wording.pasted_selection(text)) and (found := sentences_with(pasted[1], self._pages)):
            return _about(replace(asked, words=pasted[0].strip()), found)

        mention = wording.mention_in(text)
        task = question.task or wording.task_of(text, mention, begins_conversation=not history)
        asked = replace(asked, task=task)
        if mention:
            return self._within(asked, mention, history)
        title = wording.title_to_summarise(text) if task == "question" and not question.task else None
        if title and (entry := self.contents.titled(title, exactly=True)):
            return _narrowed(replace(asked, task="summary"), Stretch.of_entry(self.contents, entry), entry)
        return _following(asked, history) if task == "question" else asked

    def stretch_of(self, scope: Scope | None, pages: range) -> tuple[Stretch, Entry | None]:
        """`pages` are the scope's."""
        if scope and scope.section:
            entry = self.contents.with_id(scope.section)
            return Stretch.of_entry(self.contents, entry), entry
        whole = len(pages) == len(self._pages)
        return Stretch(pages) if whole else Stretch.of_pages(self._pages[pages[0] - 1 : pages[-1]]), None

    def _within(self, asked: Inquiry, mention: wording.Mention, history: Sequence[Turn]) -> Inquiry:
        entries: list[Entry] = []
        if mention.kind == "page":
            stretch = references.pages_named(mention, self._pages)
        else:
            entries = references.entries_named(mention, mention.kind, self.contents)
            stretch = references.stretch_over(entries, self.contents) if entries else None
        if stretch is None:
            return replace(asked, missing=mention.written)
        asked = replace(asked, words=mention.rest)
        if history and not asked.question.task and wording.only_moves_on(mention):
            last = history[-1]
            again = last.task == "question" and last.subject
            asked = replace(asked, task="question", words=again) if again else asked
        return _narrowed(asked, stretch, entries[0] if len(entries) == 1 else None)

    def _selected(self, selection: Selected) -> list[Sentence]:
        page, count = selection.page, len(self._pages)
        if page and page > count:
            raise InvalidInputError(f"The selection's page is {page}, and the book has pages 1 to {count}.")
        pages = self._pages[page - 1 : page - 1 + _SELECTION_PAGES] if page else self._pages
        if found := sentences_with(selection.text, pages, loosely=bool(page)):
            return found
        raise InvalidInputError(
            f"The selected words are not {f'on page {page}' if page else 'in the book'}. "
            "Select a run of the book's text, and give the page on which it begins."
        )


def _narrowed(asked: Inquiry, stretch: Stretch, entry: Entry | None = None) -> Inquiry:
    question = asked.question.model_copy(update={"scope": stretch.scope})
    return replace(asked, question=question, stretch=stretch, entry=entry, scope_was_named=True)


def _about(asked: Inquiry, selected: list[Sentence]) -> Inquiry:
    """A scope that comes with a selection says where else to look, if it holds the selection at all."""
    first, last = selected[0], selected[-1]
    thread = Thread(asked.words, first.text, "", first.page, first.start)
    asked = replace(asked, task="question", selected=selected, thread=thread)
    if not own_terms(wording.subject_of(asked.words)) and asked.question.mode == "answer":
        asked = replace(asked, question=asked.question.model_copy(update={"mode": "explain"}))
    if asked.question.scope and first.page in asked.stretch.pages and last.page in asked.stretch.pages:
        return asked
    return _narrowed(asked, Stretch.of_pages([first, last]))


def _following(asked: Inquiry, history: Sequence[Turn]) -> Inquiry:
    if (thread := thread_of(asked.words, history)) is None:
        return asked
    asked, last = replace(asked, thread=thread), history[-1]
    if not (last.scope and last.scope_was_named):
        return asked
    pages = range(last.scope["first_page"], last.scope["last_page"] + 1)
    return _narrowed(asked, Stretch(pages, last.scope["title"]))
