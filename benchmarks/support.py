"""How well the support check tells true sentences from corrupted ones.

    python -m benchmarks.support [FILE]

Each line of the file has a `passage`, its `true` paraphrases, and `corrupted` sentences by their kind of
fault. Each passage is checked amid the two beside it, as evidence is. The files here are
model-labelled, and far easier than the sentences of real replies, for which see `real_replies`. The default
is support_held_out.jsonl. support_long.jsonl has sentences of several clauses, only one of them at fault.
"""

import json
import sys
import time
from collections import defaultdict
from pathlib import Path
from statistics import fmean

from app.index.book_index import Sentence
from app.library import text
from app.settings import Settings
from app.tutor.verify.checker import Checker
from app.tutor.verify.unchecked import Unchecked
from benchmarks.real_replies import configured_checker


def measure(checker: Checker, file: Path) -> dict[str, float]:
    """The share of each kind of sentence that is flagged, and of those called a contradiction."""
    rows = [json.loads(line) for line in file.read_text(encoding="utf-8").splitlines()]
    pages = [
        [
            Sentence(2 * n, start, end, str(2 * n), row["passage"][start:end])
            for start, end in text.sentences(row["passage"])
        ]
        for n, row in enumerate(rows)
    ]
    marks, began = defaultdict(list), time.perf_counter()
    for n, row in enumerate(rows):
        shown = [sentence for page in pages[max(0, n - 1) : n + 2] for sentence in page]
        for kind, sentence in [*(("true", true) for true in row["true"]), *row["corrupted"].items()]:
            verdicts = {found.verdict for found in checker.check(sentence, shown)}
            group = "true" if kind == "true" else "corrupted"
            for name in {kind, group}:
                marks[f"{name}_flagged"].append(bool(verdicts & {"beyond", "contradicted"}))
            marks[f"{group}_supported"].append(verdicts == {"supported"})
            marks["unchecked"].append(not verdicts.isdisjoint(Unchecked))
            marks[f"{group}_called_contradicted"].append("contradicted" in verdicts)
    count = len(marks["true_flagged"]) + len(marks["corrupted_flagged"])
    figures = {name: round(fmean(values), 3) for name, values in sorted(marks.items())}
    return figures | {"sentences": count, "ms_each": round(1000 * (time.perf_counter() - began) / count, 1)}


def main() -> None:
    settings = Settings()
    file = Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).with_name("support_held_out.jsonl")
    print(json.dumps({"checker": settings.checker, **measure(configured_checker(), file)}))


if __name__ == "__main__":
    main()
