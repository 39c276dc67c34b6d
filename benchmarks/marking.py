"""How often the marker agrees with model-labelled verdicts, on the model that the settings name.

    python -m benchmarks.marking benchmarks/marking_held_out.jsonl

The file's first line is a small book. Each other is an exercise on it, with replies under their verdicts.
Tune on marking.jsonl only.
"""

import argparse
import asyncio
import json
from collections import Counter
from pathlib import Path

from app.assembly.core import open_core
from app.assembly.decoders import open_decoders
from app.books.contents import Contents
from app.books.glossary import terms_of
from app.books.layout import Layout
from app.books.lexicon import Lexicon
from app.decoders.skills import Prompter
from app.library.tables import Page
from app.marking.marker import mark
from app.practice.feedback import Source, plain_outcome
from app.practice.schemas import Card
from app.settings import Settings
from app.tutor.schemas import Citation

VERDICTS = ("right", "partly", "wrong")
OUTCOMES = (*VERDICTS, "unmarked")


async def measure(file: Path, prompter: Prompter, *, show: bool) -> None:
    book, *exercises = map(json.loads, (await asyncio.to_thread(file.read_text)).splitlines())
    text = "\n".join([book["text"], *(exercise["quote"] for exercise in exercises)])
    pages, lexicon = [Page(book_id="", page=1, label="1", text=text)], Lexicon(text)
    source = Source(lexicon, terms_of(pages, Layout(pages, Contents([], pages)), lexicon))

    async def outcome_of(card: Card, reply: str) -> str:
        plain = plain_outcome(card, reply, source)
        return plain or await mark(reply, source.key(card), prompter) or "unmarked"

    counts = Counter[tuple[str, str]]()
    for exercise in exercises:
        quote = exercise["quote"]
        card = Card(**exercise, citation=Citation(page=1, label="1", quote=quote, start=0, end=len(quote)))
        cases = [(label, reply) for label in VERDICTS for reply in exercise[label]]
        outcomes = await asyncio.gather(*(outcome_of(card, reply) for _, reply in cases))
        for (label, reply), outcome in zip(cases, outcomes, strict=True):
            counts[label, outcome] += 1
            if show and outcome != label:
                print(f"{label} marked {outcome}: {reply!r} for {card.expected!r}")
    for label in VERDICTS:
        print(f"labelled {label}:", {outcome: counts[label, outcome] for outcome in OUTCOMES})
    agreed, wrong = sum(counts[v, v] for v in VERDICTS), sum(counts["wrong", v] for v in OUTCOMES)
    print(
        f"agrees with {agreed} of {counts.total()}; {counts['wrong', 'right']} of {wrong} wrong called right"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("--show", action="store_true", help="print each disagreement")
    arguments = parser.parse_args()
    with open_core(Settings()) as core, open_decoders(core) as (decoder, _):
        asyncio.run(measure(arguments.file, Prompter(decoder), show=arguments.show))


if __name__ == "__main__":
    main()
