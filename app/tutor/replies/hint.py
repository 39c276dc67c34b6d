"""Hints as a ladder: the idea, then a fact and the place, then the book's sentence with a gap."""

import asyncio
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import takewhile

from app.books.keys import NO_KEYS, ClosedKeys, Key
from app.books.shelf import LoadedBook
from app.books.spans import Span
from app.clean_text import one_line
from app.index.book_index import Sentence
from app.index.words import overlap, terms
from app.library import text
from app.library.kinds import ENGLISH
from app.retrieval.evidence import Context, Evidence
from app.retrieval.search import PassageSearch
from app.tutor.finder import Finder
from app.tutor.generation import Writer
from app.tutor.prompts import Request, asking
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
_MOSTLY = 0.5
_GAP = "[…]"
_STILL_STUCK = re.compile(r"[^\n]{0,30}\b(?:hints?|clue|stuck|no idea)\b[^\n]{0,12}", re.IGNORECASE)
_FRAME = re.compile(
    r"\*\*Hint \d of \d\.\*\*|Read page \S+ again\. Which sentence there bears on your question\?"
    r"|Find the words|on page \S+ What else does that sentence say\?|Page \S+ says:|What is missing\?"
)


def hint_for(query: ParsedQuery, search: PassageSearch, checker: Checker) -> Reply:
    rung, question = rung_of(query)
    if question != query.question.question and own_terms(question):
        query = replace(query, words=question, follows=None, choice=MultipleChoice.read(question))
    elif query.follows is not None and not query.selected:
        question = rewritten(query.words, query.history)
        query = replace(query, words=question, follows=None)
    keys, finder = query.guidance.closed_keys, Finder(search, replace(query, lent=()))
    key = keys.asked_by(set(terms(query.choice.stem if query.choice else question)))
    if key and _stands_in(query.book, key):
        evidence = replace(finder.around([key.quote]), quotes=[key.quote])
    else:
        evidence = finder.find()
    if not (evidence.confidence and evidence.quotes):
        return nothing_found(query)
    if query.selected and not query.has_subject:
        question = " ".join(quote.text for quote in query.selected)
    can_check = checker.has_model and query.book.index.language == ENGLISH
    return Hint(question, rung, evidence, checker if can_check else None, keys, key)


def unframed(hint: str) -> str:
    """Without the words that every hint has. The 3 in "Hint 1 of 3" is nobody's answer."""
    return _FRAME.sub("", hint)


def _stands_in(book: LoadedBook, key: Key) -> bool:
    """Whether its quote holds its answer, which a teacher's own may not, and is still the book's text."""
    quote = key.quote
    on_page = [page.text[quote.start : quote.end] for page in book.pages(range(quote.page, quote.page + 1))]
    return on_page == [quote.text] and overlap(key.expected, quote.text) == 1


def _entries_in(sentence: Sentence, book: LoadedBook) -> list[Sentence]:
    """A glossary's entries that end in no stop run together as one sentence. Any other stays whole."""
    entries = [term.quote for term in book.terms_in(Span.of_sentence(sentence)) if term.listed]
    return entries if len(entries) > 1 else [sentence]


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
    """The tutor first finds the answer, so as to keep it secret: in the homework, or else by a model."""

    question: str
    rung: int
    evidence: Evidence
    checker: Checker | None
    """With one, the fact in a hint is passed on only if the book bears it out."""
    keys: ClosedKeys = NO_KEYS
    key: Key | None = None
    """The one of those whose question this is."""
    quotes = ()  # until the answer is known, any could give it away

    def first_request(self, plan: Plan) -> Request | None:
        context, choice = plan.context(self.evidence), self._choice
        if self.known_answer:
            return self._nudge_request(self.known_answer, context, plan)
        if choice and plan.decoder.info.in_process:
            return rotations(choice, context.excerpts)[0]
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
        lead, gapped = secret.lead(best) if self.rung else None, secret.struck_from(best.text, _GAP)
        if lead and self.keys.given_away_by(f"{nudge} {lead.text}", self._stem):
            lead = None
        if self.rung < _RUNGS - 1:
            hint = f"{nudge} {where_to_look(best, lead)}".lstrip()
        elif lead and not self.keys.given_away_by(gapped, self._stem):
            hint = f"Page {best.label} says: “{gapped}” What is missing?"
        else:  # Too little of the sentence is left to go by, or it would tell too much.
            hint = where_to_look(best, lead)
        return Stated(f"**Hint {self.rung + 1} of {_RUNGS}.** {hint}", Basis([lead] if lead else []))

    @property
    def known_answer(self) -> str:
        """Empty if the decoder must be asked for it."""
        return self.key.expected if self.key else "" if self._choice else self.evidence.key_words

    @property
    def _choice(self) -> MultipleChoice | None:
        return MultipleChoice.read(self.question)

    @property
    def _stem(self) -> str:
        return choice.stem if (choice := self._choice) else self.question

    async def _answer(self, context: Context, writer: Writer) -> str:
        choice = self._choice
        if self.known_answer:
            return self.known_answer
        if choice and writer.plan.decoder.info.in_process:
            return choice.options[await likeliest(choice, context.excerpts, writer)]
        return await writer.text(self._answer_request(context))

    def _answer_request(self, context: Context) -> Request:
        return Request(asking(self.question, NAME), context.excerpts, max_tokens=_ANSWER_TOKENS)

    def _hidden(self, answer: str, context: Context) -> tuple[Sentence, Secret]:
        """The sentence that holds the answer, and what of it may not be said."""
        sentences, stem = [*self.evidence.quotes, *context.sentences], self._stem
        best = max(sentences, key=lambda s: 2 * overlap(answer, s.text) + overlap(stem, s.text))
        best = max(_entries_in(best, self.evidence.book), key=lambda entry: overlap(stem, entry.text))
        # If the sentence lacks it, the guess was wrong, and any of the sentence may be the answer.
        secret = answer if Secret(answer, stem).is_given_away_by(best.text) else f"{answer} {best.text}"
        return best, Secret(secret, stem, self._keys_terms([best, *self.evidence.quotes]))

    def _keys_terms(self, sentences: Sequence[Sentence]) -> set[str]:
        """The answers that are at stake in them, under any name. To rule out a wrong option tells too."""
        at_stake = [self.key, *(key for each in sentences for key in self.keys.at_stake_in(each, self._stem))]
        other_names, kept = self.evidence.book.lexicon.other_names, set[str]()
        for key in filter(None, at_stake):
            others = " ".join([*other_names(key.expected), *key.options])
            kept |= key.answer | set(terms(others)).difference(terms(key.prompt))
        return kept.difference(terms(self._stem))

    def _nudge_request(self, answer: str, context: Context, plan: Plan) -> Request | None:
        """The decoder sees the place with the answer struck out. The last rung needs none of its words."""
        if self.rung >= len(_NUDGES):
            return None
        (task, opening), (best, secret) = _NUDGES[self.rung], self._hidden(answer, context)
        place = next((excerpt for excerpt in map(str, context.excerpts) if best.text in excerpt), best.text)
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
        # Search may have missed what the question is about, and the decoder may know it all the same.
        if self.keys.named_in(first, self._stem) or self.keys.given_away_by(first, self._stem):
            return ""
        # The checker may pass "the term you want is …" with any term, so the words must be the book's too.
        if self.rung and overlap(fact, " ".join(each.text for each in context.sentences)) <= _MOSTLY:
            return ""
        findings = self.checker.check(fact, context.sentences) if self.rung and self.checker else ()
        return first if all(finding.verdict == "supported" for finding in findings) else ""
