"""Set a learner exercises on a part of a book."""

import asyncio
from collections.abc import Sequence

from app.books.keys import ClosedKeys
from app.books.shelf import LoadedBook, Shelf
from app.decoders.protocol import Sampling
from app.decoders.skills import Prompter
from app.practice.blanks import Blank
from app.practice.deck import Deck, card_of, exercise_of
from app.practice.questions import question_for
from app.practice.schemas import Card, ExerciseView, PracticeRequest, PracticeSet
from app.practice.writing.applied import Applied
from app.practice.writing.bank import Bank
from app.practice.writing.cards import MIXED, Cards, cloze_of
from app.retrieval.search import PassageSearch
from app.tutor.generation import Writer
from app.tutor.guidance import Guidance
from app.tutor.routing.planner import Plan, Planner
from app.tutor.schemas import span_of
from app.tutor.surroundings import Surroundings


class Practice:
    def __init__(
        self, core: Surroundings, shelf: Shelf, planner: Planner, search: PassageSearch, prompter: Prompter
    ) -> None:
        self._core = core
        self._shelf = shelf
        self._planner = planner
        self._search = search
        self._prompter, self._bank = prompter, Bank(core.database)
        self.deck = Deck(core.database)

    async def set(self, user_id: str, book_id: str, request: PracticeRequest) -> PracticeSet:
        """None repeats what the learner has, or has discarded. All are stored, or none."""
        had = await asyncio.to_thread(self.deck.of, user_id, book_id, discarded_too=True)
        cards = await self.write(user_id, book_id, request, [card_of(exercise) for exercise in had])
        exercises = [exercise_of(card, user_id, book_id) for card in cards]
        exercises = await asyncio.to_thread(self.deck.add, exercises)
        notes = []
        if len(exercises) < request.count:
            notes.append(
                f"This scope offers {len(exercises)} of that kind that you have not had. Widen it for more."
            )
            keys = await asyncio.to_thread(self.closed_keys, user_id, book_id)
            notes += [keys.note] if keys else []
        return PracticeSet(exercises=[ExerciseView.of(exercise) for exercise in exercises], notes=notes)

    async def write(
        self,
        user_id: str,
        book_id: str,
        request: PracticeRequest,
        had: Sequence[Card],
        taught: Guidance | None = None,
    ) -> list[Card]:
        """In the book's order. None joins a deck. They suit the user, or a class that is so `taught`."""
        with self._core.activity.answering(user_id):
            book = await asyncio.to_thread(self._shelf.get, book_id)
            guidance = await asyncio.to_thread(self._core.class_books.guidance, user_id, book_id)
            guidance = taught.closing(guidance.closed_keys) if taught else guidance
            applied = Applied(book, self._prompter.serving(user_id), self._bank, guidance)
            written = await applied.share_of(request, had)
            rest = request.model_copy(update={"count": request.count - len(written)})
            plan, cards, blanks = await asyncio.to_thread(
                self._choose, book, rest, [*had, *written], guidance.closed_keys
            )
            cards += written
            writer = Writer(plan, Sampling(max_tokens=1, temperature=0, learner=user_id))
            as_questions = request.kind != "cloze" and not plan.decoder.info.absent_because
            for blank in blanks:
                cards.append(card := cloze_of(blank))
                if as_questions and (question := await question_for(blank, writer, self._search.extractor)):
                    card.kind, card.prompt = "question", question
        return sorted(cards, key=lambda card: (card.citation.page, card.citation.start))

    def closed_keys(self, user_id: str, book_id: str) -> ClosedKeys:
        return self._core.class_books.guidance(user_id, book_id).closed_keys

    def _choose(
        self, book: LoadedBook, request: PracticeRequest, had: Sequence[Card], keys: ClosedKeys
    ) -> tuple[Plan, list[Card], list[Blank]]:
        # Each question is written from one sentence, so there is no book to wait for.
        plan = self._planner.bookless(book)
        if request.kind == "apply":
            return plan, [], []
        offer = Cards(book, span_of(book, request.scope), self._search.embedder, had, keys)
        cards = offer.on_main_ideas(MIXED if request.kind == "mixed" else [request.kind], request.count)
        lacking = 0 if request.kind in ("explain", "book") else request.count - len(cards)
        return plan, cards, offer.on_key_sentences(lacking)
