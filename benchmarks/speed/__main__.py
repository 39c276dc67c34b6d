"""python -m benchmarks.speed BOOK.pdf QUESTIONS.jsonl --gguf Q4_0.gguf --gguf Q4_K_M.gguf --peer FOLDER

The book is added to the library in BOOKWARM_DATA_DIR, on which no server may be running, and is stored there
first if need be. Each part runs in a process of its own, so that none counts another's memory.
"""

import os
from concurrent.futures import ProcessPoolExecutor
from enum import StrEnum, auto
from multiprocessing import get_context
from pathlib import Path
from typing import Annotated
from unittest.mock import patch

import typer

from benchmarks.speed.job import Job, measure

_HELD_TO_AVX2 = {
    "CC": "cc -mno-avx512f -mno-avxvnni",
    "ATEN_CPU_CAPABILITY": "avx2",
    "ONEDNN_MAX_CPU_ISA": "AVX2",
    "MKL_ENABLE_INSTRUCTIONS": "AVX2",
}


class Part(StrEnum):
    STUDY = auto()
    CLASSROOM = auto()
    WHOLE_BOOK = auto()
    SCORES = auto()
    PERPLEXITY = auto()


def main(
    pdf: Path,
    questions: Path,
    gguf: Annotated[list[Path] | None, typer.Option(help="The same model. May be repeated.")] = None,
    peer: Annotated[Path | None, typer.Option(help="Holds llama-cpp-python, built for this machine.")] = None,
    avx2_peer: Annotated[
        Path | None, typer.Option(help="The same, built for AVX2. Then all is run again, held to that.")
    ] = None,
    part: Annotated[list[Part] | None, typer.Option(help="All by default. May be repeated.")] = None,
    count: Annotated[int | None, typer.Option(help="Questions for each part, in place of its own.")] = None,
) -> None:
    parts = part or list(Part)
    if Part.STUDY in parts and not gguf:
        raise typer.BadParameter("The study part is measured against llama.cpp, which needs --gguf.")
    arms: list[tuple[str, Path | None, dict[str, str]]] = []
    if peer or not avx2_peer:
        arms.append(("This machine's own instructions", peer, {}))
    if avx2_peer:
        arms.append(("Held to AVX2", avx2_peer, _HELD_TO_AVX2))
    for title, folder, variables in arms:
        print(f"\n{title}\n\n| Measure | Bookwarm | Against | Ratio |\n|---|---|---|---|", flush=True)
        job = Job(pdf, questions, gguf or [], folder, count)
        for name in parts:
            with patch.dict(os.environ, variables), ProcessPoolExecutor(1, get_context("spawn")) as process:
                print(*process.submit(measure, name.value, job).result(), sep="\n", flush=True)


typer.run(main)
