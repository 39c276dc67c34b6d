"""Exercises that apply, compare and calculate, which the decoder writes on a part's main ideas."""

import asyncio
import hashlib
from collections import deque
from collections.abc import Sequence
from functools import partial

import structlog

from app.books.lesson_steps import Step
from app.books.shelf import LoadedBook
from app.decoders.skills import Prompter
from app.errors import BusyError, ConflictError, DecoderError
from app.index.book_index import Sentence
from app.library.gaps import GAP
from app.marking.answering import Passage
from app.marking.setting import VERSION, are_alike, can_set, likeness, question_on
from app.practice.schemas import Card, PracticeRequest
from app.practice.writing.bank import Bank
from app.practice.writing.ideas import Ideas
from app.retrieval.evidence import excerpt_of
from app.tutor import prompts
from app.tutor.guidance import Guidance
from app.tutor.schemas import Citation, span_of

log = structlog.get_logger()

_ONE_QUICK_IN = 4
_MOST_ON_A_STEP = 3
_AT_ONCE = 6
# A part may have little to apply, as a story has, and the learner is waiting.
_TRIES_FOR_EACH = 2

Slot = tuple[Step, tuple[str, ...]]
"""A step, and the questions that the bank has on it before this one."""


class Applied:
    """For one request. What the learner has had only chooses among questions, and never enters a prompt."""

    def __init__(self, book: LoadedBook, prompter: Prompter, bank: Bank, guidance: Guidance) -> None:
        self._book, self._prompter, self._bank = book, prompter, bank
        self._keys = guidance.closed_keys
        self._easy, self._language = guidance.level == "primary", guidance.language or ""
        self._tries = 0

    async def share_of(self, request: PracticeRequest, had: Sequence[Card]) -> list[Card]:
        """All of an `apply` set, and most of a `mixed` one, which does without them if it must."""
        if request.kind == "apply":
            if not await can_set(self._prompter):
                raise ConflictError(
                    "Exercises that apply an idea need a language model that is fit to write them, and "
                    "this server has none. Choose another kind."
                )
            return await self._cards(request, request.count, had)
        try:
            if request.kind == "mixed" and await can_set(self._prompter):
                return await self._cards(request, request.count - request.count // _ONE_QUICK_IN, had)
        except (BusyError, DecoderError) as error:
            log.warning("set a mix without the decoder", because=str(error))
        return []

    async def _cards(self, request: PracticeRequest, count: int, had: Sequence[Card]) -> list[Card]:
        """Up to `count` that were not `had`, and tell of no key. Each step gets one before any gets two."""
        steps = await asyncio.to_thread(lambda: Ideas(self._book, span_of(self._book, request.scope)).steps())
        chosen: list[Card] = []
        slots = deque[Slot]((step, ()) for step in steps)
        while size := min(len(slots), count - len(chosen), _TRIES_FOR_EACH * count - self._tries, _AT_ONCE):
            batch = [slots.popleft() for _ in range(size)]
            # One failure leaves the others to finish, and to be kept.
            offers = await asyncio.gather(*(self._card(*slot) for slot in batch), return_exceptions=True)
            for (step, asked), card in zip(batch, offers, strict=True):
                if isinstance(card, BaseException):
                    raise card
                if card and len(asked) + 1 < _MOST_ON_A_STEP:
                    slots.append((step, (*asked, card.prompt)))
                if card and _is_new(card, [*had, *chosen]) and not self._tells_a_key(card):
                    chosen.append(card)
        return chosen

    async def _card(self, step: Step, asked: Sequence[str]) -> Card | None:
        decoder = self._prompter.decoder.info.fingerprint
        made_from = (self._sentences(step), asked, self._easy, self._language, VERSION, decoder)
        name = hashlib.sha256(repr(made_from).encode()).hexdigest()
        return await self._bank.card(self._book.id, name, partial(self._write, step, asked))

    async def _write(self, step: Step, asked: Sequence[str]) -> Card | None:
        self._tries += 1
        passage = await asyncio.to_thread(self._passage, step)
        key = await question_on(
            passage, self._prompter, avoid=asked, easy=self._easy, language=self._language
        )
        if key is None:
            return None
        quote = max(
            self._sentences(step),
            key=lambda s: (s.text == key.quote, likeness(s.text, key.question, key.answer)),
        )
        if GAP.search(quote.text):
            return None
        return Card(kind="apply", prompt=key.question, expected=key.answer, citation=Citation.of(quote))

    def _sentences(self, step: Step) -> list[Sentence]:
        return [self._book.layout.pieces[n].quote for n in step.pieces]

    def _passage(self, step: Step) -> Passage:
        excerpt = excerpt_of(self._book.layout, step.pieces)
        if self._prompter.decoder.store is not None:
            excerpt = prompts.with_cuts(excerpt, self._book, prompts.runs_of(self._book, None))
        return prompts.quoted([excerpt])

    def _tells_a_key(self, card: Card) -> bool:
        words = f"{card.prompt} {card.expected}"
        return self._keys.hides(card.citation.as_sentence()) or self._keys.given_away_by(words)


def _is_new(card: Card, had: Sequence[Card]) -> bool:
    return not any(
        (card.expected, card.citation) == (other.expected, other.citation)
        or (other.kind == "apply" and are_alike(card.prompt, other.prompt))
        for other in had
    )
