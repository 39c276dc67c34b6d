"""Each figure on the console, against a count of the request rows that shares no code with it."""

import csv
import io
import math
import re
import sqlite3
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace
from statistics import quantiles

import pytest
from playwright.sync_api import expect

from app.tutor.verify.review import Reviewer
from tests import books
from tests.support import eventually

NAMES = {"whole_book": "Whole book", "refrag": "REFRAG", "retrieval": "Retrieval", None: "No path"}
OUTCOMES = {"ok": "Answered", "cancelled": "Stopped", "refused": "Refused", "error": "Failed"}
ABSENT, ELSEWHERE = "Who wrote Hamlet?", "Which zebra has a saxophone?"


def stored_rows(api):
    with closing(sqlite3.connect(api.services.core.database.name)) as connection:
        connection.row_factory = sqlite3.Row
        return connection.execute("SELECT * FROM requests ORDER BY created_at DESC").fetchall()


def outcome_of(row):
    return "Not found" if row["found"] == 0 else OUTCOMES[row["outcome"]]


def percent(part, whole):
    return f"{math.floor(100 * part / whole + 0.5)}%" if whole else "–"


def assert_percentiles(cells, times_ms):
    if not times_ms:
        assert cells == ["–"] * 3
        return
    cuts = quantiles(times_ms, n=100, method="inclusive") if len(times_ms) > 1 else times_ms * 99
    for cell, true_ms in zip(cells, (cuts[49], cuts[89], cuts[98]), strict=True):
        figure, unit = cell.split()
        shown_ms = float(figure) * {"ms": 1, "s": 1000}[unit]
        assert abs(shown_ms - true_ms) <= (0.6 if unit == "ms" else 51 if shown_ms < 10_000 else 501)


def assert_console_agrees(page, rows):
    ended, rated = Counter(row["outcome"] for row in rows), Counter(row["rating"] for row in rows)
    fallbacks = [row for row in rows if row["path"] != row["preferred_path"]]
    timed = [row for row in rows if row["ttft_ms"] is not None and row["cache_hit"] is not None]
    warm = [row for row in timed if row["cache_hit"] and row not in fallbacks]
    metered = [row for row in rows if row["cached_tokens"] is not None]
    prompt, cached, spliced = (
        sum(row[f"{kind}_tokens"] for row in metered) for kind in ("prompt", "cached", "spliced")
    )
    tiles = [
        f"{len(rows)}{ended['error']} failed, {ended['refused']} refused, {ended['cancelled']} stopped",
        f"{percent(len(warm), len(timed))}{len(warm)} warm, {len(timed) - len(warm)} cold",
        f"{percent(cached, prompt)}of tokens; {percent(spliced, prompt)} spliced",
        f"{len(fallbacks)}from the planned path",
        f"{percent(rated['up'], rated['up'] + rated['down'])}{rated['up']} up, {rated['down']} down",
    ]
    expect(page.locator(".tiles dd")).to_have_text(tiles)

    lines = page.get_by_role("group", name="Figures by path").locator("tbody tr").all()
    shown = {line.locator("th").inner_text(): line.locator("td").all_inner_texts() for line in lines}
    assert set(shown) == {NAMES[row["path"]] for row in rows}
    assert sum(int(cells[1].rstrip("%")) for cells in shown.values()) == 100
    for path in {row["path"] for row in rows}:
        cells, own = shown[NAMES[path]], [row for row in rows if row["path"] == path]
        assert int(cells[0]) == len(own)
        assert abs(int(cells[1].rstrip("%")) - 100 * len(own) / len(rows)) < 1
        if path:
            read = [row for row in own if row["cache_hit"] is not None]
            assert cells[2] == percent(
                sum(row["cache_hit"] and row not in fallbacks for row in read), len(read)
            )
            assert_percentiles(cells[3:6], [row["ttft_ms"] for row in own if row in warm])
            assert_percentiles(
                cells[6:9], [row["ttft_ms"] for row in own if row in timed and row not in warm]
            )
            assert cells[9:] == [str(sum(row["rating"] == side for row in own)) for side in ("up", "down")]

    dots = [row for row in rows if row["task"] == "question" and row["ttft_ms"] and row["prompt_tokens"]]
    expect(page.locator(".plot circle")).to_have_count(len(dots))
    expect(page.locator(".plot circle.warm")).to_have_count(sum(row in warm for row in dots))
    expect(page.get_by_role("region", name="Fallbacks").locator("li")).to_have_count(min(20, len(fallbacks)))
    expect(page.locator(".paging")).to_contain_text(re.compile(rf"of {len(rows)}\s*$"))
    latest = page.locator(".requests tbody tr")
    expect(latest.locator("td:nth-of-type(4)")).to_have_text(
        ["–" if row["prompt_tokens"] is None else f"{row['prompt_tokens']:,}" for row in rows[:20]]
    )
    expect(latest.locator(".tag")).to_have_text([outcome_of(row) for row in rows[:20]])


@pytest.fixture
def api(serve):
    with ThreadPoolExecutor(1) as elsewhere:
        return elsewhere.submit(serve, first_token_budget_s=0, questions_per_minute=8).result()


@pytest.mark.stores_books
def test_the_console_shows_what_is_stored_and_what_an_answer_spliced(api, visit):
    book, admin = api.add(books.MEDIUM), visit()
    eventually(lambda: api.open(book, path="retrieval")["stored"] == 1)
    spliced = api.ask(book, books.question(7), path="retrieval")["usage"]["spliced_tokens"]
    admin.sign_in(route="admin/telemetry")
    admin.sees("100% of the book stored")
    assert_console_agrees(admin.page, stored_rows(api))
    admin.page.locator(".requests tbody button").click()
    expect(admin.page.get_by_role("dialog")).to_contain_text(f"Of those spliced{spliced:,}")
    assert spliced > 0


def test_every_figure_agrees_with_the_rows(api, small, visit, gate, monkeypatch):
    class Discerning(Reviewer):
        def review(self, text, basis):
            """The tiny models find an answer to anything."""
            found = self._query.question.question not in (ABSENT, ELSEWHERE)
            return replace(super().review(text, basis), found=found)

    monkeypatch.setattr("app.tutor.pipeline.Reviewer", Discerning)
    cold, long = api.add(books.book(4), title="=Cold"), api.add(books.LARGE)
    api.warm(small)
    with api.learner("Learner 1") as learner:
        for page, rating in enumerate(("up", "up", "down"), start=1):
            answer = learner.ask(small, books.question(page))
            learner.put(f"/v1/answers/{answer['id']}/rating", json={"rating": rating}).raise_for_status()
        learner.ask(long, books.question(70))
        assert learner.ask(cold, books.question(3))["route"]["path"] == "retrieval"
        for _ in range(2):
            learner.ask(small, ABSENT)
        learner.ask(small, ELSEWHERE, scope={"pages": [1, 1]})
        assert [learner.try_ask(small, "Why?").status_code for _ in range(2)] == [429, 429]
        assert learner.post("/v1/ask", json={"question": "Why?"}).status_code == 429
    api.warm(cold)
    gate.hold()
    next(events := api.events(small, books.question(1)))
    events.close()
    eventually(lambda: api.records(outcome="cancelled"))
    gate.release()
    gate.error = RuntimeError("broken")
    assert api.try_ask(small, "Why?").status_code == 503
    gate.error = None

    admin, rows = visit(), stored_rows(api)
    assert (len(rows), {row["outcome"] for row in rows}) == (13, set(OUTCOMES))
    admin.sign_in(route="admin/telemetry")
    assert_console_agrees(admin.page, rows)
    unanswered = admin.page.get_by_role("region", name="Not in the book").locator("li")
    expect(unanswered).to_have_text(
        [re.compile(rf"{re.escape(ABSENT)}.*Three Lighthouses.*2 times", re.DOTALL)]
    )
    admin.sees("Several books")
    admin.audit()

    admin.field("Book").select_option(small["id"])
    assert_console_agrees(admin.page, [row for row in rows if row["book_id"] == small["id"]])
    admin.field("Book").select_option("")
    admin.field("Path").select_option("retrieval")
    assert_console_agrees(admin.page, on_path := [row for row in rows if row["path"] == "retrieval"])
    assert "=Cold" in admin.page.get_by_role("region", name="Fallbacks").inner_text()
    expect(unanswered).to_have_count(0)

    def exported():
        with admin.page.expect_download() as download:
            admin.button("Export CSV").click()
        return list(csv.DictReader(io.StringIO(download.value.path().read_text(encoding="utf-8-sig"))))

    assert [line["id"] for line in exported()] == [row["id"] for row in on_path]
    assert ("'=Cold", "Learner 1") in {(line["book_title"], line["user_name"]) for line in exported()}
    admin.field("Path").select_option("")
    for label in ("Answered", "Not found", "Refused"):
        admin.field("Outcome").select_option(label)
        ids = [row["id"] for row in rows if outcome_of(row) == label]
        expect(admin.page.locator(".requests tbody .tag")).to_have_text([label] * len(ids))
        expect(admin.page.locator(".paging")).to_contain_text(f"of {len(ids)}")
        assert [line["id"] for line in exported()] == ids
