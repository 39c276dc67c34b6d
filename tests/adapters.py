"""Really train adapters for the tiny decoder, briefly."""

from dataclasses import replace
from datetime import date

from app.recipes.service import Recipes
from models.refrag.card import Estimate, Evaluation, Source
from tests import books
from workers.training.bench import Bench
from workers.training.corpus import Asked, Corpus, Document
from workers.training.plan import PRESETS
from workers.training.run import Training

BRIEF = replace(
    PRESETS["cpu"],
    reconstruction_steps=2,
    distillation_steps=4,
    serving_steps=2,
    policy_rounds=2,
    questions_per_round=2,
    probe_samples=4,
)


def corpus():
    numbers = range(200, 248)
    questions = [Asked(books.question(n), f"{20 + n} metres", range(i, i + 1)) for i, n in enumerate(numbers)]
    return Corpus.of([Document("Lighthouses", [books.page_text(n) for n in numbers], questions)])


def outlined_corpus():
    """Each section dwells on one island."""
    paragraphs = [f"We saw {books.island(n)}. " * 150 for n in range(48)]
    return Corpus.of([Document("Coasts", paragraphs, headings={n: f"Day {n}" for n in range(48)})])


def train(settings, folder, *, texts=corpus, track=lambda _, items: items, base=None, **changes):
    bench = Bench(Recipes(settings), settings)
    return Training(bench, texts(), replace(BRIEF, **changes), folder, track, base).run(folder.name, "a test")


def evaluation(questions=200, book="book", spread=0.05, **leads):
    return Evaluation(
        book=Source(name=book, fingerprint=book),
        day=date(2026, 1, 1),
        questions=questions,
        lead={name: Estimate(mean=x, low=x - spread, high=x + spread) for name, x in leads.items()},
    )
