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
from app.retrieval.extraction import open_extractor
from app.retrieval.search import PassageSearch
from app.settings import Settings
from app.tutor.finder import Finder
from app.tutor.guidance import Guidance
from app.tutor.query.parser import parse
from app.tutor.routing.budget import USUAL_EVIDENCE_TOKENS
from app.tutor.schemas import Question
from models.encoders import CrossEncoder, TextEmbedder
from models.precision import Precision
from workers.ingest import QUEUES, Ingest
from workers.stages import Stages


def search_in(core: Core, precision: Precision) -> PassageSearch:
    cpu = torch.device("cpu")
    return PassageSearch(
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
        loaded = shelf.get(book.id)
        with patch("models.encoders.use_fastest_linear"):
            stock = search_in(core, "float32")
        searches = {"stock": stock, "float32": search_in(core, "float32"), "int8": search_in(core, "auto")}

    alone = [known for known in read_questions(questions) if not known.earlier]
    seconds: defaultdict[str, list[float]] = defaultdict(list)
    marks: defaultdict[str, list[list[bool]]] = defaultdict(list)
    for known in random.Random(0).sample(alone, min(count, len(alone))):
        query = parse(Question(question=known.as_typed), loaded, [], Guidance())
        for name, each in searches.items():
            began = time.perf_counter()
            evidence = Finder(each, query).find()
            read = evidence.packed(USUAL_EVIDENCE_TOKENS).sentences
            seconds[name].append(time.perf_counter() - began)
            places = (evidence.quotes[:1], evidence.quotes[:3], read)
            marks[name].append([any(quote.page in known.pages for quote in place) for place in places])
    for name, runs in seconds.items():
        share = median(runs) / median(seconds["stock"])
        first, three, packed = map(fmean, zip(*marks[name], strict=True))
        print(
            f"{name:<8} {1000 * median(runs):4.0f} ms  {share:.2f} of stock  a right page in the first quote "
            f"{first:.2f}, the first three {three:.2f}, the packed evidence {packed:.2f}"
        )


if __name__ == "__main__":
    typer.run(main)
