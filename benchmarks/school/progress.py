"""What a large class's progress costs in CPU and memory, against a peer checkout of an earlier version.

The peer makes the library, which is then filled and served by each in turn, so this version also upgrades it.
PostgreSQL must be on this machine, and otherwise idle, since all its processes are counted.

    python -m benchmarks.school.progress PEER [--postgresql URL]
"""

import os
import random
import subprocess
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import chdir, closing, suppress
from datetime import timedelta
from functools import partial
from pathlib import Path
from statistics import median
from typing import Any, NamedTuple

import httpx
import psutil
import typer
from sqlalchemy import MetaData, func, select

from app.db import Database, database_url, new_id, now
from app.settings import MEGABYTE, Settings
from benchmarks.school import stand_in
from benchmarks.school.serving import Postgresql, empty_library, served

_HERE = Path(__file__).parents[2]
_ROUTE = "/v1/classes/class/progress"
_UNUSED_MODELS: dict[str, Any] = {"extractor": "off", "checker": "off", "refrag": "off"}
_VERDICTS = {"right": 65, "partly": 5, "wrong": 20, "unmarked": 10}
_SECTIONS_A_CHAPTER = 5
_SAMPLE_S = 0.01
_PATIENCE_S = 900


class Size(NamedTuple):
    learners: int
    readings: int
    exercises: int
    """Of each reading."""
    questions: int
    """Of each learner."""


class Cost(NamedTuple):
    cpu_s: float
    memory_mb: float
    """The most that was held above the level of a server at rest."""


def add_book(peer: Path, settings: Settings, chapters: int) -> None:
    book, text = (
        settings.data_dir / "book.md",
        "Dough rises in a warm room because yeast gives off gas. " * 30,
    )
    with book.open("w") as file:
        for chapter in range(1, chapters + 1):
            file.write(f"# Chapter {chapter}. Loaves\n\n")
            file.writelines(f"## {chapter}.{n + 1} Dough\n\n{text}\n\n" for n in range(_SECTIONS_A_CHAPTER))
    given = settings.model_dump(exclude_unset=True) | _UNUSED_MODELS
    variables = os.environ | {f"BOOKWARM_{name.upper()}": str(value or "") for name, value in given.items()}
    command = [sys.executable, "-m", "bookwarm", "add", str(book)]
    subprocess.run(command, cwd=peer, env=variables, check=True, capture_output=True)


def add_class(database: Database, size: Size) -> str:
    """Returns its book's id. The tables are reflected, since they are the peer's."""
    schema = MetaData()
    schema.reflect(database.engine)
    pages = schema.tables["pages"].c
    with database.engine.begin() as connection:
        last = select(pages.book_id, func.max(pages.page)).group_by(pages.book_id)
        book_id, page_count = connection.execute(last).one()
        for name, rows in _rows(size, book_id, page_count):
            table = schema.tables[name]
            if kept := [{key: row[key] for key in row if key in table.c} for row in rows]:
                connection.execute(table.insert(), kept)
    return str(book_id)


def _rows(size: Size, book_id: str, pages: int) -> Iterator[tuple[str, list[dict[str, Any]]]]:
    """The class works through one reading after another, and everyone tries each exercise once."""
    chance, at = random.Random(0), now()
    common = {"class_id": "class", "book_id": book_id, "created_at": at, "updated_at": at, "done_at": at}

    def row(**values: Any) -> dict[str, Any]:
        return common | {"id": new_id()} | values

    def citation(page: int) -> dict[str, Any]:
        start, quote = chance.randrange(1500), "Dough rises in a warm room because yeast gives off gas. " * 2
        place = {"page": page, "label": str(page), "quote": quote, "start": start, "end": start + len(quote)}
        return place | dict.fromkeys(("header", "picture", "book_id", "book_title"))

    def card(page: int) -> dict[str, Any]:
        prompt = "Which term means “the stretchy protein of wheat that traps gas”?"
        return row(kind="question", prompt=prompt, expected="gluten", options=[], citation=citation(page))

    def tried(original: dict[str, Any], user_id: str) -> dict[str, Any]:
        (verdict,) = chance.choices(list(_VERDICTS), list(_VERDICTS.values()))
        marks = {"attempts": 1, "misses": int(verdict in ("partly", "wrong")), "verdict": verdict}
        schedule = {"memory": "m" * 190, "due_at": at}  # as long as FSRS's
        return original | marks | schedule | {"id": new_id(), "user_id": user_id, "set_id": original["id"]}

    def turn(conversation_id: str) -> dict[str, Any]:
        quotes = [citation(chance.randint(1, pages)) for _ in range(3)]
        said = {"question": "Why?", "answer": "Because of yeast. " * 20, "found": True, "citations": quotes}
        return row(conversation_id=conversation_id, mode=chance.choice(["answer"] * 4 + ["hint"]), **said)

    names = (f"learner {n}" for n in range(size.learners))
    users = [row(name=name, name_key=name, role="learner") for name in names]
    ids, joined_at = [user["id"] for user in users], at - timedelta(days=1)
    yield "users", users
    yield "classes", [row(id="class", name="Year 9")]
    yield "class_books", [row(shared=True, hints_only=False)]
    yield "members", [row(user_id=id_, teaches=False, made_here=False, joined_at=joined_at) for id_ in ids]
    yield "conversations", [row(id=id_, user_id=id_) for id_ in ids]
    yield "turns", [turn(id_) for _ in range(size.questions) for id_ in ids]
    for n in range(size.readings):
        first, last = 1 + n * pages // size.readings, (n + 1) * pages // size.readings
        reading = row(title=f"Week {n + 1}", note="", first_page=first, last_page=last, published=True)
        its = {"reading_id": reading["id"], "discarded": False}
        originals = [card(chance.randint(first, last)) | its for _ in range(size.exercises)]
        yield "readings", [reading]
        yield "set_exercises", originals
        yield "readings_done", [row(user_id=id_, **its) for id_ in ids if chance.random() < 0.9]
        in_turn = chance.sample(ids, len(ids))
        yield "exercises", [tried(original, id_) for id_ in in_turn for original in originals]


def settle(database: Database) -> list[psutil.Process]:
    """Does now what autovacuum would do during a measurement. Returns the database's main process, if any."""
    if not database.shared:
        return []
    with database.engine.connect() as connection:
        connection.execution_options(isolation_level="AUTOCOMMIT").exec_driver_sql("VACUUM ANALYZE")
        connection.exec_driver_sql("CHECKPOINT")
        return psutil.Process(connection.scalar(select(func.pg_backend_pid()))).parents()[:1]


def used_by(processes: list[psutil.Process]) -> Cost:
    """So far, with their children. Shared memory is left out, since it is set aside at the start."""
    cpu_s = private_bytes = 0.0
    for process in (each for parent in processes for each in (parent, *parent.children())):
        with suppress(psutil.NoSuchProcess):
            times, memory = process.cpu_times(), process.memory_info()
            cpu_s += times.user + times.system + times.children_user + times.children_system
            private_bytes += memory.rss - memory.shared
    return Cost(cpu_s, private_bytes / MEGABYTE)


def cost_of(work: Callable[[], object], processes: list[psutil.Process], rounds: int) -> Cost:
    """The median CPU time of the rounds, and the peak memory of them all."""
    at_rest_mb = peak_mb = used_by(processes).memory_mb
    times_s = []
    with ThreadPoolExecutor(1) as elsewhere:
        for _ in range(rounds):
            before, working = used_by(processes), elsewhere.submit(work)
            while wait([working], _SAMPLE_S).not_done:
                peak_mb = max(peak_mb, used_by(processes).memory_mb)
            working.result()
            times_s.append(used_by(processes).cpu_s - before.cpu_s)
    return Cost(median(times_s), peak_mb - at_rest_mb)


def fetch(admin: httpx.Client, query: str, *, follow: bool, seen: list[list[tuple[Any, ...]]]) -> None:
    """Adds to `seen` what every version says of each learner."""
    address: httpx.URL | None = httpx.URL(_ROUTE + query)
    seen.append([])
    while address:
        reply = admin.get(address, timeout=_PATIENCE_S).raise_for_status()
        for learner in reply.json()["learners"]:
            seen[-1] += [(learner["id"], each["answered"], each["right"]) for each in learner["readings"]]
        following = follow and reply.links.get("next")
        address = reply.url.join(following["url"]) if following else None


def main(
    peer: Path,
    postgresql: Postgresql = None,
    learners: int = 1000,
    readings: int = 40,
    exercises: int = 5,
    questions: int = 5,
    rounds: int = 3,
) -> None:
    ways = {
        "The peer, every learner": (peer, "", True),
        "The first page": (_HERE, "", False),
        "Every page in turn": (_HERE, "", True),
        "One page of 1,000": (_HERE, "?limit=1000", False),
    }
    costs: dict[str, Cost] = {}
    seen: list[list[tuple[Any, ...]]] = []
    with (
        stand_in.started() as decoder_url,
        empty_library(decoder_url, postgresql) as settings,
        closing(Database(database_url(settings))) as database,
    ):
        add_book(peer, settings, readings)
        book_id = add_class(database, Size(learners, readings, exercises, questions))
        # Each way has a fresh server, which cannot reuse memory that an earlier one freed.
        for name, (checkout, query, follow) in ways.items():
            with chdir(checkout), served(settings, **_UNUSED_MODELS) as server:
                server.admin.get(f"/v1/books/{book_id}/mastery").raise_for_status()  # loads the book
                work = partial(fetch, server.admin, query, follow=follow, seen=seen)
                costs[name] = cost_of(work, [server.process, *settle(database)], rounds)
    if not all(each and each == seen[0][: len(each)] for each in seen) or seen[-1] != seen[0]:
        raise SystemExit("The two versions disagree about the learners' marks.")

    old = next(iter(costs.values()))
    print("| | CPU | Share of the peer's | Memory | Share of the peer's |\n|---|---|---|---|---|")
    for name, (cpu_s, memory_mb) in costs.items():
        cells = (
            f"{cpu_s:.2f} s | {cpu_s / old.cpu_s:.1%} | {memory_mb:.0f} MB | {memory_mb / old.memory_mb:.1%}"
        )
        print(f"| {name} | {cells} |")


if __name__ == "__main__":
    typer.run(main)
