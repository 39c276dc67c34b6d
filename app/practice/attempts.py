"""Mark a learner's replies to exercises, and show no more of the answers than their teacher allows."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress

import structlog

from app.books.shelf import LoadedBook, Shelf
from app.db import now
from app.decoders.skills import Prompter
from app.errors import ConflictError, DecoderError, UnreachableError
from app.marking.marker import Key, Verdict, can_judge, mark
from app.practice.deck import Deck, card_of
from app.practice.feedback import Source, Unmarked, feedback_on, plain_outcome, term_given, withheld
from app.practice.held_back import without_keys
from app.practice.schemas import Attempt, Card, Feedback, Marking
from app.retrieval.gathering import Gathering, Query
from app.retrieval.search import PassageSearch
from app.tutor.schemas import Citation
from app.tutor.surroundings import Surroundings

log = structlog.get_logger()

_JUDGED_AT_ONCE = 6

Answered = tuple[Card, str]
"""An exercise, and the reply to it."""


class Attempts:
    def __init__(self, core: Surroundings, shelf: Shelf, search: PassageSearch, prompter: Prompter) -> None:
        self._core = core
        self._shelf = shelf
        self._search = search
        self._prompter = prompter
        self._deck = Deck(core.database)

    async def mark(self, user_id: str, exercise_id: str, attempt: Attempt) -> Marking:
        """Raises as `feedback` does, and then records nothing."""
        exercise = await asyncio.to_thread(self._deck.find, user_id, exercise_id)
        seen = exercise.attempts if attempt.attempts is None else attempt.attempts
        answered = card_of(exercise), attempt.reply
        [feedback] = await self.feedback(user_id, exercise.book_id, [answered], exercise.set_id)
        due_at = await asyncio.to_thread(
            self._deck.record, user_id, exercise_id, feedback.verdict, now(), seen
        )
        return Marking(**dict(feedback), due_at=due_at)

    async def feedback(
        self, user_id: str, book_id: str, answered: Sequence[Answered], set_id: str | None = None
    ) -> list[Feedback]:
        """`set_id` is that of the teacher's exercise that the card is, whose key this reply may open.

        Raises `BusyError` or `UnreachableError` if a reply needs the decoder, and waiting may bring it back.
        To leave such a reply unmarked would spend the learner's first try.
        """
        book, source = await asyncio.to_thread(self._source, user_id, book_id)
        plain = await asyncio.to_thread(lambda: [plain_outcome(*each, source) for each in answered])
        rest = [each for each, outcome in zip(answered, plain, strict=True) if not outcome]
        keyed = await asyncio.to_thread(lambda: [(reply, source.key(card)) for card, reply in rest])
        judged = iter(await self._judge_all(user_id, keyed) if keyed else [])

        def shown() -> list[Feedback]:
            guidance = self._core.class_books.guidance(user_id, book_id)
            keys, given = guidance.closed_keys.but(set_id), []
            for (card, reply), outcome in zip(answered, plain, strict=True):
                # Or whoever named the term of a closed key would be told what it means.
                term = None if keys else term_given(card, reply, source)
                feedback = feedback_on(card, outcome or next(judged), term)
                if book and feedback.verdict == "unmarked":
                    feedback.evidence = self._evidence(book, card)
                is_withheld = guidance.hints_only and feedback.verdict != "right"
                given.append(withheld(feedback) if is_withheld else without_keys(feedback, card, keys))
            return given

        return await asyncio.to_thread(shown)

    def _source(self, user_id: str, book_id: str) -> tuple[LoadedBook | None, Source]:
        """A learner who has lost the book keeps their exercises, and is shown no more of it."""
        with suppress(ConflictError):
            if self._core.access.may_see(self._core.accounts.find(user_id), book_id):
                book = self._shelf.get(book_id)
                return book, Source(book.lexicon, book.glossary)
        return None, Source()

    async def _judge_all(self, user_id: str, keyed: Sequence[tuple[str, Key]]) -> list[Verdict | Unmarked]:
        """Together they count as one question under way."""
        prompter = self._prompter.serving(user_id)
        turns = asyncio.Semaphore(min(_JUDGED_AT_ONCE, self._core.settings.max_questions_each))

        async def in_turn(reply: str, key: Key) -> Verdict | Unmarked:
            async with turns:
                return await _judged(reply, key, prompter)

        with self._core.activity.answering(user_id):
            judging = [asyncio.create_task(in_turn(*each)) for each in keyed]
            try:
                return await asyncio.gather(*judging)
            finally:
                for task in judging:
                    task.cancel()

    def _evidence(self, book: LoadedBook, card: Card) -> list[Citation]:
        everything = range(len(book.layout.pieces))
        gathering, stem = Gathering(self._search, book, everything), card.prompt.replace("_", "")
        gathering.search(Query(" ".join([stem, *card.options]), gathering.rows(everything)))
        return [Citation.of(quote) for quote in gathering.evidence().quotes]


async def _judged(reply: str, key: Key, prompter: Prompter) -> Verdict | Unmarked:
    try:
        if not await can_judge(prompter):
            return Unmarked.NO_MODEL
        return await mark(reply, key, prompter) or Unmarked.UNSURE
    except UnreachableError:
        raise
    except DecoderError as error:  # It may fail on this reply every time, and must not hold up an exam.
        log.warning("marking_failed", error=error.for_operator)
        return Unmarked.FAILED
