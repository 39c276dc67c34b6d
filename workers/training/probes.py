"""Measure what an adapter's vectors carry, by likelihood, on material that it was not trained on."""

import random
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from statistics import fmean

from app.evaluation.intervals import estimate, lead, share
from app.retrieval.expansion import expanded
from models.refrag.card import Estimate
from models.refrag.compressor import Chunk, chunked
from models.refrag.policy import Policy
from models.refrag.training.student import Student
from models.refrag.training.tree import Branch, Run, Slot, Tree
from workers.training.bench import Bench
from workers.training.expansion import Episode, Episodes
from workers.training.long_lessons import LongLessons
from workers.training.material import Material

CONTEXT_TOKENS = 512
CONTINUATION_TOKENS = 48
_CHAPTER_TOKENS = 2500
_QUESTIONS_PER_CHAPTER = 6

Track = Callable[[str, range], Iterable[int]]
"""Goes through a range, showing progress under a name."""
Results = dict[str, Estimate]


class Probes:
    def __init__(self, bench: Bench, student: Student, material: Material, track: Track) -> None:
        self._bench = bench
        self._student = student
        self._material = material
        self._track = track
        self._k = student.compressor.projector.k

    def continuation(self, samples: int) -> Results:
        """The loss on what follows a passage, given the passage in various forms."""
        reader, head, rng = self._bench.reader, self._bench.template.head, random.Random(0)
        starter = self._bench.untrained(self._k, stem_layers=0)
        passages = [self._material.passage(rng, CONTEXT_TOKENS + CONTINUATION_TOKENS) for _ in range(samples)]

        def tree(context: Sequence[Slot], n: int) -> Tree:
            return Tree([head, Run(context)], [Branch([], passages[n][CONTEXT_TOKENS:])])

        losses: defaultdict[str, list[float]] = defaultdict(list)
        for n in self._track("measuring continuation", range(samples)):
            context, another = passages[n][:CONTEXT_TOKENS], passages[n - 1][:CONTEXT_TOKENS]
            chunks = chunked(context, self._k)
            losses["full text"] += reader.losses(tree(context, n))
            losses["text of equal positions"] += reader.losses(tree(context[-len(chunks) :], n))
            losses["vectors"] += self._student.losses(tree(chunks, n))
            losses["wrong vectors"] += self._student.losses(tree(chunked(another, self._k), n))
            losses["no context"] += reader.losses(tree([], n))
            losses["untrained vectors"] += reader.losses(tree(chunks, n), starter.project)

        def gains(name: str) -> list[float]:
            return [wrong - loss for wrong, loss in zip(losses["wrong vectors"], losses[name], strict=True)]

        results = {name: estimate(values) for name, values in losses.items()}
        return results | {"share of gap closed": share(gains("vectors"), gains("full text"))}

    def withheld_evidence(self, samples: int) -> Results:
        """The loss on reference answers with no evidence: behind their chapter's vectors, and another's.

        Questions on one chapter rise and fall together, so each sample is a chapter.
        """
        template, rng = self._bench.template, random.Random(0)
        chapters = [self._material.excerpt(rng, _CHAPTER_TOKENS) for _ in range(max(2, samples // 3))]
        right: list[float] = []
        wrong: list[float] = []
        for n in self._track("measuring answers without evidence", range(len(chapters))):
            chapter = chapters[n]
            others = [c for c in chapters if c.source != chapter.source] or [chapters[n - 1]]
            asked = chapter.questions[:_QUESTIONS_PER_CHAPTER]
            branches = [template.question([], q.question, q.answer) for q in asked]
            for means, book in ((right, chapter), (wrong, rng.choice(others))):
                losses = self._student.losses(template.around([Run(chunked(book.ids, self._k))], branches))
                means.append(sum(losses) / len(losses))
        return {
            "right chapter": estimate(right),
            "another chapter": estimate(wrong),
            "gain": lead(wrong, right),
        }

    def structure(self, samples: int) -> Results:
        """The loss on saying where a subject is treated: with the vectors, with wrong ones, and with none."""
        lessons, rng = LongLessons(self._material, self._bench.template, self._k), random.Random(0)
        stand_ins: dict[str, Callable[[Chunk], list[Slot]]] = {
            "vectors": lambda chunk: [chunk],
            "wrong vectors": lambda chunk: [tuple(self._material.passage(rng, len(chunk)))],
            "skeleton alone": lambda _: [],
        }
        losses: defaultdict[str, list[float]] = defaultdict(list)
        for _ in self._track("measuring structure", range(max(2, samples // 3))):
            if (lesson := lessons.structure(rng, _QUESTIONS_PER_CHAPTER, 0, 0)) is None:
                continue
            trunk, branches = lesson.student.trunk_slots, lesson.student.branches
            for name, stand_in in stand_ins.items():
                slots = [new for old in trunk for new in ([old] if isinstance(old, int) else stand_in(old))]
                losses[name].append(fmean(self._student.losses(Tree([Run(slots)], branches))))
        results = {name: estimate(values) for name, values in losses.items()}
        own = losses.pop("vectors", [])
        return results | {f"gain over {name}": lead(values, own) for name, values in losses.items()}

    def expansion(self, policy: Policy, samples: int) -> Results:
        """The reference answer's log-likelihood when each rule chooses among the same passages."""
        episodes, rng = Episodes(self._bench, self._student, self._material), random.Random(0)
        rewards: defaultdict[str, list[float]] = defaultdict(list)
        for _ in self._track("measuring the policy", range(samples)):
            episode = episodes.draw(rng)
            evidence, choices = episode.evidence, episode.choices
            rows = range(len(choices.tokens))
            by_surprise = sorted(rows, key=self._surprise(episode).__getitem__)
            orders = {
                "untrained policy": list(rows),
                "random": rng.sample(rows, len(rows)),
                "most surprising": by_surprise[::-1],
                "least surprising": by_surprise,
            }
            selections = {
                "policy": expanded(evidence, policy.choose(choices)),
                "reranker": evidence,
                **{name: expanded(evidence, choices.within_budget(order)) for name, order in orders.items()},
            }
            for name, reward in zip(
                selections, episodes.rewards(episode, [*selections.values()]), strict=True
            ):
                rewards[name].append(reward)
        results = {name: estimate(values) for name, values in rewards.items()}
        own = rewards.pop("policy")
        return results | {f"policy over {name}": lead(own, values) for name, values in rewards.items()}

    def _surprise(self, episode: Episode) -> list[float]:
        """Each candidate's log-perplexity under the decoder."""
        texts = map(episode.evidence.book.layout.text_of, episode.evidence.passages.values())
        branches = [Branch([], self._bench.tokenizer.encode(text)) for text in texts]
        return self._bench.reader.losses(Tree([self._bench.template.head], branches))
