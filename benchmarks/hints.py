"""How often each hint of the ladder gives the answer away, on a running server.

    python -m benchmarks.hints BOOK_ID questions.jsonl --token TOKEN

Each line has a `question`, its accepted `answers`, and the `labels` of the pages that hold them.
Tune on the even lines, and report the odd ones.
"""

import argparse
import json
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

import httpx

from app.index.words import terms

RUNGS = 3


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("book_id")
    parser.add_argument("questions", type=Path)
    parser.add_argument("--url", default="http://127.0.0.1:8000")
    parser.add_argument("--token", required=True)
    parser.add_argument("--count", type=int, default=40)
    parser.add_argument("--tune", action="store_true", help="use the even lines, and print each hint")
    arguments = parser.parse_args()
    lines = arguments.questions.read_text().splitlines()[0 if arguments.tune else 1 :: 2]
    rows = [json.loads(line) for line in lines[:: max(1, len(lines) // arguments.count)][: arguments.count]]

    told, placed = [0] * RUNGS, [0] * RUNGS
    headers = {"Authorization": f"Bearer {arguments.token}"}
    with httpx.Client(base_url=arguments.url, headers=headers, timeout=None) as client:
        for row in rows:
            for rung, hint in enumerate(ladder(client, arguments.book_id, row["question"])):
                told[rung] += (tells := gives_away(hint, row["question"], row["answers"]))
                placed[rung] += not set(row["labels"]).isdisjoint(re.findall(r"[Pp]age (\w+)", hint))
                if arguments.tune:
                    print("TELLS" if tells else "     ", row["question"], row["answers"][:1], hint, sep=" | ")
    for rung in range(RUNGS):
        print(f"Hint {rung + 1}, of {len(rows)}: {told[rung]} give it away, {placed[rung]} name its page")


def ladder(client: httpx.Client, book_id: str, question: str) -> Iterator[str]:
    """All that the learner is shown at each rung, its quotes included."""
    request = {"question": question, "mode": "hint"}
    for _ in range(RUNGS):
        reply = client.post(f"/v1/books/{book_id}/ask", json=request).raise_for_status().json()
        yield " ".join([reply["answer"].split("** ")[-1], *(cited["quote"] for cited in reply["citations"])])
        request |= {"question": "Another hint", "conversation_id": reply["conversation_id"]}


def gives_away(hint: str, question: str, answers: Sequence[str]) -> bool:
    """Whether it has every term that one of the answers adds to the question."""
    added = (set(terms(answer)) - set(terms(question)) for answer in answers)
    return any(new and new <= set(terms(hint)) for new in added)


if __name__ == "__main__":
    main()
