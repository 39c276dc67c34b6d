"""Choose the kind of reply that a query calls for, and find its evidence."""

import re
from collections.abc import Callable
from dataclasses import replace

from app.library.kinds import ENGLISH
from app.retrieval.confidence import Confidence
from app.retrieval.search import PassageSearch
from app.tutor.finder import Finder, GuardedFinder
from app.tutor.history.kept_summaries import Summaries
from app.tutor.query.parser import ParsedQuery
from app.tutor.query.shape import assumed_by
from app.tutor.query.whereabouts import Asks
from app.tutor.replies.calculation import Calculation
from app.tutor.replies.check import Check, Key
from app.tutor.replies.coaching import Coaching
from app.tutor.replies.explain import Explanation
from app.tutor.replies.held_back import guarded
from app.tutor.replies.hint import hint_for
from app.tutor.replies.lesson import Lessons
from app.tutor.replies.look_up import looked_up, read_off
from app.tutor.replies.multiple_choice import Choice
from app.tutor.replies.place import pointed_at
from app.tutor.replies.probe import Probe
from app.tutor.replies.quiz import quiz_for
from app.tutor.replies.repeats import Unrepeated
from app.tutor.replies.reply import Reply, Stated, nothing_found
from app.tutor.replies.sharing import SharedRuns
from app.tutor.replies.sheet import sheet_for
from app.tutor.replies.stored import without_keys
from app.tutor.replies.summarise import summary_for
from app.tutor.routing.budget import USUAL_EVIDENCE_TOKENS
from app.tutor.surroundings import LearnersRecord
from app.tutor.verify.checker import Checker
from app.tutor.verify.review import Basis

_ASKS_FOR_TERMS = re.compile(
    r"\b(?:glossary|vocabulary|definitions|(?:key|main|important|technical|defined) ?(?:terms|words))\b", re.I
)


class Replies:
    def __init__(
        self, search: PassageSearch, checker: Checker, summaries: Summaries, record: LearnersRecord
    ) -> None:
        self._search = search
        self._checker = checker
        self._summaries = summaries
        self._record = record
        self._runs = SharedRuns[str | Basis]()
        self._lessons = Lessons(record, summaries, SharedRuns())

    def to(self, query: ParsedQuery) -> Reply:
        """It runs the search models, and so blocks. It asks nothing of the decoder."""
        if stated := looked_up(query):
            return stated
        finder, asked, keys = Finder(self._search, query), query.whereabouts, query.guidance.closed_keys
        match query.task:
            case "summary" if query.kind == "sheet":
                if (span := finder.part()) is None:
                    return nothing_found(query)
                return sheet_for(query, span) or self.to(replace(query, kind="question", span=span))
            case "summary":
                return guarded(summary_for(query, self._summaries, self._runs), keys)
            case "quiz":
                return self._study_aid(quiz_for, query)
            case "lesson":
                return self._study_aid(self._lessons.reply_to, query)
            case "plan" if query.kind == "progress":
                return Stated(self._record.progress(query.user_id, query.book, query.named))
            case "plan":
                return Stated(self._record.advice(query.user_id, query.book, query.named, query.words))
        if asked and asked.asks is Asks.WHERE and not query.choice:  # in words that the book does not use
            found = finder.searched(asked.subjects[0])
            return (
                pointed_at(found.quotes[0], query)
                if found.confidence and found.quotes
                else nothing_found(query)
            )
        if query.mode == "hint":
            return hint_for(query, self._search, self._checker)
        if query.is_request or _ASKS_FOR_TERMS.search(query.words):
            return self._study_aid(self._answer, query)
        return self._answer(query, finder)

    def _study_aid(self, make: Callable[[ParsedQuery, Finder], Reply], query: ParsedQuery) -> Reply:
        """A reply whose subject the tutor picks, and so must not pick from the keys of homework."""
        if not (keys := query.guidance.closed_keys):
            return make(query, Finder(self._search, query))
        query = replace(query, history=[without_keys(turn, keys) for turn in query.history])
        asked = query.state.open.prompt if query.state.open and query.kind != "next" else ""
        return guarded(make(query, GuardedFinder(self._search, query)), keys, asked)

    def _answer(self, query: ParsedQuery, finder: Finder) -> Reply:
        evidence = finder.find()
        explanation = Explanation(query, evidence)
        if evidence.confidence is Confidence.NONE:
            return Probe(explanation, finder, self._checker)
        if query.kind == "check":
            return Check(Key(query, evidence))
        if query.kind == "calculate":
            return Calculation(explanation)
        if query.is_request:
            return Unrepeated(explanation)
        if query.kind == "feedback":
            return Coaching(explanation, finder, self._checker)
        if (assumed := assumed_by(query.asked)) and query.book.index.language == ENGLISH:
            sentences = evidence.packed(USUAL_EVIDENCE_TOKENS).sentences
            explanation = replace(explanation, against=self._checker.contradicting(assumed, sentences))
        return read_off(query, evidence) or (
            Choice(query.choice, explanation) if query.choice else explanation
        )
