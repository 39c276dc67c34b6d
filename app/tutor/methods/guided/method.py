"""Choose the kind of reply that an inquiry calls for, and gather its evidence."""

import hashlib
from functools import partial

from app.books.parts import VERSION, parts_of
from app.retrieval.evidence import Selection
from app.settings import Settings
from app.tutor.history.kept_summaries import Summaries
from app.tutor.methods.guided import requests
from app.tutor.methods.guided.answer import Answering
from app.tutor.methods.guided.chooser import EvidenceChooser
from app.tutor.methods.guided.hint import Hinting
from app.tutor.methods.guided.summary import Summarising
from app.tutor.methods.looked_up import looked_up, nothing_found
from app.tutor.methods.protocol import Ready, Reply
from app.tutor.methods.sharing import SharedRuns
from app.tutor.query.inquiry import Inquiry
from app.tutor.routing.planner import Plan
from app.tutor.schemas import Citation
from app.tutor.writing.writer import Writer

_USUAL_LINE_TOKENS = 40
_HISTORY_SHARE_OF_RESERVE = 0.25


class Responder:
    name = "guided"

    def __init__(self, settings: Settings, chooser: EvidenceChooser, summaries: Summaries) -> None:
        self._settings = settings
        self._chooser = chooser
        self._summaries = summaries
        self._runs = SharedRuns()

    def history_tokens(self, plan: Plan) -> int:
        return int(_HISTORY_SHARE_OF_RESERVE * self._settings.reserve_tokens)

    async def understood(self, inquiry: Inquiry, writer: Writer) -> Inquiry:
        """A very small decoder has nothing to add."""
        return inquiry

    def reply_to(self, inquiry: Inquiry, plan: Plan) -> Reply:
        if inquiry.question.without_book:
            return Answering(inquiry, Selection([], []))
        if ready := looked_up(inquiry, plan.book):
            return ready
        if inquiry.task == "summary":
            return self._summary(inquiry, plan)
        if inquiry.task == "quiz":
            return Ready("Open Practise for questions on this book. I mark your answers there.", True)
        evidence = self._evidence(inquiry, plan)
        if not evidence.quotes:
            return Ready(nothing_found(inquiry))
        if inquiry.question.mode == "hint":
            return Hinting(inquiry.thread.restated if inquiry.thread else inquiry.words, evidence)
        return Answering(inquiry, evidence)

    def _evidence(self, inquiry: Inquiry, plan: Plan) -> Selection:
        wide = inquiry.question.mode == "explain"
        if not (selected := inquiry.selected):
            return self._chooser.choose(plan, inquiry.words, inquiry.thread, wide=wide)
        passage = " ".join(sentence.text for sentence in selected)
        if not inquiry.has_subject:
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
        if not (parts := parts_of(inquiry.span, inquiry.contents, plan.book.index, most)):
            return Ready(f"{inquiry.span.title or 'The book'} has no text that I can read.")
        if not shared:
            return Summarising(question, parts, self._settings, None)
        keep = partial(self._summaries.keep, plan.book.id, key)
        return self._runs.share((plan.book.id, key), Summarising(question, parts, self._settings, keep))


def _summary_key(inquiry: Inquiry, plan: Plan, paraphrase: str) -> str:
    question, span = inquiry.question, inquiry.span
    made_from = (
        [(page.page, page.label, page.text) for page in plan.book.pages(span.pages)],
        (span.start, span.end, [entry.title for entry in span.entries(inquiry.contents)]),
        (plan.decoder.info.fingerprint, paraphrase, VERSION),
        requests.summary([], simply=question.mode == "explain"),
        question.token_limit,
    )
    return hashlib.sha256(repr(made_from).encode()).hexdigest()
