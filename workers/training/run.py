"""From a corpus to an adapter's folder: teach the projector, then the policy, then measure both."""

import random
import time
from dataclasses import asdict, replace
from functools import partial
from pathlib import Path

import torch
from safetensors.torch import save

from app.errors import InvalidInputError
from app.retrieval.expansion import expanded
from app.tutor.prompts import TEMPLATE
from models.errors import ModelError
from models.lora import Lora
from models.refrag.adapter import CARD, Adapter, sha256, source, weights_file, write_card
from models.refrag.card import AdapterCard, Course, Part
from models.refrag.policy import Policy
from models.refrag.training.grpo import PolicyLearner
from models.refrag.training.student import Student
from models.refrag.training.teacher import Teacher
from workers.training.bench import Bench
from workers.training.corpus import Corpus
from workers.training.expansion import Episode, Episodes
from workers.training.lessons import PASSAGE_TOKENS, Lessons
from workers.training.material import Material
from workers.training.plan import Plan
from workers.training.probes import Probes, Results, Track
from workers.training.progress import Checkpoint

WORK_FOLDER = "training"
PLOT = "losses.png"

_STEM_LAYERS = 1
_STARTING_SAMPLE_CHUNKS = 256
_CHECKPOINT_EVERY_S = 60.0
_ROOM_BESIDE_THE_BOOK = 1024


class Training:
    """Stop it at any time. The same arguments go on from the last checkpoint, on any machine."""

    def __init__(
        self,
        bench: Bench,
        corpus: Corpus,
        plan: Plan,
        folder: Path,
        track: Track,
        base: Adapter | None = None,
    ) -> None:
        """With a `base`, its projector and LoRA are trained further."""
        self._bench, self._corpus, self._folder, self._track = bench, corpus, folder, track
        self._base = base
        plan = _going_on_from(base, plan, bench) if base else plan
        self._plan = _fitted(plan, bench)
        self._material = Material(corpus.training, bench.tokenizer)
        self._held_out = Material(corpus.held_out, bench.tokenizer)
        if min(self._material.tokens, self._held_out.tokens) < PASSAGE_TOKENS:
            raise InvalidInputError(
                f"There is too little text: {self._material.tokens:,} tokens to train on and "
                f"{self._held_out.tokens:,} held back, where each needs {PASSAGE_TOKENS}. Add more books."
            )
        recipes = bench.recipes
        identity = asdict(plan) | {
            "data": corpus.digest,
            "decoder": bench.decoder.fingerprint,
            "chunk encoder": recipes.chunk_encoder.fingerprint,
            "reranker": recipes.reranker.fingerprint,
            "prompt": TEMPLATE.fingerprint,
        }
        if base:
            identity["base"] = base.card.fingerprint
        self._checkpoint_file = folder / WORK_FOLDER / "checkpoint.pt"
        self._checkpoint = Checkpoint.resume(self._checkpoint_file, identity)
        self._teacher = Teacher(bench.reader, folder / WORK_FOLDER / "teacher")
        self._save_due = time.monotonic() + _CHECKPOINT_EVERY_S

        torch.manual_seed(plan.seed)
        rng = random.Random(plan.seed)
        sample = [tuple(self._material.passage(rng, plan.k)) for _ in range(_STARTING_SAMPLE_CHUNKS)]
        self._student = Student(bench.reader, bench.untrained(plan.k, _STEM_LAYERS, sample), plan.lora_rank)
        if self._checkpoint.student:
            self._student.load_state_dict(self._checkpoint.student)
        elif base:
            self._student.take_weights(base)

    def run(self, name: str, command: str) -> AdapterCard:
        """The card is written last, so a folder that has one holds a whole adapter."""
        try:
            self._teach_projector()
            policy = self._teach_policy() if self._plan.policy_rounds and self._material.questions else None
        except FloatingPointError as error:
            raise ModelError(
                f"Training stopped after {self._checkpoint.steps} steps: {error}. No adapter was written, "
                "and the last checkpoint is from before the fault. Try another --seed, or another device."
            ) from error
        parts: dict[Part, torch.nn.Module | None] = {
            "projector": self._student.compressor.projector,
            "lora": self._student.lora,
            "policy": policy,
        }
        recipes, base = self._bench.recipes, self._base and self._base.card
        card = AdapterCard(
            name=name,
            k=self._plan.k,
            decoder=source(self._bench.decoder),
            encoder=source(recipes.chunk_encoder),
            prompt=TEMPLATE,
            stem_layers=_STEM_LAYERS,
            weights={part: self._export(part, module) for part, module in parts.items() if module},
            policy_reranker=source(recipes.reranker) if policy else None,
            data=(
                f"{len(self._corpus.training)} texts, {self._material.tokens:,} tokens and "
                f"{self._material.questions:,} questions; {len(self._corpus.held_out)} texts held back; "
                f"digest {self._corpus.digest}"
            ),
            command=command,
            earlier=[*base.earlier, Course(data=base.data, command=base.command)] if base else [],
            probes=self._measure(policy),
        )
        write_card(self._folder / CARD, card)
        return card

    def _teach_projector(self) -> None:
        plan, checkpoint = self._plan, self._checkpoint
        source = Lessons(self._material, self._bench.template, plan.k)
        for stage, steps in plan.stages().items():
            for step in self._track(stage, range(max(steps.start, checkpoint.steps), steps.stop)):
                lessons = plan.lessons(step, source)
                losses = self._student.learn(lessons, self._teacher, plan.pace(step))
                for lesson, loss in zip(lessons, losses, strict=True):
                    checkpoint.curves.append((f"{lesson.kind} loss", step, loss))
                checkpoint.steps, checkpoint.student = step + 1, self._student.state_dict()
                self._save(now=step == steps[-1])

    def _teach_policy(self) -> Policy:
        plan, checkpoint = self._plan, self._checkpoint
        episodes = Episodes(self._bench, self._student, self._material)
        shape = episodes.draw(random.Random(plan.seed)).choices
        torch.manual_seed(plan.seed)
        learner = PolicyLearner(Policy(shape.features.shape[1], len(shape.question)))
        if checkpoint.policy:
            learner.load_state_dict(checkpoint.policy)

        def reward(episode: Episode, tries: list[list[int]]) -> list[float]:
            return episodes.rewards(episode, [expanded(episode.evidence, picks) for picks in tries])

        for number in self._track("expansion policy", range(checkpoint.rounds, plan.policy_rounds)):
            rng = random.Random(f"{plan.seed}/policy/{number}")
            groups = [
                learner.try_out(e.choices, plan.tries_per_question, partial(reward, e), rng.getrandbits(32))
                for e in (episodes.draw(rng) for _ in range(plan.questions_per_round))
            ]
            learner.learn(groups)
            mean_reward = torch.cat([group.rewards for group in groups]).mean().item()
            checkpoint.curves.append(("policy reward", number, mean_reward))
            checkpoint.rounds, checkpoint.policy = number + 1, learner.state_dict()
            self._save(now=checkpoint.rounds == plan.policy_rounds)
        return learner.policy

    def _save(self, *, now: bool) -> None:
        if now or time.monotonic() > self._save_due:
            self._checkpoint.save(self._checkpoint_file)
            self._checkpoint.plot(self._folder / PLOT)
            self._save_due = time.monotonic() + _CHECKPOINT_EVERY_S

    def _export(self, part: Part, module: torch.nn.Module) -> str:
        """Matrices are saved in half precision. The module is rounded too, to be measured as served."""
        weights = {name: w.half() if w.dim() > 1 else w for name, w in module.state_dict().items()}
        path = weights_file(self._folder, part)
        path.write_bytes(save(weights))
        module.load_state_dict({name: w.clone() for name, w in weights.items()})
        return sha256(path)

    def _measure(self, policy: Policy | None) -> dict[str, Results]:
        probes, samples = (
            Probes(self._bench, self._student, self._held_out, self._track),
            self._plan.probe_samples,
        )
        results = {"continuation": probes.continuation(samples)}
        if structure := probes.structure(samples):
            results["structure"] = structure
        if self._held_out.questions:
            results["withheld evidence"] = probes.withheld_evidence(samples)
            if policy:
                results["expansion"] = probes.expansion(policy, samples)
        return results


def _going_on_from(base: Adapter, plan: Plan, bench: Bench) -> Plan:
    """In the base's shape, and all at serving length: the first stages only make new vectors legible."""
    base.require_match(bench.decoder, bench.recipes.chunk_encoder)
    rank = Lora.rank_in(base.lora_file) if base.lora_file else plan.lora_rank
    return replace(
        plan,
        k=base.card.k,
        lora_rank=rank,
        reconstruction_steps=0,
        distillation_steps=0,
        serving_steps=plan.steps,
    )


def _fitted(plan: Plan, bench: Bench) -> Plan:
    """The plan with no book longer than the decoder holds, or than is read in full if none is sampled."""
    longest = min(plan.book_vectors, max(8, bench.reader.window_tokens - _ROOM_BESIDE_THE_BOOK))
    return replace(plan, book_vectors=longest if bench.reader.packs else min(longest, plan.sampled_vectors))
