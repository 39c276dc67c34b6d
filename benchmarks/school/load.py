"""What Bookwarm adds to a decoder's time, from one stream to hundreds, and whether it loses anything.

Search is real. Each wave is also sent straight to the stand-in meanwhile, as the baseline. It exits with 1
on any error but the deliberate 429, or if the requests and their telemetry rows are not one to one.

    python -m benchmarks.school.load BOOK.pdf QUESTIONS.jsonl [--postgresql URL]
"""

import asyncio
import random
import time
from collections import Counter
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from http import HTTPStatus
from itertools import accumulate, cycle, islice
from pathlib import Path
from typing import Any, NamedTuple

import httpx
import numpy as np
import typer

from app.assembly.core import open_core
from app.db import new_id
from app.evaluation.questions import read_questions
from app.settings import MEGABYTE
from benchmarks.school import stand_in
from benchmarks.school.library import add_books
from benchmarks.school.serving import Postgresql, Server, bearer, empty_library, served

_ONE_AT_A_TIME = 30
_ONE_TOO_MANY = 4


class Wave(NamedTuple):
    name: str
    streams: int
    apart_s: float | None
    """None waits for each answer."""
    tokens: int


@dataclass
class Stream:
    url: str
    token: str
    body: dict[str, Any]
    request_id: str = field(default_factory=new_id)
    status: int = 0
    finished: bool = False
    began: float = 0.0
    piece_times: list[float] = field(default_factory=list)

    async def run(self, delay_s: float) -> None:
        await asyncio.sleep(delay_s)
        headers = bearer(self.token) | {"X-Request-ID": self.request_id}
        # A client each, as learners have. Loading certificates would cost more than the request.
        async with httpx.AsyncClient(timeout=300, verify=False, trust_env=False) as http:
            self.began = time.perf_counter()
            async with http.stream("POST", self.url, json=self.body, headers=headers) as response:
                self.status = response.status_code
                async for line in response.aiter_lines():
                    if line == "event: token" or '"content"' in line:
                        self.piece_times.append(time.perf_counter())
                    self.finished |= line == "event: done"


def send(streams: Sequence[Stream], apart_s: float | None) -> None:
    async def run() -> None:
        if apart_s is None:
            for stream in streams:
                await stream.run(0)
        else:
            await asyncio.gather(*(stream.run(n * apart_s) for n, stream in enumerate(streams)))

    asyncio.run(run())


def times_ms(streams: Sequence[Stream]) -> Any:
    """[median, 99th percentile] of [the wait for the first token, the time from it to the last]."""
    spans = [(s.piece_times[0] - s.began, s.piece_times[-1] - s.piece_times[0]) for s in streams]
    return 1000 * np.percentile(spans, [50, 99], axis=0)


def most_at_once(streams: Sequence[Stream]) -> int:
    """Of those that had had their first token, and not yet their last."""
    changes = sorted(pair for s in streams for pair in ((s.piece_times[0], 1), (s.piece_times[-1], -1)))
    return max(accumulate(change for _, change in changes))


def measure(wave: Wave, streams: Sequence[Stream], server: Server, decoder_url: str) -> str:
    """A row of the table."""
    body = {"messages": [{"content": "A question"}], "max_tokens": wave.tokens}
    direct = [Stream(f"{decoder_url}/chat/completions", "none", body) for _ in streams]
    cpu_before_s = sum(server.process.cpu_times()[:2])
    with ThreadPoolExecutor() as pool:
        list(pool.map(send, [streams, direct], [wave.apart_s] * 2))
    cpu_ms = 1000 * (sum(server.process.cpu_times()[:2]) - cpu_before_s) / len(streams)

    answered = [stream for stream in streams if stream.piece_times]
    ours, theirs, rows = times_ms(answered), times_ms(direct), recorded(server)
    ids = {stream.request_id for stream in answered}
    search_ms = np.median([row["timings"]["search_ms"] for row in rows if row["request_id"] in ids])
    added = ours - theirs
    return (
        f"| {wave.name} | {most_at_once(answered)} | {added[0, 0]:,.0f} ms | {added[1, 0]:,.0f} ms "
        f"| {search_ms:,.0f} ms | {ours[0, 1] / theirs[0, 1]:.2f}× | {cpu_ms:.0f} ms |"
    )


def recorded(server: Server) -> list[dict[str, Any]]:
    rows: list[dict[str, Any]] = []
    while page := server.admin.get("/v1/telemetry/requests", params={"offset": len(rows)}).json()["items"]:
        rows += page
    return rows


def main(
    book: Path,
    questions: Path,
    postgresql: Postgresql = None,
    books: int = 100,
    learners: int = 200,
    per_second: float = 2,
) -> None:
    """In the waves of many, an answer lasts until the last learner has asked, so that all stream at once."""
    chance, known = random.Random(0), [each.question for each in read_questions(questions)]
    lasting = round(1.2 * learners / per_second / stand_in.TOKEN_S)
    waves = [
        Wave("One at a time", _ONE_AT_A_TIME, None, 2),
        Wave(f"{per_second:g} a second", learners, 1 / per_second, lasting),
        Wave("All in one instant", learners, 0, lasting),
    ]
    with stand_in.started() as decoder_url, empty_library(decoder_url, postgresql) as settings:
        with open_core(settings) as core:
            book_ids = add_books(core, book, books)
        with served(settings, max_questions=max(learners, settings.max_questions)) as server:
            admin, sent = server.admin, list[Stream]()
            tokens = [
                admin.post("/v1/users", json={"name": f"L{n}"}).json()["token"] for n in range(learners)
            ]
            for book_id in book_ids:
                while admin.post(f"/v1/books/{book_id}/open", json={}).json()["state"] == "warming":
                    time.sleep(0.01)

            def ask(token: str, book_id: str, max_tokens: int) -> Stream:
                body = {"question": chance.choice(known), "max_tokens": max_tokens, "stream": True}
                sent.append(Stream(f"{server.url}/v1/books/{book_id}/ask", token, body))
                return sent[-1]

            print(
                "| Questions | Streaming at once | Added to the first token | p99 | Search, with its queue ",
                end="",
            )
            print("| Time to write, against direct | CPU for each |\n" + "|---" * 7 + "|")
            for wave in waves:
                askers = islice(zip(cycle(tokens), cycle(book_ids)), wave.streams)
                print(measure(wave, [ask(*asker, wave.tokens) for asker in askers], server, decoder_url))
            greedy = settings.max_questions_each + _ONE_TOO_MANY
            send([ask(tokens[0], book_ids[0], 5) for _ in range(greedy)], 0)
            print(f"\nThe server holds {server.process.memory_info().rss / MEGABYTE:,.0f} MB.")
            judge(sent, recorded(server))


def judge(sent: Sequence[Stream], rows: Sequence[dict[str, Any]]) -> None:
    endings = Counter("done" if stream.finished else f"status {stream.status}" for stream in sent)
    expected = {"done": len(sent) - _ONE_TOO_MANY, f"status {HTTPStatus.TOO_MANY_REQUESTS}": _ONE_TOO_MANY}
    one_each = sorted(row["request_id"] for row in rows) == sorted(stream.request_id for stream in sent)
    print(f"{len(sent)} requests: {dict(endings)}. {len(rows)} telemetry rows, one for each: {one_each}.")
    raise typer.Exit(endings != expected or not one_each)


if __name__ == "__main__":
    typer.run(main)
