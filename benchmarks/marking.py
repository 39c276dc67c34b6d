"""How often the marking of practice agrees with model-labelled verdicts.

    python -m benchmarks.marking benchmarks/marking_held_out.jsonl

The file's first line is a small book. Each other is an exercise on it, with replies under their verdicts.
Tune on marking.jsonl only.
"""

import argparse
import json
from collections import Counter
from pathlib import Path

import torch

from app.books.contents import Contents
from app.books.glossary import terms_of
from app.books.layout import Layout
from app.books.lexicon import Lexicon
from app.library.tables import Page
from app.practice.marker import Marker, Source
from app.practice.schemas import Card
from app.settings import Settings
from app.tutor.schemas import Citation
from app.tutor.verify.checker import open_checker
from models.encoders import TextEmbedder
from models.hub import locate

VERDICTS = ("right", "partly", "wrong")
OUTCOMES = (*VERDICTS, "unmarked")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("--show", action="store_true", help="print each disagreement")
    arguments = parser.parse_args()
    book, *exercises = map(json.loads, arguments.file.read_text().splitlines())

    text = "\n".join([book["text"], *(exercise["quote"] for exercise in exercises)])
    pages, lexicon = [Page(book_id="", page=1, label="1", text=text)], Lexicon(text)
    source = Source(lexicon, terms_of(pages, Layout(pages, Contents([], pages)), lexicon))
    settings, device = Settings(), torch.device("cpu")
    marker = Marker(
        open_checker(settings.checker, device, settings.precision),
        TextEmbedder(locate(settings.embedder), device, settings.precision),
    )

    counts = Counter[tuple[str, str]]()
    for exercise in exercises:
        quote = exercise["quote"]
        card = Card(**exercise, citation=Citation(page=1, label="1", quote=quote, start=0, end=len(quote)))
        for label, reply in ((kind, reply) for kind in VERDICTS for reply in exercise[kind]):
            counts[label, verdict := marker.feedback(card, reply, source).verdict] += 1
            if arguments.show and verdict != label:
                print(f"{label} marked {verdict}: {reply!r} for {card.expected!r}")
    for label in VERDICTS:
        print(f"labelled {label}:", {verdict: counts[label, verdict] for verdict in OUTCOMES})
    agreed, wrong = sum(counts[v, v] for v in VERDICTS), sum(counts["wrong", v] for v in OUTCOMES)
    print(
        f"agrees with {agreed} of {counts.total()}; {counts['wrong', 'right']} of {wrong} wrong called right"
    )


if __name__ == "__main__":
    main()
