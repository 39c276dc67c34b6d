import json

import pytest

from tests import books
from tests.support import ADMIN_TOKEN, Api


def test_train_on_the_library_then_judge_the_adapter(terminal):
    pdf = terminal.file("book.pdf", books.book(56))
    rows = "".join(f"{books.question(page)};{20 + page} metres;{page}\n" for page in range(1, 57))
    questions = terminal.file("quiz.csv", f"Question;Answer;Page\n{rows}".encode("utf-16"))
    server = terminal.serve(pdf, admin_token=ADMIN_TOKEN)
    terminal.run("add", pdf)

    training = ("train", questions, "--library", "--k", "32", "--scale", "0.01", "--name", "mine")
    assert "share of gap closed" in terminal.run(*training).stdout
    assert "already holds an adapter" in terminal.run(*training, succeeds=False).stderr
    assert "to be trained further" in terminal.run(*training, "--from", "mine", succeeds=False).stderr
    assert "trained adapters (mine)" in terminal.run(*training, "--from", "yours", succeeds=False).stderr
    assert "Restart the server" in terminal.run("eval", pdf, questions, succeeds=False).stderr
    terminal.stop(server)

    server = terminal.serve(admin_token=ADMIN_TOKEN)
    judging = ("eval", "book", questions, "--in-place", "--max-tokens", "4", "--out", "results")
    assert "tried it on 6 questions, and 200 are needed" in terminal.run(*judging, "-n", "6").stdout
    with Api(server.url) as api:
        asked = api.json("/v1/telemetry/requests")["total"]
        terminal.run(*judging, "-n", "7", "--resume")
        assert api.json("/v1/telemetry/requests")["total"] == asked + 5
        assert api.json("/v1/conversations") == []
        (card,) = api.json("/v1/adapters")

    results = terminal.settings["data_dir"].parent / "results"
    report = json.loads((results / "report.json").read_text())
    assert [(each["questions"], each["report"]) for each in card["evaluations"]] == [(7, report)]
    assert list(report["trials"]) == [
        "retrieval",
        "refrag",
        "refrag, policy",
        "refrag, in place",
        "retrieval, afresh",
    ]
    assert report["trials"]["retrieval"]["first_page_right"] > 0.5
    assert report["trials"]["refrag"]["kv_bytes"] > report["trials"]["retrieval"]["kv_bytes"]
    assert report["trials"]["refrag"]["cold_first_token_s"] > 0
    assert (results / "report.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.stores_books
def test_eval_stores_the_book_first_and_holds_spliced_evidence_against_fresh(terminal):
    pdf = terminal.file("book.pdf", books.MEDIUM)
    rows = "".join(f"{books.question(page)};{20 + page} metres\n" for page in (2, 19))
    quiz = terminal.file("quiz.csv", f"Question;Answer\n{rows}".encode())
    results = terminal.settings["data_dir"].parent / "results"

    def trials(**settings):
        terminal.run("eval", pdf, quiz, "--max-tokens", "2", "--out", "results", refrag="off", **settings)
        return json.loads((results / "report.json").read_text())["trials"]

    assert list(trials(kv_disk_mb="0")) == ["retrieval"]
    stored, afresh = map(trials().get, ("retrieval", "retrieval, afresh"))
    assert (afresh["spliced"], afresh["kv_bytes"]) == (0, stored["kv_bytes"])
    replies = map(json.loads, (results / "replies.jsonl").read_text().splitlines())
    spliced = [each["reply"]["usage"]["spliced_tokens"] for each in replies if each["trial"] == "retrieval"]
    assert (len(spliced), min(spliced) > 0, stored["spliced"] > 0) == (2, True, True)
    assert (
        " spliced), "
        in terminal.run("ask", pdf, books.question(7), "--path", "retrieval", "--max-tokens", "2").stdout
    )


def test_spread_questions_hold_a_skeleton_adapter_against_its_controls(terminal):
    chapters = ["Tides", "Winds", "Rocks", "Birds"]
    pages = [
        f"{title}\n{books.page_text(n)} " + f"We rowed to {books.island(100 + n)}. " * 3
        for n, title in enumerate(chapters * 4)
    ]
    pdf = terminal.file(
        "coast.pdf", books.pdf(pages, outline=[(t, 1, 1 + 5 * n) for n, t in enumerate(chapters)])
    )
    server = terminal.serve(admin_token=ADMIN_TOKEN)
    terminal.run("add", pdf, terminal.file("other.pdf", books.book(40)))
    terminal.run("train", "--library", "--k", "32", "--scale", "0.01")
    terminal.stop(server)

    server = terminal.serve(admin_token=ADMIN_TOKEN)
    assert "need chapters" in terminal.run("eval", "other", "--spread", succeeds=False).stderr
    terminal.run("eval", "coast", "--spread", "-n", "3", "--max-tokens", "2")
    with Api(server.url) as api:
        ((evaluation,),) = (card["evaluations"] for card in api.json("/v1/adapters"))
    assert (evaluation["spread"], evaluation["questions"]) == (True, 3)
    assert set(evaluation["over_controls"]) >= {"skeleton alone", "key words", "another book's vectors"}
    kv_bytes = {name: trial["kv_bytes"] for name, trial in evaluation["report"]["trials"].items()}
    assert kv_bytes["skeleton alone"] < kv_bytes["refrag"] == kv_bytes["another book's vectors"]
