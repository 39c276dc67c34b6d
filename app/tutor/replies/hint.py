"""Hints as a ladder: the idea, then a fact and the place, then the book's sentence with a gap."""

import asyncio
import re
from dataclasses import dataclass, replace
from itertools import takewhile

from app.clean_text import one_line
from app.index.book_index import Sentence
from app.index.words import overlap
from app.library import text
from app.library.kinds import ENGLISH
from app.retrieval.evidence import Context, Evidence
from app.retrieval.search import PassageSearch
from app.tutor.finder import Finder
from app.tutor.generation import Writer
from app.tutor.prompts import Request, asking, shown
from app.tutor.query.follow_ups import own_terms
from app.tutor.query.parser import ParsedQuery
from app.tutor.query.pasted import MultipleChoice
from app.tutor.query.rewriting import rewritten
from app.tutor.replies.multiple_choice import likeliest, rotations
from app.tutor.replies.reply import Reply, Stated, Writing, nothing_found
from app.tutor.replies.secret import Secret, where_to_look
from app.tutor.routing.planner import Plan
from app.tutor.verify.checker import Checker
from app.tutor.verify.review import Basis

NAME = "Give only the answer, in a few words."
# For each rung that the decoder words: what is asked of it, and the words that it begins with.
_NUDGES = (
    ("Give the student a hint: one sentence on what to think about. Do not give the answer.", "Think about"),
    ("Tell the student one fact that leads towards the answer. Do not give the answer.", "Remember that"),
)
_RUNGS = len(_NUDGES) + 1
_ANSWER_TOKENS = 24
_NUDGE_TOKENS = 60
_GAP = "[…]"
_STILL_STUCK = re.compile(r"[^\n]{0,30}\b(?:hints?|clue|stuck|no idea)\b[^\n]{0,12}", re.IGNORECASE)


def hint_for(query: ParsedQuery, search: PassageSearch, checker: Checker) -> Reply:
    rung, question = rung_of(query)
    if question != query.question.question and own_terms(question):
        query = replace(query, words=question, follows=None, choice=MultipleChoice.read(question))
    elif query.follows is not None and not query.selected:
        question = rewritten(query.words, query.history)
        query = replace(query, words=question, follows=None)
    evidence = Finder(search, replace(query, lent=())).find()
    if not (evidence.confidence and evidence.quotes):
        return nothing_found(query)
    if query.selected and not query.has_subject:
        question = " ".join(quote.text for quote in query.selected)
    can_check = checker.has_model and query.book.index.language == ENGLISH
    return Hint(question, rung, evidence, checker if can_check else None)


def rung_of(query: ParsedQuery) -> tuple[int, str]:
    """How many hints the question has had, and the question. It may be asked again, or left unsaid."""
    hints = takewhile(lambda turn: turn.mode == "hint" and turn.found, reversed(query.history))
    asked = [query.question.question, *(turn.question for turn in hints)]  # the latest first
    questions = [words for words in asked if own_terms(words) and not _STILL_STUCK.fullmatch(words)]
    same = (
        list(takewhile(lambda words: words == questions[0] or words not in questions, asked))
        if questions
        else asked
    )
    question = questions[0] if questions else asked[-1]
    first_asked = max(n for n, words in enumerate(same) if words == question)
    return min(first_asked, _RUNGS - 1), question


@dataclass(frozen=True)
class Hint:
    """The tutor first finds the answer, by the extractor or else the decoder, so as to keep it secret."""

    question: str
    rung: int
    evidence: Evidence
    checker: Checker | None
    """With one, the fact in a hint is passed on only if the book bears it out."""
    quotes = ()  # until the answer is known, any could give it away

    def first_request(self, plan: Plan) -> Request | None:
        context, choice = plan.context(self.evidence), self._choice
        if self.evidence.key_words and not choice:
            return self._nudge_request(self.evidence.key_words, context, plan)
        if choice and plan.decoder.info.in_process:
            return rotations(choice, shown(context.excerpts))[0]
        return self._answer_request(context)

    async def write(self, writer: Writer) -> Writing:
        context = await asyncio.to_thread(writer.plan.context, self.evidence)
        answer, nudge = await self._answer(context, writer), ""
        if request := self._nudge_request(answer, context, writer.plan):
            tokens = min(_NUDGE_TOKENS, writer.sampling.max_tokens)
            said = f"{request.opening} {await writer.text(replace(request, max_tokens=tokens))}"
            nudge = await asyncio.to_thread(self._usable, one_line(said), answer, context)
        hint = self.stated(answer, context, nudge)
        yield hint.text
        yield hint.basis

    def stated(self, answer: str, context: Context, nudge: str = "") -> Stated:
        """This rung's hint, given the answer that it must keep."""
        best, secret = self._hidden(answer, context)
        lead = secret.lead(best) if self.rung else None
        if self.rung < _RUNGS - 1:
            hint = f"{nudge} {where_to_look(best, lead)}".lstrip()
        elif lead:
            hint = f"Page {best.label} says: “{secret.struck_from(best.text, _GAP)}” What is missing?"
        else:  # Too little of the sentence is left to go by.
            hint = where_to_look(best, None)
        return Stated(f"**Hint {self.rung + 1} of {_RUNGS}.** {hint}", Basis([lead] if lead else []))

    @property
    def _choice(self) -> MultipleChoice | None:
        return MultipleChoice.read(self.question)

    @property
    def _stem(self) -> str:
        return choice.stem if (choice := self._choice) else self.question

    async def _answer(self, context: Context, writer: Writer) -> str:
        choice = self._choice
        if self.evidence.key_words and not choice:
            return self.evidence.key_words
        if choice and writer.plan.decoder.info.in_process:
            return choice.options[await likeliest(choice, shown(context.excerpts), writer)]
        return await writer.text(self._answer_request(context))

    def _answer_request(self, context: Context) -> Request:
        return Request(asking(self.question, NAME), shown(context.excerpts), max_tokens=_ANSWER_TOKENS)

    def _hidden(self, answer: str, context: Context) -> tuple[Sentence, Secret]:
        """The sentence that holds the answer, and what of it may not be said."""
        sentences, stem = [*self.evidence.quotes, *context.sentences], self._stem
        best = max(sentences, key=lambda s: 2 * overlap(answer, s.text) + overlap(stem, s.text))
        secret = Secret(answer, stem)
        # If the sentence lacks it, the guess was wrong, and any of the sentence may be the answer.
        return best, secret if secret.is_given_away_by(best.text) else Secret(f"{answer} {best.text}", stem)

    def _nudge_request(self, answer: str, context: Context, plan: Plan) -> Request | None:
        """The decoder sees the place with the answer struck out. The last rung needs none of its words."""
        if self.rung >= len(_NUDGES):
            return None
        (task, opening), (best, secret) = _NUDGES[self.rung], self._hidden(answer, context)
        place = next((excerpt for excerpt in shown(context.excerpts) if best.text in excerpt), best.text)
        opening *= plan.decoder.info.in_process
        struck = [secret.struck_from(place, _GAP)]
        return Request(asking(self._stem, task), struck, opening=opening, max_tokens=_NUDGE_TOKENS)

    def _usable(self, said: str, answer: str, context: Context) -> str:
        """The first sentence of the decoder's nudge, or nothing if it is empty, false or tells too much."""
        first = next((said[start:end] for start, end in text.sentences(said)), "")
        fact, (_, secret) = first.removeprefix(_NUDGES[self.rung][1]).strip(), self._hidden(answer, context)
        if not text.ends_sentence(first) or _GAP in first or secret.is_given_away_by(first):
            return ""
        if own_terms(fact) <= own_terms(self._stem):
            return ""
        findings = self.checker.check(fact, context.sentences) if self.rung and self.checker else ()
        return first if all(finding.verdict == "supported" for finding in findings) else ""
