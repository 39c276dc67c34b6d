"""What the support check makes of the labelled sentences of real replies.

    python -m benchmarks.real_replies FILE [SPLIT]

Each line of the file is a reply: its `question`, `answer` and `split`; the `sources` that its decoder read,
each with the fields of a `Sentence`; its books' `titles`, by their `book_id` there; and its `sentences`, each
with a `start`, an `end` and a `label`. A label is `true` (the book says it, or it plainly follows), `false`,
`outside` (true, but not in the book), `aside` or `sum`. Set OMP_NUM_THREADS=1 to compare CPU times.
"""

import json
import sys
import time
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from app.index.book_index import Sentence
from app.settings import Settings
from app.tutor.verify.checker import Checker, open_checker
from app.tutor.verify.claims import claims_of
from models.devices import pick_device
from models.encoders import TextEmbedder
from models.hub import locate

_GRAVEST_FIRST = ("contradicted", "beyond", "supported")


def configured_checker() -> Checker:
    settings = Settings()
    device, precision = pick_device(settings.device), settings.precision
    helper = open_checker(settings.checker, device, precision).helper
    if helper.model is None:
        sys.exit(helper.status.cause or "The checker is off. Unset BOOKWARM_CHECKER.")
    return Checker(helper, TextEmbedder(locate(settings.embedder), device, precision))


def marks(checker: Checker, reply: Mapping[str, Any]) -> Iterator[tuple[str, str]]:
    """Each sentence's label, and the gravest mark that falls on it."""
    sources = [Sentence(**fields) for fields in reply["sources"]]
    judge = checker.against(sources, reply["question"], reply["titles"])
    findings = [judge(claim, True) for claim in claims_of(reply["answer"])]
    for sentence in reply["sentences"]:
        own = {
            f.verdict for f in findings if f.claim.start < sentence["end"] and sentence["start"] < f.claim.end
        }
        yield sentence["label"], next((mark for mark in _GRAVEST_FIRST if mark in own), "none")


def main() -> None:
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    replies = [json.loads(line) for line in Path(sys.argv[1]).read_text(encoding="utf-8").splitlines()]
    if not (replies := [reply for reply in replies if sys.argv[2:] in ([], [reply["split"]])]):
        sys.exit("The file has no replies in that split.")
    checker = configured_checker()
    counts, began = defaultdict[str, Counter[str]](Counter), time.process_time()
    for reply in replies:
        for label, mark in marks(checker, reply):
            counts[label][mark] += 1
    cpu_ms = round(1000 * (time.process_time() - began) / len(replies))
    print(
        json.dumps({"checker": Settings().checker, "replies": len(replies), "cpu_ms_each": cpu_ms, **counts})
    )


if __name__ == "__main__":
    main()
