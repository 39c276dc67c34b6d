"""What an answer took from the book's stored KV, wherever its cached tokens are told."""

import csv
import io

import pytest
from prometheus_client.parser import text_string_to_metric_families

import bookwarm
from tests import books
from tests.support import ADMIN_TOKEN, eventually

pytestmark = pytest.mark.stores_books


@pytest.fixture
def stored(api):
    book = api.add(books.MEDIUM)
    eventually(lambda: api.open(book, path="retrieval")["stored"] == 1)
    return book


def test_spliced_tokens_are_in_the_answer_its_row_the_export_the_summary_and_the_metrics(api, stored):
    usage = api.ask(stored, books.question(7), path="retrieval")["usage"]
    assert 0 < usage["spliced_tokens"] < usage["cached_tokens"] < usage["prompt_tokens"]

    (row,) = api.records()
    assert (row["usage"], row["cache_hit"]) == (usage, True)
    (line,) = csv.DictReader(io.StringIO(api.get("/v1/telemetry/requests.csv").text))
    assert int(line["spliced_tokens"]) == usage["spliced_tokens"]
    for filters in ({}, {"book_id": stored["id"]}):
        path = api.json("/v1/telemetry/summary", **filters)["paths"]["retrieval"]
        assert all(path[name] == usage[name] for name in ("prompt_tokens", "cached_tokens", "spliced_tokens"))
    families = text_string_to_metric_families(api.get("/metrics").text)
    values = {(s.name, *sorted(s.labels.values())): s.value for family in families for s in family.samples}
    assert values["bookwarm_tokens_total", "retrieval", "spliced"] == usage["spliced_tokens"]

    with bookwarm.Client(str(api.base_url), ADMIN_TOKEN) as client:
        answer = client.ask(books.question(9), stored["id"], path="retrieval", max_tokens=2)
    assert answer.usage.model_dump() == api.records()[0]["usage"]


def test_the_control_reuses_nothing_of_an_answer_that_spliced_the_same_evidence(api, stored):
    spliced, afresh, again = (
        api.ask(stored, books.question(7), path="retrieval", afresh=afresh)["usage"]
        for afresh in (False, True, False)
    )
    assert afresh["spliced_tokens"] == 0
    assert afresh["cached_tokens"] < spliced["cached_tokens"] - spliced["spliced_tokens"] / 2
    assert again["spliced_tokens"] == spliced["spliced_tokens"]


def test_the_cache_view_gives_each_open_books_stored_share(api, stored, gate):
    unread = api.add(books.book(21))
    gate.hold()
    api.open(unread, path="retrieval")
    shown = {
        held["book_id"]: (held["stored"], held["storing"])
        for held in api.json("/v1/telemetry/cache")["books"]
    }
    assert shown == {unread["id"]: (0, True), stored["id"]: (1, False)}
