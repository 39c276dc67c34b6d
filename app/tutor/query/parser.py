"""Work out what a question asks for, and of which pages. No model is run."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from app.books.items import Item
from app.books.locating import sentences_with
from app.books.shelf import LoadedBook
from app.books.spans import Span
from app.errors import InvalidInputError
from app.index.book_index import Sentence
from app.index.words import terms
from app.retrieval.evidence import Lent
from app.tutor.guidance import Guidance
from app.tutor.history.state import Part, State
from app.tutor.history.tables import Turn
from app.tutor.query import intent
from app.tutor.query.about_book import fact_asked
from app.tutor.query.follow_ups import own_terms, subject_followed
from app.tutor.query.pasted import MultipleChoice, gapped_in
from app.tutor.query.references import Mention, mentions_in, span_named, without_mentions
from app.tutor.query.shape import shape_of
from app.tutor.query.whereabouts import Whereabouts, whereabouts
from app.tutor.schemas import Mode, Question, Selected, Task, span_of

Kind = Literal[
    "question", "request", "problems", "sheet", "feedback", "check", "calculate", "hint",
    "lesson", "quiz", "plan", "progress", "find",
    "answer", "stuck", "reveal", "next",
]  # fmt: skip
"""Of message. Those on the last line reply to the tutor."""

_SELECTION_PAGES = 3
_MOST_NAMED = 8


@dataclass(frozen=True)
class ParsedQuery:
    question: Question
    """As it was sent."""
    book: LoadedBook
    words: str
    """What is searched for and put to the decoder."""
    task: Task
    mode: Mode
    span: Span
    """The pages to answer from."""
    history: Sequence[Turn] = ()
    guidance: Guidance = field(default_factory=Guidance)
    span_was_named: bool = False
    """Whether the question or its selection chose the span, and not the client."""
    follows: str | None = None
    """The subject on which a follow-up leans. None for a question that stands alone."""
    selected: Sequence[Sentence] = ()
    """Words of the book that it is about: a selection, a numbered item or the title page."""
    places: Sequence[Span] = ()
    """Parts that it names without keeping to them. Each is to be read."""
    missing: str | None = None
    """A part that it names and the book lacks, as it was written."""
    choice: MultipleChoice | None = None
    whereabouts: Whereabouts | None = None
    """Set if it asks where the book treats a subject, or how often."""
    language: str = ""
    """The English name of the learner's language, if `words` were translated from it."""
    lent: Sequence[Lent] = ()
    user_id: str = ""
    state: State = field(default_factory=State)
    """As the last turn left it."""
    kind: Kind = "question"
    restated: bool = False
    """Whether `words` are the decoder's, made to stand without the conversation."""
    topic: str = ""
    """What to search for, if `words` would mislead: an analogy's subject, or a calculation's method."""

    @property
    def is_request(self) -> bool:
        """Whether the tutor is to make something up."""
        return self.kind in ("request", "problems")

    @property
    def asked(self) -> str:
        """In the learner's own words, less any that name a part of the book."""
        return self.question.question if self.language or self.restated or self.topic else self.words

    @property
    def problem(self) -> str:
        """What is to be worked out. One such as "and for ten years?" has its other figures in the last."""
        last = self.history[-1] if self.history and not self.restated else None
        earlier = f"The last problem was: {last.question}\nNow: " if last and last.equations else ""
        return earlier + " ".join([*(quote.text for quote in self.selected), self.words])

    @property
    def named(self) -> Sequence[Span]:
        """The parts of the book that the message names."""
        return self.places or [self.span] * self.span_was_named

    @property
    def reply_language(self) -> str:
        """The language to answer in. Empty for the book's own."""
        return self.guidance.language or self.language

    @property
    def subject(self) -> str:
        """What the next follow-up will be about."""
        if self.task != "question":
            return self.span.entry.name if self.span.entry else ""
        if self.is_request and self.topic:
            return self.topic
        return self.words if self.follows is None else self.follows

    @property
    def gapped(self) -> str:
        """The sentence whose blank is to be filled, if there is one."""
        return "" if self.choice or self.mode == "explain" else gapped_in(self.words)

    @property
    def wants_explanation(self) -> bool:
        """Whether it asks for more than one fact or one option."""
        is_fact = shape_of(self.words).is_single and self.mode != "explain"
        is_fact = is_fact and self.kind == "question"
        return self.task == "question" and not (self.choice or self.gapped or is_fact)

    @property
    def has_subject(self) -> bool:
        """Whether its words are worth searching for, and do not only point at a place or the last answer."""
        return bool(own_terms(intent.subject_of(Item.removed_from(without_mentions(self.words)))))

    def reworded(self, words: str) -> "ParsedQuery":
        query = replace(self, words=words)
        return replace(query, whereabouts=_whereabouts_of(query))


def parse(question: Question, book: LoadedBook, history: Sequence[Turn], guidance: Guidance) -> ParsedQuery:
    """A part of the book that the question names takes the place of the request's own scope."""
    span, mode = span_of(book, question.scope), guidance.mode_for(question.mode)
    _require_page(book, question.page, "The page on screen")
    task = question.task or "question"
    query = ParsedQuery(question, book, question.question, task, mode, span, history, guidance)
    query = replace(query, state=State.after(history))
    if task in ("lesson", "continue") and question.scope:  # a button's words are only its label
        return query
    query = _placed(query)
    return replace(query, whereabouts=_whereabouts_of(query))


def sentences_selected(book: LoadedBook, selection: Selected) -> list[Sentence]:
    """The sentences that a selection touches. Raises if its words are not in the book."""
    _require_page(book, page := selection.page, "The selection's page")
    pages = book.pages(range(page, page + _SELECTION_PAGES)) if page else book.index.pages
    if found := sentences_with(selection.text, pages, loosely=bool(page), after=selection.before):
        return found
    raise InvalidInputError(
        f"The selected words are not {f'on page {page}' if page else 'in the book'}. "
        "Select a run of the book's text, and give the page on which it begins."
    ).plainly(
        "What you selected is not in the book's text. It may be in a picture or a margin. "
        "Select a sentence next to it, or ask about the page."
    )


def _placed(query: ParsedQuery) -> ParsedQuery:
    """The query with its task and the part of the book that it is about."""
    question, book, text = query.question, query.book, query.words
    if question.selection:
        return _about(query, sentences_selected(book, question.selection))
    if query.task == "question" and (choice := MultipleChoice.read(text)):
        return replace(query, choice=choice)
    if (pasted := intent.pasted_selection(text)) and (found := sentences_with(pasted[1], book.index.pages)):
        return _about(replace(query, words=pasted[0].strip()), found)

    mentions = mentions_in(text, on_screen=bool(question.page))
    mention = mentions[0] if mentions else None
    if query.task == "question" and (items := Item.named_in(text)):
        return _about_items(query, items, mentions)
    if fact := fact_asked(mention.rest if mention else text, in_conversation=bool(query.history)):
        if fact == "author" and not mention:
            return replace(query, selected=book.layout.title_pages())
        return _within(query, mention) if mention else query
    if len(mentions) > 1 and query.task == "question":
        return _pointing(query, mentions)

    query = replace(query, task=question.task or _task_of(text, mention, query.history))
    if mention:
        narrows = query.task != "question" or mention.is_asked_of
        return _within(query, mention) if narrows else _pointing(query, mentions)
    title = intent.title_to_summarise(text) if query.task == "question" and not question.task else None
    if title and (entry := book.contents.titled(title, exactly=True)):
        return _narrowed(replace(query, task="summary"), Span.of_entry(entry))
    return _following(query) if query.task in ("question", "quiz") else query


def _task_of(text: str, mention: Mention | None, history: Sequence[Turn]) -> Task:
    if history and (asked := whereabouts(text)) and asked.points_back:  # "Which page is that on?"
        return "question"
    return intent.task_of(text, mention, begins_conversation=not history)


def _whereabouts_of(query: ParsedQuery) -> Whereabouts | None:
    """One that has no subject of its own takes the conversation's. A hint may not pick an option."""
    if query.task != "question" or query.selected or query.places:
        return None
    if choice := query.choice:
        return None if query.mode == "hint" else whereabouts(choice.stem, choice.options)
    asked = whereabouts(query.words)
    if asked is None or not asked.points_back:
        return asked
    earlier = query.follows or ""
    subjects = before.subjects if (before := whereabouts(earlier)) else [intent.subject_of(earlier)]
    return replace(asked, subjects=subjects) if any(subjects) else None


def _about(query: ParsedQuery, selected: list[Sentence]) -> ParsedQuery:
    """A scope that comes with a selection says where else to look, if it holds the selection at all."""
    first, last = selected[0], selected[-1]
    query = replace(query, task="question", selected=selected, follows=first.text)
    if not query.has_subject and query.mode == "answer":
        query = replace(query, mode="explain")
    if query.question.scope and query.span.holds(first) and query.span.holds(last):
        return query
    return _narrowed(query, Span.of_pages([first, last]))


def _about_items(query: ParsedQuery, items: Sequence[Item], mentions: Sequence[Mention]) -> ParsedQuery:
    """Many books count from 1 in each chapter, so the nearest place is tried first."""
    book, layout, page = query.book, query.book.layout, query.question.page
    _require_few([*items, *mentions])
    near = [span_named(mention, book, query.question) for mention in mentions]
    if page and (chapter := book.contents.at(page, query.question.offset, "chapter")):
        near.append(Span.of_entry(chapter))
    runs = [layout.of_span(span) for span in (*near, query.span, book.whole) if span]
    found = {item: next(filter(None, (item.pieces(layout, run) for run in runs)), []) for item in items}
    selected = [layout.pieces[n].quote for pieces in found.values() for n in pieces]
    missing = next((str(item) for item, pieces in found.items() if not pieces), None)
    return _reaching(replace(query, selected=selected, missing=missing), map(Span.of_sentence, selected))


def _within(query: ParsedQuery, mention: Mention) -> ParsedQuery:
    if (span := span_named(mention, query.book, query.question)) is None:
        return replace(query, missing=mention.written)
    query = replace(query, words=mention.rest)
    if query.history and not query.question.task and intent.only_moves_on(mention):
        last = query.history[-1]
        if last.task == "question" and last.subject:
            query = replace(query, task="question", words=last.subject)
    return _narrowed(query, span)


def _pointing(query: ParsedQuery, mentions: Sequence[Mention]) -> ParsedQuery:
    named = [(mention, span_named(mention, query.book, query.question)) for mention in mentions]
    _require_few(places := list(dict.fromkeys(place for _, place in named if place)))
    missing = next((mention.written for mention, place in named if not place), None)
    return _reaching(replace(query, places=places, missing=missing), places)


def _following(query: ParsedQuery) -> ParsedQuery:
    """A follow-up keeps to the part that the last question named, unless it brings up what that lacks."""
    if (subject := subject_followed(query.words, query.history)) is None:
        return query
    query, last = replace(query, follows=subject), query.history[-1]
    if not (last.scope and last.scope_was_named):
        return query
    span = Part.model_validate(last.scope).span
    texts = map(span.text_of, query.book.pages(span.pages))
    absent = own_terms(query.words).difference(*map(terms, texts))
    if absent and any(absent.intersection(terms(page.text)) for page in query.book.index.pages):
        return query
    return _narrowed(query, span)


def _narrowed(query: ParsedQuery, span: Span) -> ParsedQuery:
    return replace(query, span=span, span_was_named=True)


def _reaching(query: ParsedQuery, parts: Iterable[Span]) -> ParsedQuery:
    """A client's scope gives way to the whole book if it would hide any of these parts."""
    return query if all(map(query.span.covers, parts)) else replace(query, span=query.book.whole)


def _require_page(book: LoadedBook, page: int | None, what: str) -> None:
    if page and page > (count := len(book.index.pages)):
        raise InvalidInputError(f"{what} is {page}, and the book has pages 1 to {count}.")


def _require_few(named: Sequence[object]) -> None:
    """Each part is searched for by itself, and gets a share of the evidence."""
    if len(named) > _MOST_NAMED:
        raise InvalidInputError(
            f"The question names {len(named)} parts of the book, and the limit is {_MOST_NAMED}. "
            "Ask about fewer at a time, or name a run such as chapters 1 to 9."
        )
