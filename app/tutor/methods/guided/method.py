"""Choose the kind of reply that an inquiry calls for, and gather its evidence."""

import hashlib
from functools import partial

from app.search.evidence import Selection
from app.settings import Settings
from app.tutor.book.parts import VERSION, parts_of
from app.tutor.history.kept_summaries import Summaries
from app.tutor.methods.guided import requests
from app.tutor.methods.guided.answer import Answering
from app.tutor.methods.guided.chooser import EvidenceChooser
from app.tutor.methods.guided.hint import Hinting
from app.tutor.methods.guided.summary import Summarising
from app.tutor.methods.listing import listing
from app.tutor.methods.protocol import Ready, Reply
from app.tutor.question.follow_ups import own_terms
from app.tutor.question.inquiry import Inquiry
from app.tutor.question.wording import is_courtesy, subject_of
from app.tutor.routing.planner import Plan
from app.tutor.schemas import Citation

_USUAL_LINE_TOKENS = 40


class Responder:
    def __init__(self, settings: Settings, chooser: EvidenceChooser, summaries: Summaries) -> None:
        self._settings = settings
        self._chooser = chooser
        self._summaries = summaries

    def reply_to(self, inquiry: Inquiry, plan: Plan) -> Reply:
        if inquiry.missing and inquiry.task != "question":
            return Ready(f"I could not find {inquiry.missing} in this book. Ask me to list the chapters.")
        if inquiry.task == "contents":
            return listing(inquiry, plan.book.index.pages)
        if inquiry.task == "summary":
            return self._summary(inquiry, plan)
        if is_courtesy(inquiry.words) and not inquiry.selected:
            return Ready("I am glad to help. Ask me about the book, or for a summary of any chapter.")
        evidence = self._evidence(inquiry, plan)
        if not evidence.quotes:
            return Ready(_nothing_found(inquiry))
        if inquiry.question.mode == "hint":
            return Hinting(inquiry.thread.restated if inquiry.thread else inquiry.words, evidence)
        return Answering(inquiry, evidence)

    def _evidence(self, inquiry: Inquiry, plan: Plan) -> Selection:
        wide = inquiry.question.mode == "explain"
        if not (selected := inquiry.selected):
            return self._chooser.choose(plan, inquiry.words, inquiry.thread, wide=wide)
        passage = " ".join(sentence.text for sentence in selected)
        if not own_terms(subject_of(inquiry.words)):
            return Selection(selected, [passage])
        found = self._chooser.choose(plan, inquiry.words, inquiry.thread)
        others = [quote for quote in found.quotes if quote not in selected]
        quotes = list(dict.fromkeys([*found.quotes[:1], *selected, *others]))
        return Selection(quotes, [passage, *(quote.text for quote in others)], found.answer)

    def _summary(self, inquiry: Inquiry, plan: Plan) -> Reply:
        question, key = inquiry.question, _summary_key(inquiry, plan, self._settings.paraphrase)
        # A temperature asks for variety, and a forced path for that path's work.
        shared = not question.temperature and not question.path
        if shared and (kept := self._summaries.find(plan.book.id, key)):
            citations = [Citation.model_validate(citation) for citation in kept.citations]
            return Ready(kept.text, True, citations, makes_claims=True, notes=kept.notes)
        most = question.token_limit and question.token_limit // _USUAL_LINE_TOKENS
        if not (parts := parts_of(inquiry.stretch, inquiry.contents, plan.book.index, most)):
            return Ready(f"{inquiry.stretch.title or 'The book'} has no text that I can read.")
        keep = partial(self._summaries.keep, plan.book.id, key) if shared else None
        return Summarising(question, parts, self._settings, keep)


def _summary_key(inquiry: Inquiry, plan: Plan, paraphrase: str) -> str:
    question, stretch = inquiry.question, inquiry.stretch
    made_from = (
        [(page.page, page.label, page.text) for page in plan.book.pages(stretch.pages)],
        (stretch.start, stretch.end, [entry.title for entry in stretch.entries(inquiry.contents)]),
        (plan.decoder.info.fingerprint, paraphrase, VERSION),
        requests.summary([], simply=question.mode == "explain"),
        question.token_limit,
    )
    return hashlib.sha256(repr(made_from).encode()).hexdigest()


def _nothing_found(inquiry: Inquiry) -> str:
    if title := inquiry.stretch.title:
        return f"I found nothing about that in this part of the book ({title}). Try a wider scope."
    return "The book does not seem to say. If you think that it does, try other words."
