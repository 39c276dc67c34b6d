"""Choose the kind of reply that an inquiry calls for, and gather what the decoder is to read for it."""

import hashlib
from contextlib import suppress
from dataclasses import replace
from functools import partial

from app.books.key_sentences import stands_alone
from app.books.parts import parts_of
from app.errors import PromptTooLongError
from app.library.kinds import ENGLISH
from app.retrieval.passages import PassageSearch
from app.settings import Settings
from app.tutor.history.kept_summaries import Summaries
from app.tutor.methods import placing
from app.tutor.methods.looked_up import looked_up, nothing_found
from app.tutor.methods.open import prompts, quiz, threads
from app.tutor.methods.open.answer import Answering, Probing
from app.tutor.methods.open.budget import Budget
from app.tutor.methods.open.choice import Choosing
from app.tutor.methods.open.evidence import Reading
from app.tutor.methods.open.finding import Finder, Found, key_sentences, with_lent
from app.tutor.methods.open.hint import Hinting, rung_of
from app.tutor.methods.open.outright import outright
from app.tutor.methods.open.puzzlement import plainly_put
from app.tutor.methods.open.requests import Request, request_for
from app.tutor.methods.open.summary import Summarising, paragraphs_for
from app.tutor.methods.open.sureness import Sureness
from app.tutor.methods.open.translation import translated
from app.tutor.methods.protocol import Ready, Reply
from app.tutor.methods.sharing import SharedRuns
from app.tutor.query.choices import MultipleChoice
from app.tutor.query.follow_ups import own_terms
from app.tutor.query.inquiry import Inquiry
from app.tutor.query.language import is_foreign
from app.tutor.query.shape import assumed_by
from app.tutor.query.whereabouts import Asks
from app.tutor.query.wording import subject_of
from app.tutor.routing.planner import Plan
from app.tutor.schemas import Citation
from app.tutor.verify.checker import Checker
from app.tutor.writing.writer import Writer

_USUAL_PARAGRAPH_TOKENS = 60


class OpenMethod:
    name = "open"

    def __init__(
        self, settings: Settings, search: PassageSearch, summaries: Summaries, checker: Checker
    ) -> None:
        self._settings = settings
        self._search = search
        self._summaries = summaries
        self._checker = checker
        self._runs = SharedRuns()

    def history_tokens(self, plan: Plan) -> int:
        return Budget.of(plan, self._settings).history_tokens

    async def understood(self, inquiry: Inquiry, writer: Writer) -> Inquiry:
        """An English book is searched by models that know only English. Any other's know many languages."""
        index = writer.plan.book.index
        foreign = (
            inquiry.task == "question" and index.language == ENGLISH and is_foreign(inquiry.words, index)
        )
        with suppress(PromptTooLongError):  # the answer meets the same refusal, and takes another path
            return await translated(inquiry, writer) if foreign else inquiry
        return inquiry

    def reply_to(self, inquiry: Inquiry, plan: Plan) -> Reply:
        if inquiry.question.without_book:
            return self._unaided(inquiry, plan)
        if ready := looked_up(inquiry, plan.book):
            return ready
        if inquiry.task == "summary":
            return self._summary(inquiry, plan)
        if inquiry.task == "quiz":
            return self._quiz(inquiry, plan)
        if (asked := placing.asked_by(inquiry)) and asked.asks is Asks.WHERE and not inquiry.choice:
            return self._place(asked.subjects[0], inquiry, plan)
        if inquiry.question.mode == "hint":
            return self._hint(inquiry, plan)
        if quiz.is_answered_by(inquiry):
            return self._marking(inquiry, plan)
        return self._answer(inquiry, plan)

    def _answer(self, inquiry: Inquiry, plan: Plan) -> Reply:
        finder, decoder = self._finder(inquiry, plan), plan.decoder.info
        # A decoder that holds the book may use any of it, and is not overruled by search.
        held = finder.everything() if plan.route.path == "whole_book" else []

        def answering(found: Found) -> Answering:
            request = request_for(inquiry, found, Budget.of(plan, self._settings), decoder)
            sources = [*found.reading.sentences, *held]
            quotes = list(dict.fromkeys([*found.against, *found.reading.quotes]))
            return Answering(inquiry, replace(found.reading, sentences=sources, quotes=quotes), request)

        found = with_lent(finder.find(), inquiry.lent)
        if found.in_full and (plain := plainly_put(inquiry, self._checker)):
            return self._answer(plain, plan)
        if (assumed := assumed_by(inquiry.words)) and plan.book.index.language == ENGLISH:
            found = replace(found, against=self._checker.contradicting(assumed, found.reading.sentences))
        if found.sureness is not Sureness.NOTHING:
            if decoder.is_small and (ready := outright(inquiry, found.reading)):
                return ready
            choice = inquiry.choice
            return Choosing(choice, found.reading) if choice and decoder.in_process else answering(found)
        if found.in_full:
            reading = replace(found.reading, sentences=[*found.reading.sentences, *held])
            doubtful = replace(found, sureness=Sureness.DOUBTFUL)
            return Probing(inquiry, reading, self._checker, lambda _: answering(doubtful))
        if held:
            return Probing(
                inquiry,
                Reading(sentences=held),
                self._checker,
                lambda quotes: answering(finder.around(quotes)),
            )
        return Ready(nothing_found(inquiry))

    def _place(self, subject: str, inquiry: Inquiry, plan: Plan) -> Reply:
        found = self._finder(inquiry, plan).searched(subject)
        if found.sureness and found.reading.quotes:
            return placing.pointed_at(found.reading.quotes[0], inquiry, plan.book)
        return Ready(nothing_found(inquiry))

    def _unaided(self, inquiry: Inquiry, plan: Plan) -> Reply:
        if inquiry.choice and plan.decoder.info.in_process:
            return Choosing(inquiry.choice, Reading(), prompts.BECAUSE_UNAIDED)
        task = prompts.JUSTIFY if inquiry.choice else prompts.RECALL
        if not plan.decoder.info.is_small:
            task += prompts.at_most(Budget.of(plan, self._settings).answer_words)
        return Answering(inquiry, Reading(), Request(prompts.asking(inquiry.question.question, task)))

    def _hint(self, inquiry: Inquiry, plan: Plan) -> Reply:
        rung, question = rung_of(inquiry)
        if question != inquiry.question.question and own_terms(question):
            inquiry = replace(inquiry, words=question, thread=None, choice=MultipleChoice.read(question))
        elif inquiry.thread and not inquiry.selected:
            question = threads.in_full(inquiry.words, inquiry.history)
            inquiry = replace(inquiry, words=question, thread=None)
        found = self._finder(inquiry, plan).find()
        if not (found.sureness and found.reading.sentences):
            return Ready(nothing_found(inquiry))
        if inquiry.selected and not inquiry.has_subject:
            question = " ".join(quote.text for quote in inquiry.selected)
        can_check = self._checker.has_model and plan.book.index.language == ENGLISH
        return Hinting(question, rung, found.reading, self._checker if can_check else None)

    def _quiz(self, inquiry: Inquiry, plan: Plan) -> Reply:
        finder = self._finder(inquiry, plan)
        if inquiry.has_subject:
            found = finder.searched(subject_of(inquiry.words))
            facts = [*found.reading.quotes, *found.reading.sentences] if found.sureness else []
        else:
            last = [] if inquiry.scope_was_named else threads.last_quotes(inquiry.history)
            facts = [*last, *key_sentences(plan.book, inquiry.span)]
        if not (facts := list(dict.fromkeys(filter(stands_alone, facts))) or facts):
            return Ready(nothing_found(inquiry))
        fact = quiz.next_fact(facts, inquiry)
        return quiz.Quizzing(fact, finder.around([fact]).reading)

    def _marking(self, inquiry: Inquiry, plan: Plan) -> Reply:
        question = inquiry.history[-1].answer
        reading = self._finder(inquiry, plan).searched(question).reading
        if plan.decoder.info.is_small:  # it calls any answer right
            request = Request(prompts.asking(question, prompts.STATE), grounded=True, alone=True)
            return Answering(inquiry, reading, replace(request, lead="Compare your answer with this:\n\n"))
        return Answering(inquiry, reading, Request(prompts.mark(question, inquiry.question.question)))

    def _summary(self, inquiry: Inquiry, plan: Plan) -> Reply:
        question, book, limit = inquiry.question, plan.book, inquiry.question.token_limit
        parts = parts_of(
            inquiry.span, inquiry.contents, book.index, limit and limit // _USUAL_PARAGRAPH_TOKENS
        )
        if not parts:
            return Ready(f"{inquiry.span.title or 'The book'} has no text that I can read.")
        title = f"“{inquiry.span.title}”" if inquiry.span.title else f"the book “{book.title}”"
        budget_chars = Budget.of(plan, self._settings).evidence_tokens * book.chars_per_token
        paragraphs = paragraphs_for(title, parts, budget_chars, simply=question.mode == "explain")
        cited = [sentence for part in parts for sentence in part.cited]
        if question.temperature or question.path:  # the one asks for variety, the other for that path's work
            return Summarising(paragraphs, cited, limit, None)

        made_from = (paragraphs, prompts.opening(), plan.decoder.info.fingerprint, limit)
        key = hashlib.sha256(repr(made_from).encode()).hexdigest()
        reply = Summarising(paragraphs, cited, limit, partial(self._summaries.keep, book.id, key))
        if kept := self._summaries.find(book.id, key):
            citations = [Citation.model_validate(citation) for citation in kept.citations]
            return Ready(kept.text, True, citations, True, kept.notes, reply.sources)
        return self._runs.share((book.id, key), reply)

    def _finder(self, inquiry: Inquiry, plan: Plan) -> Finder:
        budget = Budget.of(plan, self._settings, inquiry.question.evidence_scale or 1)
        return Finder(self._search, plan.book, inquiry, budget, small=plan.decoder.info.is_small)
