"""A quiz in the chat: one question at a time, each marked against the key that was set with it."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass

from app.books.key_sentences import stands_alone
from app.index.book_index import Sentence
from app.index.words import overlap
from app.retrieval.evidence import Evidence
from app.tutor.finder import Finder
from app.tutor.generation import Writer
from app.tutor.history.state import Move, OpenQuestion, Part, Quiz, State
from app.tutor.query.follow_ups import own_terms
from app.tutor.query.intent import subject_of
from app.tutor.query.parser import ParsedQuery
from app.tutor.query.rewriting import last_quotes
from app.tutor.replies.marked import VERDICTS, answer_to, in_their_language, tried, verdict_on_own
from app.tutor.replies.reply import Reply, Unforeseen, Writing, nothing_found
from app.tutor.replies.setting import question_for
from app.tutor.verify.review import Basis

_MORE = "Say “next” for another question."


def quiz_for(query: ParsedQuery, finder: Finder) -> Reply:
    state = query.state
    if state.open and query.kind in ("answer", "stuck", "reveal"):
        quotes = [state.open.quote.as_sentence()] if state.open.quote else []
        return _Marked(query, state.open, finder.around(quotes))
    quiz = _begun(query)
    # "Ask me another", under whatever kind it was sorted, keeps to the subject and the part.
    if state.quiz and (query.kind == "next" or not (quiz.subject or query.named or query.question.task)):
        quiz = state.quiz
    if quiz.subject:
        evidence = finder.searched(quiz.subject)
        pieces = query.book.layout.pieces
        passages = ([pieces[n].quote for n in own] for own in evidence.passages.values())
        found = [max(own, key=lambda s: (stands_alone(s), overlap(quiz.subject, s.text))) for own in passages]
        facts = _on_the_subject(found, quiz.subject, query) if evidence.confidence else []
    else:
        last = [] if quiz.part.title or quiz.asked else last_quotes(query.history)
        facts = [*last, *finder.key_sentences(quiz.part.span)]
    if not (facts := list(dict.fromkeys(filter(stands_alone, facts))) or facts):
        return nothing_found(query)
    fact = facts[sum(turn.task == "quiz" and turn.asks for turn in query.history) % len(facts)]
    return QuizQuestion(query, quiz, fact, finder.around([fact]))


def _on_the_subject(found: Sequence[Sentence], subject: str, query: ParsedQuery) -> list[Sentence]:
    """Search's later hits stray. Those are kept that name the subject, or share a chapter with the best."""
    chapters = [query.book.contents.at(each.page, each.start, "chapter") for each in found]
    return [
        each
        for each, chapter in zip(found, chapters, strict=True)
        if chapter == chapters[0] or overlap(subject, each.text) == 1
    ]


def _begun(query: ParsedQuery) -> Quiz:
    subject = subject_of(query.topic or query.words) if query.has_subject else ""
    is_sorted = query.kind == "quiz" and not query.question.task
    subject = subject if own_terms(subject) and (query.topic or not is_sorted) else ""
    return Quiz(
        part=Part.of(query.span), subject=subject, asked=query.state.quiz.asked if query.state.quiz else ()
    )


@dataclass(frozen=True)
class QuizQuestion(Unforeseen):
    query: ParsedQuery
    quiz: Quiz
    fact: Sentence
    evidence: Evidence

    async def write(self, writer: Writer) -> Writing:
        context = await asyncio.to_thread(writer.plan.context, self.evidence)
        question = await question_for(self.fact, context, self.query, writer, self.quiz.asked)
        quiz = self.quiz.but(asked=(*self.quiz.asked[-3:], question.prompt))
        yield question.prompt
        yield Basis(move=Move(State(open=question, quiz=quiz), asks=True))


@dataclass(frozen=True)
class _Marked(Unforeseen):
    query: ParsedQuery
    asked: OpenQuestion
    evidence: Evidence

    async def write(self, writer: Writer) -> Writing:
        query, asked = self.query, self.asked
        verdict = await verdict_on_own(query, asked, self.evidence, writer)
        yield Basis(tried=tried(query, asked, verdict))
        lines = [VERDICTS[verdict]] * (query.kind == "answer") + [answer_to(asked), _MORE]
        yield await in_their_language("\n\n".join(lines), query, writer)
        move = Move(query.state.but(open=None), verdict)
        yield Basis([asked.quote.as_sentence()] if asked.quote else [], move=move)
