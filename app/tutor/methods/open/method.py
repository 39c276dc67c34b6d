"""Choose the kind of reply that an inquiry calls for, and gather what the decoder is to read for it."""

import hashlib
from dataclasses import replace
from functools import partial

from app.library.kinds import ENGLISH
from app.library.text import one_line
from app.search.key_sentences import stands_alone
from app.search.passages import PassageSearch
from app.settings import Settings
from app.tutor.book.parts import VERSION, parts_of
from app.tutor.history.kept_summaries import Summaries
from app.tutor.methods.looked_up import looked_up, nothing_found
from app.tutor.methods.open import prompts, quiz, threads
from app.tutor.methods.open.answer import Answering
from app.tutor.methods.open.budget import Budget
from app.tutor.methods.open.choice import Choosing
from app.tutor.methods.open.evidence import Gathering
from app.tutor.methods.open.finding import Finder, Found, Sureness, key_sentences
from app.tutor.methods.open.hint import Hinting, rung_of
from app.tutor.methods.open.summary import Summarising
from app.tutor.methods.protocol import Ready, Reply
from app.tutor.methods.sharing import SharedRuns
from app.tutor.question.choices import MultipleChoice
from app.tutor.question.follow_ups import own_terms
from app.tutor.question.inquiry import Inquiry
from app.tutor.question.language import is_foreign
from app.tutor.question.wording import subject_of
from app.tutor.routing.planner import Plan
from app.tutor.schemas import Citation
from app.tutor.writing.writer import Writer

_USUAL_PARAGRAPH_TOKENS = 60
_QUIZ_TOKENS = 250


class OpenMethod:
    name = "open"

    def __init__(self, settings: Settings, search: PassageSearch, summaries: Summaries) -> None:
        self._settings = settings
        self._search = search
        self._summaries = summaries
        self._runs = SharedRuns()

    def history_tokens(self, plan: Plan) -> int:
        return Budget.of(plan, self._settings).history_tokens

    async def understood(self, inquiry: Inquiry, writer: Writer) -> Inquiry:
        """An English book is searched by models that know only English. Any other's know many languages."""
        index = writer.plan.book.index
        if inquiry.task != "question" or index.language != ENGLISH or not is_foreign(inquiry.words, index):
            return inquiry
        ask = partial(prompts.request, words=prompts.translate(inquiry.words))
        english = await writer.draft(ask, [], min(len(inquiry.words), writer.plan.framing.answer_tokens))
        return replace(inquiry, words=one_line(english), translated=True) if english else inquiry

    def reply_to(self, inquiry: Inquiry, plan: Plan) -> Reply:
        if ready := looked_up(inquiry, plan.book):
            return ready
        budget = Budget.of(plan, self._settings)
        if inquiry.task == "summary":
            return self._summary(inquiry, plan, budget)
        if inquiry.task == "quiz":
            return self._quiz(inquiry, plan, budget)
        if inquiry.question.mode == "hint":
            return self._hint(inquiry, plan, budget)
        if quiz.is_answered_by(inquiry):
            question = inquiry.history[-1].answer
            found = self._finder(inquiry, plan, budget).searched(question, [])
            return Answering(inquiry, found.reading, prompts.mark(question, inquiry.question.question))

        found = self._finder(inquiry, plan, budget).find()
        # A decoder that holds the book decides for itself.
        if found.sureness is Sureness.NOTHING and (plan.route.path != "whole_book" or not found.reading.hits):
            return Ready(nothing_found(inquiry))
        if inquiry.choice and found.sureness and plan.decoder.info.in_process:
            return Choosing(inquiry.choice, found.reading)
        reading = found.reading if found.sureness else replace(found.reading, excerpts=[], quotes=[])
        return Answering(inquiry, reading, _request(inquiry, found, budget))

    def _finder(self, inquiry: Inquiry, plan: Plan, budget: Budget) -> Finder:
        return Finder(self._search, plan.book, inquiry, budget.evidence_tokens)

    def _hint(self, inquiry: Inquiry, plan: Plan, budget: Budget) -> Reply:
        rung, question = rung_of(inquiry)
        if question != inquiry.question.question and own_terms(question):
            inquiry = replace(inquiry, words=question, thread=None, choice=MultipleChoice.read(question))
        elif inquiry.selected:
            question = " ".join(quote.text for quote in inquiry.selected)
        elif inquiry.thread:
            question = threads.in_full(inquiry.words, inquiry.history)
            inquiry = replace(inquiry, words=question, thread=None)
        found = self._finder(inquiry, plan, budget).find()
        if not (found.sureness and found.reading.sentences):
            return Ready(nothing_found(inquiry))
        return Hinting(question, rung, found.reading)

    def _quiz(self, inquiry: Inquiry, plan: Plan, budget: Budget) -> Reply:
        book = plan.book
        if inquiry.has_subject:
            found = self._finder(inquiry, plan, budget).searched(subject_of(inquiry.words), [])
            facts = [*found.reading.quotes, *found.reading.sentences] if found.sureness else []
        else:
            last = [] if inquiry.scope_was_named else threads.last_quotes(inquiry.history)
            facts = [*last, *key_sentences(book, inquiry.stretch)]
        if not (facts := list(dict.fromkeys(filter(stands_alone, facts))) or facts):
            return Ready(nothing_found(inquiry))
        fact = quiz.next_fact(facts, inquiry)
        gathering = Gathering(book, book.layout.of_stretch(inquiry.stretch), _QUIZ_TOKENS)
        gathering.take_around([fact], 1)
        return quiz.Quizzing(fact, gathering.reading())

    def _summary(self, inquiry: Inquiry, plan: Plan, budget: Budget) -> Reply:
        question, book = inquiry.question, plan.book
        most = question.token_limit and question.token_limit // _USUAL_PARAGRAPH_TOKENS
        if not (parts := parts_of(inquiry.stretch, inquiry.contents, book.index, most)):
            return Ready(f"{inquiry.stretch.title or 'The book'} has no text that I can read.")
        title = (
            f"“{inquiry.stretch.title}”, a part of a book"
            if inquiry.stretch.title
            else f"the book “{book.title}”"
        )
        simply = question.mode == "explain"
        requests = (
            prompts.opening(),
            prompts.overview(title, simply=simply),
            prompts.summary(1, simply=simply),
        )
        made_from = (parts, requests, plan.decoder.info.fingerprint, budget, VERSION, question.token_limit)
        key = hashlib.sha256(repr(made_from).encode()).hexdigest()
        # A temperature asks for variety, and a forced path for that path's work.
        shared = not question.temperature and not question.path
        keep = partial(self._summaries.keep, book.id, key) if shared else None
        reply = Summarising(question, title, parts, book, budget.evidence_tokens, keep)
        if shared and (kept := self._summaries.find(book.id, key)):
            citations = [Citation.model_validate(citation) for citation in kept.citations]
            return Ready(kept.text, True, citations, True, kept.notes, reply.sources)
        return self._runs.share((book.id, key), reply) if shared else reply


def _request(inquiry: Inquiry, found: Found, budget: Budget) -> str:
    question = inquiry.question
    asked = question.question if inquiry.translated else inquiry.words
    if found.in_full and not own_terms(asked):
        asked = prompts.meaning(asked, found.in_full)
    if inquiry.choice:
        words = prompts.choose_and_explain(str(inquiry.choice))
    else:
        words = (prompts.simply if question.mode == "explain" else prompts.answer)(asked, budget.answer_words)
    if inquiry.selected:
        words = prompts.about(" ".join(quote.text for quote in inquiry.selected)) + words
    if inquiry.translated:
        words += prompts.IN_THEIR_LANGUAGE
    if found.sureness < Sureness.CLEAR:
        words += prompts.IF_NOT_COVERED
    return words if found.sureness else prompts.NOTHING_FOUND + words
