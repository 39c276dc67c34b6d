"""How long each stage of training lasts, and what each of its steps teaches."""

import random
from dataclasses import dataclass, replace
from typing import Literal

from models.refrag.card import ChunkTokens
from models.refrag.training.tree import Lesson
from workers.training.lessons import Lessons

Preset = Literal["cpu", "gpu"]
Stage = Literal["reconstruction", "distillation", "serving length"]

_WARM_UP_STEPS = 10
_DECAY_SHARE = 0.4
# The teacher costs as much as the student, so passages are drawn from a stock small enough to
# come round again, cut differently. This is its size for each lesson of distillation.
_PASSAGES_PER_LESSON = 0.6
_MIX: dict[Stage, dict[str, float]] = {
    "reconstruction": {"reconstruction": 1},
    "distillation": {
        "continuation": 0.6,
        "reconstruction": 0.1,
        "questions": 0.04,
        "structure": 0.18,
        "explanation": 0.08,
    },
    "serving length": {"continuation": 0.3, "whole book": 0.05, "structure": 0.1, "explanation": 0.55},
}


@dataclass(frozen=True)
class Plan:
    """With the corpus and the models, this decides the result."""

    reconstruction_steps: int
    distillation_steps: int
    serving_steps: int
    lessons_per_step: int
    questions_per_lesson: int
    book_vectors: int
    """The longest compressed book to train behind."""
    sampled_vectors: int
    """The most of such a book that is really read. The sample stands for the rest."""
    policy_rounds: int
    questions_per_round: int
    tries_per_question: int
    probe_samples: int
    k: ChunkTokens = 16
    lora_rank: int = 0
    seed: int = 0

    @property
    def steps(self) -> int:
        return self.reconstruction_steps + self.distillation_steps + self.serving_steps

    def scaled(self, factor: float) -> "Plan":
        """Longer or shorter in every stage."""
        return replace(
            self,
            reconstruction_steps=max(1, round(self.reconstruction_steps * factor)),
            distillation_steps=max(1, round(self.distillation_steps * factor)),
            serving_steps=max(1, round(self.serving_steps * factor)),
            policy_rounds=self.policy_rounds and max(1, round(self.policy_rounds * factor)),
            probe_samples=max(8, round(self.probe_samples * min(1, factor))),
        )

    def stages(self) -> dict[Stage, range]:
        return {
            "reconstruction": range(self.reconstruction_steps),
            "distillation": range(self.reconstruction_steps, self.steps - self.serving_steps),
            "serving length": range(self.steps - self.serving_steps, self.steps),
        }

    def pace(self, step: int) -> float:
        """The share of the peak learning rate: up quickly, level, then down to nothing."""
        return min((step + 1) / _WARM_UP_STEPS, 1, (self.steps - step) / (_DECAY_SHARE * self.steps))

    def lessons(self, step: int, source: Lessons) -> list[Lesson]:
        """A function of the seed and the step alone, so a resumed run goes on exactly as it would have."""
        return [self._lesson(step, n, source) for n in range(self.lessons_per_step)]

    def _lesson(self, step: int, n: int, source: Lessons) -> Lesson:
        rng = random.Random(f"{self.seed}/{step}/{n}")
        stage = next(stage for stage, steps in self.stages().items() if step in steps)
        mix = _MIX[stage]
        (kind,) = rng.choices(list(mix), list(mix.values()))
        if kind == "reconstruction":
            return source.reconstruction(rng, difficulty=min(1, step / self.reconstruction_steps))
        if kind in ("structure", "explanation"):
            make = source.long.structure if kind == "structure" else source.long.explanation
            lesson = make(rng, self.questions_per_lesson, self._length(rng), self.sampled_vectors)
            return lesson or source.continuation(rng, rng)
        if kind == "continuation" or not source.has_questions:
            lessons = (self.distillation_steps or self.serving_steps) * self.lessons_per_step
            passages = int(lessons * _PASSAGES_PER_LESSON) + 1
            return source.continuation(rng, random.Random(f"{self.seed}/{rng.randrange(passages)}"))
        if kind == "questions":
            return source.questions(rng, self.questions_per_lesson)
        return source.whole_book(rng, self.questions_per_lesson, self._length(rng), self.sampled_vectors)

    def _length(self, rng: random.Random) -> int:
        return rng.randint(self.book_vectors // 8, self.book_vectors)


PRESETS: dict[Preset, Plan] = {
    "cpu": Plan(
        reconstruction_steps=40,
        distillation_steps=520,
        serving_steps=200,
        lessons_per_step=1,
        questions_per_lesson=5,
        book_vectors=24_000,
        sampled_vectors=128,
        policy_rounds=20,
        questions_per_round=10,
        tries_per_question=5,
        probe_samples=96,
    ),
    "gpu": Plan(
        reconstruction_steps=500,
        distillation_steps=6000,
        serving_steps=1000,
        lessons_per_step=4,
        questions_per_lesson=12,
        book_vectors=32000,
        sampled_vectors=4096,
        policy_rounds=200,
        questions_per_round=32,
        tries_per_question=8,
        probe_samples=512,
    ),
}
