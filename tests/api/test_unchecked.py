"""No verdict is shown that no model gave, and the admin sees which model is lacking."""

import pytest
from sqlmodel import select
from typer.testing import CliRunner

from app.decoders.embedded import EmbeddedDecoder
from app.library.tables import Book
from app.tutor.history.tables import Turn
from bookwarm import Client
from bookwarm.cli import cli
from models.encoders import CrossEncoder, Entailer
from tests import books, primer
from tests.checkers import save_credulous
from tests.mock_hub import mock_hub
from tests.support import ADMIN_TOKEN, Api, eventually, problem

CRUMB = "What is the crumb?"
FALSE = "The crumb is the outside of a loaf."
GERMAN = (
    "Der Teig geht in einem warmen Zimmer auf, weil die Hefe in der Wärme schneller arbeitet. "
    "Die Krume ist das Innere eines Brotes, und die Kruste ist seine braune Außenseite."
)


@pytest.fixture(scope="module")
def credulous(tmp_path_factory):
    return str(save_credulous(tmp_path_factory.mktemp("checker")))


@pytest.fixture
def say(monkeypatch):
    """Call it once the server has measured its decoder."""

    def say(words):
        async def generate(_decoder, _prefix, _turns, _sampling, meter):
            meter.completion_tokens, meter.finish_reason = 5, "stop"
            yield words

        monkeypatch.setattr(EmbeddedDecoder, "generate", generate)

    return say


def helper(api, role):
    return next(each for each in api.json("/v1/telemetry/models") if each["role"] == role)


def assert_unchecked(answer, because):
    assert (answer["sentences"], answer["unchecked"], answer["found"]) == ([], True, True)
    assert f"not checked against the book, because the checker {because}" in answer["notes"][-1]
    assert answer["citations"]


def run_out_of_memory(*_):
    raise RuntimeError("out of memory")


def test_a_checker_that_cannot_load_gives_no_verdict_to_any_client(serve, say, tiny):
    api = serve(checker=tiny["reranker"])
    book, url = api.add(primer.PDF), str(api.base_url).rstrip("/")
    say(f"{FALSE} Dragons guard the oven.")
    assert_unchecked(answer := api.ask(book, CRUMB), "is not working just now")
    (note,) = answer["notes"]
    (turn,) = api.json(f"/v1/conversations/{answer['conversation_id']}")["turns"]
    assert (turn["sentences"], turn["notes"]) == ([], [note])

    chat = api.create("/v1/chat/completions", model=book["id"], messages=[{"role": "user", "content": CRUMB}])
    with Client(url, ADMIN_TOKEN) as client:
        result = client.ask(CRUMB, book["id"])
    assert (result.sentences, result.unchecked, result.notes) == ([], True, [note])
    printed = CliRunner().invoke(cli, ["ask", book["id"], CRUMB, "--url", url, "--token", ADMIN_TOKEN])
    for shown in (chat["choices"][0]["message"]["content"], printed.output):
        assert note in shown
        assert "support" not in shown
        assert "borne out" not in shown

    checker = helper(api, "checker")
    assert checker["state"] == "failed"
    assert "no labels named entailment" in checker["cause"]
    assert "Answers are not checked" in checker["loss"]
    assert "bookwarm_helper_models_down 1.0" in api.get("/metrics").text


def test_practice_and_a_mock_exam_leave_unmarked_what_they_cannot_check(api):
    at = f"/v1/books/{api.add(primer.PDF)['id']}"
    exercise = api.create(f"{at}/practice", kind="explain", count=1)["exercises"][0]
    reply = "yeast does not give off carbon dioxide, and sugars do not react with proteins in the heat"
    marking = api.create(f"/v1/practice/{exercise['id']}/attempts", reply=reply)
    assert marking["verdict"] == "unmarked"
    assert "no language model that can mark it" in marking["feedback"]
    assert marking["expected"] in marking["citation"]["quote"] != ""
    assert api.put(f"/v1/practice/{exercise['id']}/verdict", json={"verdict": "wrong"}).json()["misses"] == 1

    exam = api.create(f"{at}/exams", count=6)
    marked = api.create(f"/v1/exams/{exam['id']}/replies", replies=[reply] * len(exam["questions"]))
    assert {q["marking"]["verdict"] for q in marked["questions"] if q["kind"] == "explain"} == {"unmarked"}


def test_a_book_in_another_language_gets_no_verdict(serve, say, credulous):
    api = serve(checker=credulous)
    book = api.add(GERMAN.encode(), name="brot.txt")
    say("Die Krume ist die braune Außenseite eines Brotes.")
    assert_unchecked(api.ask(book, "Was ist die Krume?"), "reads only English")


def test_a_checker_that_fails_midway_costs_the_verdicts_and_not_the_answer(
    serve, say, credulous, monkeypatch
):
    api = serve(checker=credulous)
    book = api.add(primer.PDF)
    say(FALSE)
    with monkeypatch.context() as patch:
        patch.setattr(Entailer, "infer", run_out_of_memory)
        assert_unchecked(api.ask(book, CRUMB), "is not working just now")
        assert api.ask(book, "Why does dough sink in a warm room?")["answer"] == FALSE
        assert "out of memory" in helper(api, "checker")["cause"]
    assert api.ask(book, CRUMB)["sentences"][0]["checked"]
    assert (helper(api, "checker")["state"], helper(api, "checker")["loss"]) == ("ready", None)


def test_a_failed_download_is_tried_again_without_a_restart(
    serve, say, credulous, tiny, tmp_path, monkeypatch
):
    monkeypatch.setattr("app.assembly.small_models._FIRST_RETRY_S", 0.05, raising=False)
    monkeypatch.setattr("app.assembly.small_models._LONGEST_RETRY_S", 0.05, raising=False)
    with mock_hub({"acme/checker": credulous, "acme/extractor": tiny["embedder"]}, tmp_path) as hub:
        hub.cut_after_bytes = 0
        api = serve(checker="acme/checker", extractor="acme/extractor")
        book = api.add(primer.PDF)
        say(FALSE)
        assert_unchecked(api.ask(book, CRUMB), "is not working just now")
        for role in ("checker", "extractor"):
            assert helper(api, role)["state"] == "missing"
            assert "Check the network" in helper(api, role)["cause"]

        hub.cut_after_bytes = None
        eventually(lambda: helper(api, "checker")["state"] == helper(api, "extractor")["state"] == "ready")
    answer = api.ask(book, CRUMB)
    assert (len(answer["sentences"]), answer["unchecked"], answer["notes"]) == (1, False, [])


def test_the_search_models_are_shown_when_they_fail(serve, tmp_path, monkeypatch):
    api = serve(multilingual_embedder=str(tmp_path))
    assert helper(api, "multilingual_embedder")["state"] == "unneeded"
    small = api.add(books.SMALL)
    api.upload(GERMAN.encode(), name="brot.txt").raise_for_status()
    assert "needs a config.json" in eventually(lambda: helper(api, "multilingual_embedder")["cause"])
    assert helper(api, "embedder")["state"] == "ready"

    monkeypatch.setattr(CrossEncoder, "score", run_out_of_memory)
    assert "The reranker failed" in api.try_ask(small, books.question(1)).json()["detail"]
    assert "out of memory" in helper(api, "reranker")["cause"]


def test_only_an_admin_sees_the_helper_models(api):
    with api.learner("ada") as ada, Api(api.base_url, None) as stranger:
        problem(ada.get("/v1/telemetry/models"), 403)
        problem(stranger.get("/v1/telemetry/models"), 401)


@pytest.mark.parametrize(("language", "checked"), [("en", [True, False, False]), ("de", [False] * 3)])
def test_verdicts_that_an_earlier_release_made_from_words_are_told_apart(api, small, language, checked):
    answer = api.ask(small, books.question(1))
    old = {"text": FALSE, "start": 0, "end": 1, "citations": [0], "supported": True}
    with api.services.core.database.session() as session:
        judged = old | {"verdict": "supported"}
        session.exec(select(Turn)).one().sentences = [judged, old, judged | {"text": "A crust."}]
        session.get(Book, small["id"]).language = language
    (turn,) = api.json(f"/v1/conversations/{answer['conversation_id']}")["turns"]
    assert [sentence["checked"] for sentence in turn["sentences"]] == checked
