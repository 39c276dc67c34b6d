"""The time that choosing evidence takes, and the pages that it finds, with int8 models and with float32 ones.

The book is added to the library in BOOKWARM_DATA_DIR if it is not there. Each question goes to every variant
in turn. "Stock" is the models as transformers loads them; "float32" adds the faster of torch's two libraries.

    python benchmarks/evidence.py BOOK.pdf QUESTIONS.jsonl
"""

import random
import time
from collections import defaultdict
from pathlib import Path
from statistics import fmean, median
from unittest.mock import patch

import torch
import typer

from app.assembly.core import Core, open_core
from app.books.shelf import Shelf
from app.evaluation.questions import read_questions
from app.retrieval.evidence import EvidenceFinder
from app.retrieval.extraction import open_extractor
from app.settings import Settings
from models.encoders import CrossEncoder, TextEmbedder
from models.precision import Precision
from workers.ingest import QUEUES, Ingest
from workers.stages import Stages


def finder(core: Core, precision: Precision) -> EvidenceFinder:
    cpu = torch.device("cpu")
    return EvidenceFinder(
        TextEmbedder(core.recipes.embedder, cpu, precision),
        CrossEncoder(core.recipes.reranker, cpu, precision),
        open_extractor(core.settings.extractor, cpu, precision),
    )


def main(pdf: Path, questions: Path, count: int = 100) -> None:
    with open_core(Settings()) as core, pdf.open("rb") as file:
        book, _ = core.library.add(file, pdf.name)
        ingest = Ingest(core, Stages(core))
        for queue in QUEUES:
            ingest.drain(queue)
        shelf = Shelf(core.library, core.store, core.recipes, core.recipes.page_counter.count, core.embedders)
        index = shelf.get(book.id).index
        with patch("models.encoders.use_fastest_linear"):
            stock = finder(core, "float32")
        finders = {"stock": stock, "float32": finder(core, "float32"), "int8": finder(core, "auto")}

    seconds: defaultdict[str, list[float]] = defaultdict(list)
    right: defaultdict[str, list[bool]] = defaultdict(list)
    for known in random.Random(0).sample(read_questions(questions), count):
        for name, each in finders.items():
            began = time.perf_counter()
            ranked = each.rank(index, known.question, range(1, len(index.pages) + 1))
            seconds[name].append(time.perf_counter() - began)
            right[name].append(bool(ranked) and ranked[0].sentence.page in known.pages)
    for name, runs in seconds.items():
        share, pages = median(runs) / median(seconds["stock"]), fmean(right[name])
        print(f"{name:<8} {1000 * median(runs):4.0f} ms  {share:.2f} of stock  first page right {pages:.2f}")


if __name__ == "__main__":
    typer.run(main)
