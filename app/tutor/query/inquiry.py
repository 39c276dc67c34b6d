"""Work out what a question asks for, and of which pages."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from app.books.contents import Contents, Entry
from app.books.items import Item
from app.books.layout import Layout
from app.books.locating import sentences_with
from app.books.shelf import LoadedBook
from app.books.spans import Span
from app.errors import InvalidInputError
from app.index.book_index import Sentence
from app.index.words import terms
from app.library.tables import Page, Section
from app.retrieval.recall import Thread
from app.tutor.guidance import Guidance
from app.tutor.history.tables import Turn
from app.tutor.query import about_book, references, wording
from app.tutor.query.choices import MultipleChoice
from app.tutor.query.follow_ups import own_terms, thread_of
from app.tutor.query.gaps import gapped_in
from app.tutor.query.shape import shape_of
from app.tutor.query.whereabouts import whereabouts
from app.tutor.schemas import Question, Scope, Selected, Task

_SELECTION_PAGES = 3
_MOST_NAMED = 8


@dataclass(frozen=True)
class Lent:
    """A passage of another book that bears on the question."""

    book_title: str
    text: str
    sentences: Sequence[Sentence]
    best: Sentence


@dataclass(frozen=True)
class Inquiry:
    question: Question
    """As it was sent, but with the scope that it turned out to have."""
    words: str
    """What is searched for and put to the decoder."""
    task: Task
    contents: Contents
    span: Span
    entry: Entry | None = None
    """The part of the outline that `span` is."""
    scope_was_named: bool = False
    thread: Thread | None = None
    selected: list[Sentence] = field(default_factory=list)
    """Words of the book that it is about: a selection, a numbered item or the title page."""
    missing: str | None = None
    """A part that the question names and the book lacks, as it was written."""
    places: Sequence[Span] = ()
    """Parts that it names without keeping to them. Each is to be read."""
    choice: MultipleChoice | None = None
    history: Sequence[Turn] = ()
    language: str = ""
    """The English name of the learner's, if `words` were put into the book's from it."""
    guidance: Guidance = field(default_factory=Guidance)
    lent: Sequence[Lent] = ()

    @property
    def reply_language(self) -> str:
        """Empty for the book's own, unless a teacher has named it."""
        return self.guidance.language or self.language

    @property
    def subject(self) -> str:
        """What the next follow-up will be about."""
        if self.task != "question":
            return self.entry.name if self.entry else ""
        return self.thread.subject if self.thread else self.words

    @property
    def gapped(self) -> str:
        """The sentence whose blank it wants filled, if it does."""
        return "" if self.choice or self.question.mode == "explain" else gapped_in(self.words)

    @property
    def wants_explaining(self) -> bool:
        """Whether it asks for more than one fact or one option."""
        is_fact = shape_of(self.words).is_single and self.question.mode != "explain"
        is_brief = self.choice or self.gapped or is_fact
        return self.task == "question" and not is_brief

    @property
    def has_subject(self) -> bool:
        """Whether its words are worth searching for, and do not only point at a place or the last answer."""
        return bool(own_terms(wording.subject_of(Item.removed_from(wording.without_mentions(self.words)))))


class Interpreter:
    """Of the questions about one book."""

    def __init__(
        self, pages: Sequence[Page], outline: Sequence[Section], layout: Layout | None = None
    ) -> None:
        """Give the book's `layout` if it is at hand, since it takes a while to make."""
        self._pages = pages
        self.contents = Contents(outline, pages)
        if layout:
            self._layout = layout

    @classmethod
    def of(cls, book: LoadedBook) -> "Interpreter":
        interpreter = cls(book.index.pages, (), book.layout)
        interpreter.contents = book.contents
        return interpreter

    @cached_property
    def _layout(self) -> Layout:
        return Layout(self._pages, self.contents)

    def interpret(self, question: Question, given: range, history: Sequence[Turn]) -> Inquiry:
        """`given` are the pages of the request's own scope. What the question names takes their place."""
        text = question.question
        self._require_page(question.page, "The page on screen")
        span, entry = self.span_of(question.scope, given)
        asked = Inquiry(
            question, text, question.task or "question", self.contents, span, entry, history=history
        )
        if question.selection:
            return _about(asked, self.selected(question.selection))
        if asked.task == "question" and (choice := MultipleChoice.read(text)):
            return replace(asked, choice=choice)
        if (pasted := wording.pasted_selection(text)) and (found := sentences_with(pasted[1], self._pages)):
            return _about(replace(asked, words=pasted[0].strip()), found)

        mentions = wording.mentions_in(text, on_screen=bool(question.page))
        if asked.task == "question" and (items := Item.named_in(text)):
            return self._about_items(asked, items, mentions)
        if fact := about_book.fact_asked(
            mentions[0].rest if mentions else text, in_conversation=bool(history)
        ):
            if fact == "author" and not mentions:
                return replace(asked, selected=self._layout.title_pages())
            return self._within(asked, mentions[0]) if mentions else asked
        if len(mentions) > 1 and asked.task == "question":
            return self._pointing(asked, mentions)

        mention = mentions[0] if mentions else None
        task = question.task or _task_of(text, mention, history)
        asked = replace(asked, task=task)
        if mention:
            narrows = task != "question" or mention.is_asked_of
            return self._within(asked, mention) if narrows else self._pointing(asked, mentions)
        title = wording.title_to_summarise(text) if task == "question" and not question.task else None
        if title and (entry := self.contents.titled(title, exactly=True)):
            return _narrowed(replace(asked, task="summary"), Span.of_entry(self.contents, entry), entry)
        return self._following(asked) if task in ("question", "quiz") else asked

    def span_of(self, scope: Scope | None, pages: range) -> tuple[Span, Entry | None]:
        """`pages` are the scope's."""
        if scope and scope.section:
            entry = self.contents.with_id(scope.section)
            return Span.of_entry(self.contents, entry), entry
        whole = len(pages) == len(self._pages)
        return Span(pages) if whole else Span.of_pages(self._pages[pages[0] - 1 : pages[-1]]), None

    def _within(self, asked: Inquiry, mention: wording.Mention) -> Inquiry:
        span, entry = self._place(mention, asked)
        if span is None:
            return replace(asked, missing=mention.written)
        asked = replace(asked, words=mention.rest)
        if asked.history and not asked.question.task and wording.only_moves_on(mention):
            last = asked.history[-1]
            again = last.task == "question" and last.subject
            asked = replace(asked, task="question", words=again) if again else asked
        return _narrowed(asked, span, entry)

    def _pointing(self, asked: Inquiry, mentions: Sequence[wording.Mention]) -> Inquiry:
        """A client's scope gives way if it would hide one of the places."""
        named = [(mention, self._place(mention, asked)[0]) for mention in mentions]
        _require_few(places := list(dict.fromkeys(place for _, place in named if place)))
        asked = replace(
            asked, places=places, missing=next((m.written for m, place in named if not place), None)
        )
        if all(
            place.pages[0] in asked.span.pages and place.pages[-1] in asked.span.pages for place in places
        ):
            return asked
        return self._widened(asked)

    def _about_items(
        self, asked: Inquiry, items: Sequence[Item], mentions: Sequence[wording.Mention]
    ) -> Inquiry:
        """Many books count from 1 in each chapter, so the nearest place is tried first."""
        layout, page = self._layout, asked.question.page
        _require_few([*items, *mentions])
        near = [self._place(mention, asked)[0] for mention in mentions]
        if page and (chapter := self.contents.at(page, "chapter")):
            near.append(Span.of_entry(self.contents, chapter))
        runs = [*(layout.of_span(s) for s in (*near, asked.span) if s), range(len(layout.pieces))]
        found = {item: next(filter(None, (item.pieces(layout, run) for run in runs)), []) for item in items}
        selected = [layout.pieces[n].quote for pieces in found.values() for n in pieces]
        missing = next((str(item) for item, pieces in found.items() if not pieces), None)
        asked = replace(asked, selected=selected, missing=missing)
        return asked if all(quote.page in asked.span.pages for quote in selected) else self._widened(asked)

    def _following(self, asked: Inquiry) -> Inquiry:
        """It keeps to the part that the last question named, unless it brings up what that part lacks."""
        if (thread := thread_of(asked.words, asked.history)) is None:
            return asked
        asked, last = replace(asked, thread=thread), asked.history[-1]
        if not (last.scope and last.scope_was_named):
            return asked
        first, final = last.scope["first_page"], last.scope["last_page"]
        absent = own_terms(asked.words).difference(
            *(terms(page.text) for page in self._pages[first - 1 : final])
        )
        if absent and any(absent.intersection(terms(page.text)) for page in self._pages):
            return asked
        return _narrowed(asked, Span(range(first, final + 1), last.scope["title"]))

    def _place(self, mention: wording.Mention, asked: Inquiry) -> tuple[Span | None, Entry | None]:
        return references.place_of(mention, self.contents, self._pages, asked.question.page)

    def _widened(self, asked: Inquiry) -> Inquiry:
        question = asked.question.model_copy(update={"scope": None})
        return replace(asked, question=question, span=Span(range(1, len(self._pages) + 1)), entry=None)

    def selected(self, selection: Selected) -> list[Sentence]:
        """The sentences that it touches."""
        self._require_page(page := selection.page, "The selection's page")
        pages = self._pages[page - 1 : page - 1 + _SELECTION_PAGES] if page else self._pages
        if found := sentences_with(selection.text, pages, loosely=bool(page), after=selection.before):
            return found
        raise InvalidInputError(
            f"The selected words are not {f'on page {page}' if page else 'in the book'}. "
            "Select a run of the book's text, and give the page on which it begins."
        )

    def _require_page(self, page: int | None, what: str) -> None:
        if page and page > len(self._pages):
            raise InvalidInputError(f"{what} is {page}, and the book has pages 1 to {len(self._pages)}.")


def _task_of(text: str, mention: wording.Mention | None, history: Sequence[Turn]) -> Task:
    if history and (asked := whereabouts(text)) and asked.points_back:  # "Which page is that on?"
        return "question"
    return wording.task_of(text, mention, begins_conversation=not history)


def _require_few(named: Sequence[object]) -> None:
    """Each is searched for by itself, and gets a share of the evidence."""
    if len(named) > _MOST_NAMED:
        raise InvalidInputError(
            f"The question names {len(named)} parts of the book, and the limit is {_MOST_NAMED}. "
            "Ask about fewer at a time, or name a run such as chapters 1 to 9."
        )


def _narrowed(asked: Inquiry, span: Span, entry: Entry | None = None) -> Inquiry:
    question = asked.question.model_copy(update={"scope": Scope(pages=(span.pages[0], span.pages[-1]))})
    return replace(asked, question=question, span=span, entry=entry, scope_was_named=True)


def _about(asked: Inquiry, selected: list[Sentence]) -> Inquiry:
    """A scope that comes with a selection says where else to look, if it holds the selection at all."""
    first, last = selected[0], selected[-1]
    thread = Thread(asked.words, first.text, "", first.page, first.start)
    asked = replace(asked, task="question", selected=selected, thread=thread)
    if not asked.has_subject and asked.question.mode == "answer":
        asked = replace(asked, question=asked.question.model_copy(update={"mode": "explain"}))
    if asked.question.scope and first.page in asked.span.pages and last.page in asked.span.pages:
        return asked
    return _narrowed(asked, Span.of_pages([first, last]))
