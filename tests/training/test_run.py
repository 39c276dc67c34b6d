import random
import shutil
from statistics import fmean

import pytest
import torch

from app.errors import ConflictError
from app.recipes.service import Recipes
from app.tutor import prompts
from app.tutor.replies.explain import STATE
from models.engine.fused.layers import input_scale
from models.errors import ModelError
from models.refrag.adapter import CARD, Adapter
from models.refrag.card import Source
from models.refrag.compressor import Compressor, chunked
from models.refrag.training.teacher import Teacher
from tests import adapters, books, tiny_models
from workers.training.bench import Bench
from workers.training.lessons import Lessons
from workers.training.material import Material
from workers.training.run import PLOT


@pytest.fixture
def bench(settings):
    return Bench(Recipes(settings()), settings())


def test_every_stage_learns_something_that_holds_on_unseen_lessons(settings, tmp_path):
    literate = settings(model=str(tiny_models.save_literate_decoder(tmp_path / "decoder")))
    bench = Bench(Recipes(literate), literate)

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
    # Each stage is judged on the kind of lesson that it mostly teaches.
    unseen = {
        "reconstruction": [lessons.reconstruction(rng, 0.5) for _ in range(16)],
        "continuation": [lessons.continuation(rng, rng) for _ in range(16)],
        "explanation": [lessons.long.explanation(rng, 3, 800, 128) for _ in range(16)],
    }
    before = unseen_losses("before")
    # The decoder knows most of each sentence by heart, so reciting has the least to gain.
    for kind, steps, share in [
        ("reconstruction", {"reconstruction_steps": 300}, 0.995),
        ("continuation", {"distillation_steps": 120}, 0.95),
        ("explanation", {"serving_steps": 120}, 0.95),
    ]:
        assert unseen_losses(kind, **steps)[kind] < share * before[kind], kind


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
    turns = prompts.messages(prompts.Request(prompts.asking("Why?", STATE), ["Best.", "Next."]))
    (prefix,), (suffix,) = tokenizer.encode_prefix(opening), tokenizer.encode_suffix(opening, turns)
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


def test_structure_and_explaining_are_taught_behind_todays_prompt(settings, tmp_path, monkeypatch):
    enough_to_draw_each_kind = {
        "texts": adapters.outlined_corpus,
        "distillation_steps": 16,
        "serving_steps": 16,
    }
    card = adapters.train(settings(), tmp_path / "open", policy_rounds=0, **enough_to_draw_each_kind)
    assert (card.prompt, set(card.weights)) == (prompts.TEMPLATE, {"projector"})
    assert card.probes["structure"]["vectors"] != card.probes["structure"]["skeleton alone"]
    checkpoint = torch.load(tmp_path / "open" / "training" / "checkpoint.pt")
    assert {"structure loss", "explanation loss"} <= {name for name, _, _ in checkpoint["curves"]}
    monkeypatch.setattr("workers.training.run.TEMPLATE", Source(name="open", fingerprint="reworded"))
    with pytest.raises(ConflictError, match="differs in: prompt"):
        adapters.train(settings(), tmp_path / "open", policy_rounds=0, **enough_to_draw_each_kind)


def test_a_decoder_that_multiplies_its_input_starts_with_vectors_among_its_embeddings(settings, tmp_path):
    model = str(tiny_models.save_decoder(tmp_path / "granite", "granite"))
    bench = Bench(Recipes(settings(model=model)), settings())
    chunks = chunked(bench.tokenizer.encode(books.page_text(1)), 16)
    vectors, table = bench.untrained(16, 1, chunks).project(chunks), bench.reader.model.get_input_embeddings()
    assert input_scale(bench.reader.model.config) > 1
    assert 0.3 < vectors.norm(dim=1).mean() / table.weight.norm(dim=1).median() < 1.5


def test_a_run_can_go_on_from_a_finished_adapter(settings, tmp_path):
    first = adapters.train(settings(), tmp_path / "first", k=8, lora_rank=4, policy_rounds=0)
    base, stages = Adapter.open(tmp_path / "first"), {}

    def further(name, track):
        return adapters.train(settings(), tmp_path / name, base=base, policy_rounds=0, track=track)

    unmoved = further("unmoved", lambda name, items: items if name.startswith("measuring") else ())
    assert unmoved.weights == first.weights
    card = further("further", lambda name, items: stages.setdefault(name, items))
    assert (card.k, len(stages["reconstruction"]), len(stages["distillation"])) == (8, 0, 0)
    assert card.weights.keys() == first.weights.keys()
    assert set(card.weights.values()).isdisjoint(first.weights.values())
    assert [course.command for course in card.earlier] == [first.command]
