import csv
import io
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from hypothesis import given
from hypothesis import strategies as st
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest

from app.api.examples import EXAMPLES
from app.telemetry.spreadsheet import as_csv
from app.telemetry.tables import RequestRecord
from tests import books
from tests.conftest import running
from tests.support import problem


def rows_of(text):
    return list(csv.DictReader(io.StringIO(text.removeprefix("\ufeff"))))


def test_a_rating_shows_in_the_transcript_the_summary_and_the_export(api, small, monkeypatch):
    answers = [api.ask(small, books.question(page), path="whole_book") for page in (1, 2, 3)]
    for answer, rating in zip(answers, ("up", "down", None), strict=True):
        api.put(f"/v1/answers/{answer['id']}/rating", json={"rating": rating}).raise_for_status()

    assert [c["title"] for c in api.json("/v1/conversations")] == [books.question(page) for page in (3, 2, 1)]
    (turn,) = api.json(f"/v1/conversations/{answers[0]['conversation_id']}")["turns"]
    assert (turn["rating"], turn["route"], turn["timings"]) == (
        "up",
        answers[0]["route"],
        answers[0]["timings"],
    )
    summary = api.json("/v1/telemetry/summary")["paths"]["whole_book"]
    assert (summary["rated_up"], summary["rated_down"]) == (1, 1)
    assert api.json(f"/v1/telemetry/requests/{answers[1]['id']}")["rating"] == "down"
    assert (len(api.records(fallback=False)), api.records(fallback=True)) == (3, [])
    monkeypatch.setattr("app.telemetry.service._BATCH_ROWS", 2)
    assert [row["rating"] for row in rows_of(api.get("/v1/telemetry/requests.csv").text)] == [
        "",
        "down",
        "up",
    ]

    cache = api.json("/v1/telemetry/cache")
    assert 0 < cache["memory_bytes"] < cache["memory_budget_bytes"]
    assert [(held["book_id"], held["cached_tokens"] == held["tokens"]) for held in cache["books"]] == [
        (small["id"], True)
    ]


@given(st.text(st.sampled_from('=+-@;,"\t\r\n a1')))
def test_no_cell_of_the_export_is_a_formula(text):
    (row,) = rows_of("".join(as_csv([[RequestRecord(user_id="u", book_id=text, model="m", error=text)]], {})))
    assert not row["book_id"].lstrip().startswith(tuple("=+-@"))
    assert not set(row["error"]) & set(";\t\r\n")


def test_a_learner_can_take_their_data_away_and_erase_it(api, small):
    with api.learner("a") as a, api.learner("b") as b:
        for learner, question in (
            (a, "What is a zeppelin?"),
            (b, "what is a zeppelin?"),
            (a, "Whose xylophone?"),
        ):
            learner.ask(small, question, mode="answer", scope={"pages": [1, 1]})
        a.put(f"/v1/books/{small['id']}/place", json={"page": 3}).raise_for_status()
        assert "no page 4" in problem(a.put(f"/v1/books/{small['id']}/place", json={"page": 4}), 422)
        exported = a.json("/v1/me/export")
        asked = {turn["question"] for each in exported["conversations"] for turn in each["turns"]}
        assert asked == {"What is a zeppelin?", "Whose xylophone?"}
        assert ([place["page"] for place in exported["places"]], len(exported["requests"])) == ([3], 2)
        assert "password_hash" not in exported["user"]

        a.delete("/v1/me/data").raise_for_status()
        assert not any(a.json("/v1/me/export")[kind] for kind in ("conversations", "places", "requests"))
        assert (len(b.json("/v1/conversations")), len(api.records())) == (1, 3)


def test_admins_see_what_went_unanswered_but_not_who_asked(api, small, monkeypatch):
    api.ask(small, books.question(1))
    monkeypatch.setattr("app.retrieval.search.PassageSearch._hits", lambda *_, **__: [])
    with api.learner("a") as a, api.learner("b") as b:
        for learner, question in ((a, "Zzz qqq?"), (b, "zzz qqq?"), (b, "Xxx?")):
            learner.ask(small, question)
    rows = api.json("/v1/telemetry/unanswered")
    assert [(row["question"], row["count"]) for row in rows] == [("Zzz qqq?", 2), ("Xxx?", 1)]
    assert set(rows[0]) == {"book_id", "book_title", "question", "count", "last_asked_at"}
    assert api.json("/v1/telemetry/unanswered", since="2999-01-01") == []


def test_a_restriction_can_be_lifted_and_names_only_real_users(api, small):
    route = f"/v1/books/{small['id']}"
    assert "no user" in problem(api.put(f"{route}/access", json={"restricted": True, "user_ids": ["x"]}), 422)
    with api.learner("a") as learner:
        for restricted in (True, False):
            api.put(f"{route}/access", json={"restricted": restricted}).raise_for_status()
            assert api.json(route)["restricted"] == restricted
            assert len(learner.json("/v1/books")) == (not restricted)
    assert api.patch(route, json={"title": "Lights"}).json()["title"] == "Lights"
    assert api.json(f"{route}/route")["path"] == "whole_book"
    assert api.json("/v1/telemetry/cache")["books"] == []


def test_a_collector_gets_a_questions_stages_and_none_of_its_words(settings, capfd):
    received = []

    class Collector(BaseHTTPRequestHandler):
        def do_POST(self):
            received.append(self.rfile.read(int(self.headers["Content-Length"])))
            self.send_response(200)
            self.end_headers()

    with HTTPServer(("127.0.0.1", 0), Collector) as collector:
        threading.Thread(target=collector.serve_forever, daemon=True).start()
        with running(settings(traces_url=f"http://127.0.0.1:{collector.server_port}/v1/traces")) as api:
            book = api.add(books.SMALL)
            api.ask(book, f"{books.question(1)} Xylophone?")
            api.try_ask(book, "Xylophone?", max_tokens=0)
            metrics = api.get("/metrics").text
        collector.shutdown()

    batches = map(ExportTraceServiceRequest.FromString, received)
    spans = {s.name: s for b in batches for r in b.resource_spans for of in r.scope_spans for s in of.spans}
    assert {spans[stage].parent_span_id for stage in ("search", "prefill", "decode")} == {
        spans["question"].span_id
    }
    assert spans["question"].parent_span_id
    assert "bookwarm.spliced_tokens" in {attribute.key for attribute in spans["question"].attributes}
    assert "ylophone" not in f"{received} {metrics} {capfd.readouterr()}"


@pytest.mark.parametrize("model", EXAMPLES)
def test_the_documents_examples_are_valid(model):
    for example in EXAMPLES[model]:
        assert model.model_validate(example).model_fields_set == set(example)
