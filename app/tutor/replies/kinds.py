"""Choose the kind of reply that a query calls for, and find its evidence."""

import re
from collections.abc import Callable
from dataclasses import replace

from app.index.words import terms
from app.library.kinds import ENGLISH
from app.retrieval.confidence import Confidence
from app.retrieval.search import PassageSearch
from app.tutor.finder import Finder, GuardedFinder
from app.tutor.history.kept_summaries import Summaries
from app.tutor.query.follow_ups import asks_again, own_terms
from app.tutor.query.parser import ParsedQuery
from app.tutor.query.shape import assumed_by
from app.tutor.query.whereabouts import Asks
from app.tutor.replies.explain import Explanation
from app.tutor.replies.held_back import guarded
from app.tutor.replies.hint import hint_for
from app.tutor.replies.look_up import looked_up, read_off
from app.tutor.replies.multiple_choice import Choice
from app.tutor.replies.place import pointed_at
from app.tutor.replies.probe import Probe
from app.tutor.replies.quiz import answers_quiz, marking_for, quiz_for
from app.tutor.replies.reply import Reply, nothing_found
from app.tutor.replies.sharing import SharedRuns
from app.tutor.replies.stored import without_keys
from app.tutor.replies.summarise import summary_for
from app.tutor.routing.budget import USUAL_EVIDENCE_TOKENS
from app.tutor.verify.checker import Checker
from app.tutor.verify.review import Basis

_MORE_SIMPLY = "Explain that more simply."
_CONFUSION = ("The student is confused by the explanation.", "The student wants a simpler explanation.")
_ASKS_FOR_TERMS = re.compile(
    r"\b(?:glossary|vocabulary|definitions|(?:key|main|important|technical|defined) ?(?:terms|words))\b", re.I
)
_LIKELY = 0.6
_LONGEST_REMARK_WORDS = 12


class Replies:
    def __init__(self, search: PassageSearch, checker: Checker, summaries: Summaries) -> None:
        self._search = search
        self._checker = checker
        self._summaries = summaries
        self._runs = SharedRuns[str | Basis]()

    def to(self, query: ParsedQuery) -> Reply:
        """It runs the search models, and so blocks. It asks nothing of the decoder."""
        if stated := looked_up(query):
            return stated
        finder, asked, keys = Finder(self._search, query), query.whereabouts, query.guidance.closed_keys
        if query.task == "summary":
            return guarded(summary_for(query, self._summaries, self._runs), keys)
        if query.task == "quiz":
            return self._study_aid(quiz_for, query)
        if asked and asked.asks is Asks.WHERE and not query.choice:  # in words that the book does not use
            found = finder.searched(asked.subjects[0])
            return (
                pointed_at(found.quotes[0], query)
                if found.confidence and found.quotes
                else nothing_found(query)
            )
        if query.mode == "hint":
            return hint_for(query, self._search, self._checker)
        if answers_quiz(query):
            return self._study_aid(marking_for, query, query.history[-1].answer)
        if keys and _ASKS_FOR_TERMS.search(query.words):
            return self._study_aid(self._answer, query)
        return self._answer(query, finder)

    def _study_aid(
        self, make: Callable[[ParsedQuery, Finder], Reply], query: ParsedQuery, asked: str = ""
    ) -> Reply:
        """A reply whose subject the tutor picks, and so must not pick from the keys of homework."""
        if not (keys := query.guidance.closed_keys):
            return make(query, Finder(self._search, query))
        query = replace(query, history=[without_keys(turn, keys) for turn in query.history])
        return guarded(make(query, GuardedFinder(self._search, query)), keys, asked)

    def _answer(self, query: ParsedQuery, finder: Finder) -> Reply:
        evidence = finder.find()
        if evidence.from_conversation and self._is_confusion(query):
            query = replace(query, words=_MORE_SIMPLY, follows=query.subject)
            return self._answer(query, Finder(self._search, query))
        explanation = Explanation(query, evidence)
        if evidence.confidence is Confidence.NONE:
            return Probe(explanation, finder, self._checker)
        if (assumed := assumed_by(query.words)) and query.book.index.language == ENGLISH:
            sentences = evidence.packed(USUAL_EVIDENCE_TOKENS).sentences
            explanation = replace(explanation, against=self._checker.contradicting(assumed, sentences))
        return read_off(query, evidence) or (
            Choice(query.choice, explanation) if query.choice else explanation
        )

    def _is_confusion(self, query: ParsedQuery) -> bool:
        """Whether the learner found the last answer too hard. There are too many wordings for a rule."""
        words, last = query.words, query.history[-1]
        if not last.found or asks_again(words) or len(words.split()) > _LONGEST_REMARK_WORDS:
            return False
        if own_terms(words) & set(terms(f"{last.question} {last.answer}")):
            return False  # it says which part was hard, and is answered on that
        said = f'After the explanation, the student said: "{words}"'
        return any(self._checker.entailment(said, meaning) >= _LIKELY for meaning in _CONFUSION)
