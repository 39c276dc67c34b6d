import random
import re
import shutil
from statistics import fmean

import pytest
import torch

from app.errors import ConflictError
from app.library.recipes import Recipes
from app.tutor.methods.guided import prompts
from app.tutor.methods.open.prompts import FRAMING as OPEN
from models.engine.fused.layers import input_scale
from models.errors import ModelError
from models.refrag.adapter import CARD, Adapter
from models.refrag.compressor import Compressor, chunked
from models.refrag.training.teacher import Teacher
from tests import adapters, books, tiny_models
from workers.training.bench import Bench
from workers.training.corpus import Document
from workers.training.lessons import Lessons
from workers.training.material import Material
from workers.training.run import PLOT


@pytest.fixture
def bench(settings):
    return Bench(Recipes(settings()), "cpu")


def test_every_stage_learns_something_that_holds_on_unseen_lessons(settings, tmp_path):
    literate = settings(model=str(tiny_models.save_literate_decoder(tmp_path / "decoder")))
    bench = Bench(Recipes(literate), "cpu")

    def unseen_losses(name, **steps):
        nothing = dict.fromkeys(
            ["reconstruction_steps", "distillation_steps", "serving_steps", "policy_rounds"], 0
        )
        adapters.train(literate, tmp_path / name, **nothing | {"reconstruction_steps": 1} | steps)
        compressor = Compressor.load(Adapter.open(tmp_path / name), bench.recipes.decoder, bench.encoder)

        def loss(lesson):
            return teacher.loss(lesson, bench.reader.logits(lesson.student, compressor.project)).item()

        return {kind: fmean(map(loss, examples)) for kind, examples in unseen.items()}

    lessons = Lessons(Material(adapters.corpus().held_out, bench.tokenizer), bench.template, 16)
    teacher, rng = Teacher(bench.reader, tmp_path), random.Random(0)
    unseen = {
        "reconstruction": [lessons.reconstruction(rng, 0.5) for _ in range(8)],
        "continuation": [lessons.continuation(rng, rng) for _ in range(8)],
        "whole book": [lessons.whole_book(rng, 3, 800, 128) for _ in range(8)],
    }
    before = unseen_losses("before")
    for kind, stage in zip(
        unseen, ["reconstruction_steps", "distillation_steps", "serving_steps"], strict=True
    ):
        after = unseen_losses(stage, **{stage: 80})
        assert after[kind] < 0.995 * before[kind], kind


def test_a_run_leaves_an_adapter_its_card_and_a_plot(settings, tmp_path):
    card = adapters.train(settings(), tmp_path / "k8", k=8, lora_rank=4)
    assert set(card.weights) == {"projector", "lora", "policy"}
    assert set(card.probes) == {"continuation", "withheld evidence", "expansion"}
    assert Adapter.open(tmp_path / "k8").card == card
    assert (tmp_path / "k8" / PLOT).read_bytes().startswith(b"\x89PNG")
    assert not card.fit


@pytest.mark.parametrize("stopped_in", ["distillation", "expansion policy"])
def test_a_run_that_is_stopped_and_moved_ends_as_an_unbroken_one(settings, tmp_path, monkeypatch, stopped_in):
    monkeypatch.setattr("workers.training.run._CHECKPOINT_EVERY_S", 0)
    monkeypatch.setattr("workers.training.progress.Checkpoint.plot", lambda *_: None)
    unbroken = adapters.train(settings(), tmp_path / "unbroken")

    def stopping(name, items):
        for n, item in enumerate(items):
            if (name, n) == (stopped_in, 1):
                raise KeyboardInterrupt
            yield item

    with pytest.raises(KeyboardInterrupt):
        adapters.train(settings(), tmp_path / "here", track=stopping)
    shutil.move(tmp_path / "here", tmp_path / "there")
    left = {}
    resumed = adapters.train(
        settings(), tmp_path / "there", track=lambda name, items: left.setdefault(name, items)
    )
    assert (resumed.weights, resumed.probes) == (unbroken.weights, unbroken.probes)
    assert not left["reconstruction"]

    with pytest.raises(ConflictError, match="differs in: seed"):
        adapters.train(settings(), tmp_path / "there", seed=1)


def test_a_nan_stops_the_run_and_leaves_no_adapter(settings, tmp_path, monkeypatch):
    monkeypatch.setattr(Teacher, "loss", lambda _self, _lesson, logits: logits.sum() * torch.nan)
    with pytest.raises(ModelError, match="after 0 steps: the reconstruction loss or its gradient is NaN"):
        adapters.train(settings(), tmp_path / "broken")
    assert not (tmp_path / "broken" / CARD).exists()


@pytest.mark.parametrize("architecture", ["gemma3_text", "lfm2"])
def test_sliding_and_hybrid_decoders_can_be_trained_for(settings, tmp_path, architecture):
    model = str(tiny_models.save_decoder(tmp_path / "decoder", architecture))
    card = adapters.train(settings(model=model), tmp_path / "adapter", k=32, lora_rank=2)
    assert (card.decoder.name, card.k) == ("decoder", 32)
    assert card.probes["continuation"]["vectors"] != card.probes["continuation"]["untrained vectors"]


@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs CUDA")
def test_an_adapter_trains_on_cuda(settings, tmp_path):
    card = adapters.train(settings(device="cuda"), tmp_path / "adapter", lora_rank=2)
    assert set(card.weights) == {"projector", "lora", "policy"}


def test_a_lesson_is_in_the_very_tokens_that_are_served(bench):
    tokenizer, opening = bench.tokenizer, prompts.opening("Fog.")
    branch = bench.template.question(["Best.", "Next."], "Why?", "because")
    tree = bench.template.around([], [branch])
    taught = [*tree.trunk[0].slots, *tokenizer.encode("Fog."), *tree.trunk[1].slots, *branch.prompt]
    turn = prompts.question_turn(["Best.", "Next."], "Why?")
    (prefix,), (suffix,) = tokenizer.encode_prefix(opening), tokenizer.encode_suffix(opening, [turn])
    assert taught == prefix + suffix
    assert branch.target == [*tokenizer.encode("Because."), tokenizer.end_token_id]


@pytest.mark.parametrize("k", [4, 8, 16, 32])
def test_a_student_is_taught_what_follows_exactly_what_it_has_seen(bench, k):
    lessons = Lessons(Material(adapters.corpus().training, bench.tokenizer), bench.template, k)
    for seed in range(10):
        lesson = lessons.continuation(random.Random(seed), random.Random(seed))
        passage, head = lesson.teacher.targets, len(bench.template.head.slots)
        assert [passage[row] for row in lesson.teacher_rows] == lesson.student.targets
        for branch in lesson.student.branches:
            slots = lesson.student.trunk_slots[head : branch.after]
            seen = [token for slot in slots for token in (slot if isinstance(slot, tuple) else [slot])]
            assert seen + branch.target == passage[: len(seen) + len(branch.target)]


def test_behind_the_open_prompt_structure_is_taught_and_no_policy(settings, tmp_path):
    card = adapters.train(
        settings(), tmp_path / "open", framing=OPEN, texts=adapters.outlined_corpus, serving_steps=10
    )
    assert (card.prompt, set(card.weights)) == (OPEN.source, {"projector"})
    assert card.probes["structure"]["vectors"] != card.probes["structure"]["skeleton alone"]
    checkpoint = torch.load(tmp_path / "open" / "training" / "checkpoint.pt")
    assert "structure loss" in {name for name, _, _ in checkpoint["curves"]}
    with pytest.raises(ConflictError, match="differs in: prompt"):
        adapters.train(settings(), tmp_path / "open", texts=adapters.outlined_corpus, serving_steps=10)


def test_only_the_vectors_under_a_heading_answer_a_lesson_on_structure(settings):
    bench = Bench(Recipes(settings()), "cpu", framing=OPEN)
    tokenizer, titles = bench.tokenizer, ["North", "South", "East", "West", "Inland", "Offshore"]
    paragraphs = [f"We saw {books.island(n)}. " * 100 for n in range(len(titles))]
    material = Material([Document("Coasts", paragraphs, headings=dict(enumerate(titles)))], tokenizer)
    tree = Lessons(material, bench.template, 16).structure(random.Random(0), 10, 800, 32).student
    assert sum(len(run.slots) * run.stands_for for run in tree.trunk) > 800

    def text_of(run, kind):
        return tokenizer.decode(
            [t for s in run.slots if isinstance(s, kind) for t in (s if kind is tuple else [s])]
        )

    under = {
        title: text_of(run, tuple)
        for run in tree.trunk
        for title in titles
        if f"# {title}\n" in text_of(run, int)
    }
    asked = {tokenizer.decode(b.prompt): tokenizer.decode(b.target) for b in tree.branches}
    placed = [(re.search(r"deals with (\w+)", q)[1], a) for q, a in asked.items() if "Which section" in q]
    assert len(placed) > 1
    for subject, answer in placed:
        assert [title in answer for title in under] == [subject in text for text in under.values()]


def test_vectors_start_no_larger_than_a_decoder_with_multipliers_can_read(settings, tmp_path):
    def size_over_a_tokens(architecture):
        model = str(tiny_models.save_decoder(tmp_path / architecture, architecture))
        bench = Bench(Recipes(settings(model=model)), "cpu")
        chunks = chunked(bench.tokenizer.encode(books.page_text(1)), 16)
        vectors = bench.untrained(16, 1, chunks).project(chunks)
        read = bench.reader.model(torch.tensor(chunks[:1]), output_hidden_states=True).hidden_states[1]
        entering = vectors * input_scale(bench.reader.model)
        return (entering.norm(dim=-1).mean() / read.norm(dim=-1).mean()).item()

    assert size_over_a_tokens("granite") < size_over_a_tokens("llama") < 6
