"""Set a learner exercises on a part of a book."""

import asyncio

from app.core import Core
from app.decoders.protocol import Sampling
from app.practice.blanks import Blank, blanks
from app.practice.deck import Deck
from app.practice.questions import question_for
from app.practice.schemas import ExerciseView, PracticeRequest, PracticeSet
from app.practice.tables import Exercise
from app.search.evidence import EvidenceFinder
from app.tutor.question.inquiry import Interpreter
from app.tutor.routing.planner import Plan, Planner
from app.tutor.schemas import Citation, OpenRequest
from app.tutor.writing.writer import Writer


class Practice:
    def __init__(self, core: Core, planner: Planner, finder: EvidenceFinder) -> None:
        self._core = core
        self._planner = planner
        self._finder = finder
        self.deck = Deck(core.database)

    async def set(self, user_id: str, book_id: str, request: PracticeRequest) -> PracticeSet:
        """None repeats a sentence that is in the learner's deck. All are stored, or none."""
        with self._core.activity.answering(user_id):
            plan, chosen = await asyncio.to_thread(self._choose, user_id, book_id, request)
            writer = Writer(plan, Sampling(max_tokens=1, temperature=0, learner=user_id))
            exercises = []
            for blank in chosen:
                question = (
                    None
                    if request.kind == "cloze"
                    else await question_for(blank, writer, self._finder.extractor)
                )
                exercise = Exercise(
                    user_id=user_id,
                    book_id=book_id,
                    kind="question" if question else "cloze",
                    prompt=question or blank.cloze,
                    expected=blank.expected,
                    citation=Citation.of(blank.quote).model_dump(),
                )
                exercises.append(exercise)
        await asyncio.to_thread(self.deck.add, exercises)
        notes = []
        if len(exercises) < request.count:
            notes.append(f"This scope offers {len(exercises)} that you do not have yet. Widen it for more.")
        return PracticeSet(exercises=[ExerciseView.of(exercise) for exercise in exercises], notes=notes)

    def _choose(self, user_id: str, book_id: str, request: PracticeRequest) -> tuple[Plan, list[Blank]]:
        # Each question is written from one sentence, so there is no book to wait for.
        plan = self._planner.when_warm(book_id, OpenRequest(scope=request.scope, path="retrieval"))
        index = plan.book.index
        interpreter = Interpreter.of(plan.book)
        stretch, _ = interpreter.stretch_of(request.scope, plan.pages)
        sentences = stretch.without_apparatus(interpreter.contents).sentences(index)
        used = {exercise.citation["quote"] for exercise in self.deck.of(user_id, book_id)}
        titles = " ".join(entry.name for entry in stretch.entries(interpreter.contents))
        return plan, blanks(index, sentences, request.count, used, titles)
