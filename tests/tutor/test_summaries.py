import pytest

from tests import books

pytestmark = pytest.mark.real_models


@pytest.fixture
def book(api):
    return api.add(books.CHAPTERS)


def test_a_summary_opens_with_an_overview_covers_each_chapter_and_is_kept(api, script):
    book = api.add(books.book(12, outline=[("North", 1, 1), ("East", 1, 5), ("South", 1, 9)]))
    script.says = lambda r: (
        "It is about lighthouses." if "overview" in r else "The ferry ran twice a day. And"
    )
    summary = api.ask(book, "Summarise the book", max_tokens=1000)
    overview, *parts = summary["answer"].split("\n\n")
    assert overview == "It is about lighthouses."
    assert [part for part in parts if part.startswith("**")] == [
        f"**{name}:** The ferry ran twice a day." for name in ("North", "East", "South")
    ]
    written = len(script.requests)
    with api.learner("ada") as learner:
        again = learner.ask(book, "Give me a summary of the book", max_tokens=1000)
    assert (again["answer"], again["sentences"], len(script.requests)) == (
        summary["answer"],
        summary["sentences"],
        written,
    )


def test_a_summary_is_kept_for_the_next_learner_and_holds_nothing_of_the_first(api, book, script):
    with api.learner("ada") as ada, api.learner("ben") as ben:
        begun = ada.ask(book, f"My locker code is marzipan. {books.question(2)}")["conversation_id"]
        script.requests.clear()
        first = ada.ask(book, "Summarise chapter 3 for marzipan", conversation_id=begun)
        written = len(script.requests)
        second = ben.ask(book, "Give me an overview", scope={"section": 5})
        assert (second["answer"], second["citations"]) == (first["answer"], first["citations"])
        assert len(script.requests) == written > 0
        assert "marzipan" not in "".join(script.requests)
        ben.ask(book, "Summarise chapter 3", mode="explain")
        assert len(script.requests) == 2 * written
    assert api.delete(f"/v1/books/{book['id']}").status_code == 204


def test_a_summary_covers_its_scope_and_what_strays_is_marked(api, book, script):
    script.says = "The ferry ran twice a day in fair weather. Dragons guard the treasure."
    answer = api.ask(book, "Summarise chapter 3", max_tokens=240)
    assert {(citation["page"] - 6) // 3 for citation in answer["citations"]} == {0, 1, 2}
    verdicts = {sentence["text"][:9]: sentence["verdict"] for sentence in answer["sentences"]}
    assert verdicts == {"The ferry": "supported", "Dragons g": "beyond"}
    assert answer["usage"]["completion_tokens"] == 5 * len(script.requests)
