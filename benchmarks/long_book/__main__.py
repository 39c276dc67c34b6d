"""python -m benchmarks.long_book BOOK.pdf QUESTIONS.jsonl --gguf MODEL-Q8_0.gguf [--tokens 30000]

The model is the one that BOOKWARM_MODEL names. The book is added to the library in BOOKWARM_DATA_DIR,
on which no server may be running, and its cache is forgotten.
"""

import sys
from collections import defaultdict
from collections.abc import Iterator
from enum import StrEnum, auto
from pathlib import Path
from typing import Annotated

import typer

from app.evaluation.questions import read_questions
from benchmarks.engine.ours import perplexities
from benchmarks.engine.report import Runs, table
from benchmarks.long_book import reading, searches, waiting
from benchmarks.long_book.opening import Opening
from benchmarks.long_book.serving import served

_SHALLOW_TOKENS, _SCORED_TOKENS = 2000, 1000


class Part(StrEnum):
    WAITING = auto()
    SEARCHES = auto()
    READING = auto()
    PERPLEXITY = auto()


def collected(figures: Iterator[tuple[str, float]]) -> Runs:
    """A run takes long, so each value is shown as it comes."""
    runs: Runs = defaultdict(list)
    for figure, value in figures:
        runs[figure].append(value)
        print(f"{figure}: {value:.3f}", file=sys.stderr)
    return runs


def print_perplexities(opening: Opening) -> None:
    """What int8 costs in prediction, near the book's start and at the end of its prefix."""
    runner = opening.load_runner()
    for ids in (opening.prefix[:_SHALLOW_TOKENS], opening.prefix):
        ours, stock = perplexities(opening.model, runner, ids, _SCORED_TOKENS)
        print(f"Perplexity at {len(ids):,}: {ours:.3f}, and {stock:.3f} in float32: {ours / stock - 1:+.1%}")


def main(
    pdf: Path,
    questions: Path,
    gguf: Annotated[Path | None, typer.Option(help="The same model, for llama.cpp.")] = None,
    tokens: int = 30_000,
    rounds: int = 3,
    part: Annotated[list[Part] | None, typer.Option(help="All by default. May be repeated.")] = None,
) -> None:
    parts, known = part or list(Part), read_questions(questions)
    if Part.READING in parts and not gguf:
        raise typer.BadParameter("Reading is measured against llama.cpp, which needs --gguf.")
    with served(pdf) as server:
        if Part.SEARCHES in parts:
            print(searches.summary(collected(searches.measure(server, known, rounds))), flush=True)
        if parts == [Part.SEARCHES]:
            return
        opening = Opening.of(server, known, tokens)
    del server  # or its models would count towards the next one's memory
    print(f"Pages 1 to {opening.last_page} make a prefix of {len(opening.prefix):,} tokens.", flush=True)
    if Part.WAITING in parts:
        print(waiting.summary(collected(waiting.measure(pdf, opening, rounds))), flush=True)
    if Part.READING in parts and gguf:
        print(table(reading.compare(opening, collected(reading.measure(opening, gguf, rounds)))), flush=True)
    if Part.PERPLEXITY in parts:
        print_perplexities(opening)


typer.run(main)
