"""Many books at once, and whose each is."""

from tests import books, primer, textbook
from tests.support import problem


def titles(client, **parameters):
    return [book["title"] for book in client.json("/v1/books", **parameters)]


def test_search_and_questions_reach_every_book_that_the_caller_may_see(serve):
    api = serve()
    lights, baking = api.add(books.SMALL), api.add(primer.PDF)
    hidden = api.add(textbook.PDF, restricted="true")
    with api.learner("Learner 1") as learner:
        hits = learner.json("/v1/search", q="Osric Penhale")["hits"]
        assert [(hit["book_title"], hit["page"]) for hit in hits] == [("A Baker's Primer", 3)]
        page = learner.json(f"/v1/books/{baking['id']}/pages/3")["text"]
        assert hits[0]["quote"] == page[hits[0]["start"] : hits[0]["end"]]
        assert api.json("/v1/search", q="Penhale cider")["hits"][0]["book_id"] == hidden["id"]
        assert (learner.json("/v1/search", q="cider")["hits"], api.records()) == ([], [])

        first = learner.create("/v1/ask", question=f"Lighthouse {books.island(2)} metres?", max_tokens=4)
        assert {(c["book_id"], c["book_title"]) for c in first["citations"]} == {
            (lights["id"], "Three Lighthouses")
        }
        moved = {
            "question": "Why does dough rise in a warm room?",
            "conversation_id": first["conversation_id"],
        }
        second = learner.create("/v1/ask", **moved, max_tokens=4, books=[baking["id"]])
        assert second["citations"][0]["book_id"] == baking["id"]
        assert second["conversation_id"] != first["conversation_id"]
        assert [record["book_id"] for record in api.records()] == [baking["id"], lights["id"]]
        problem(learner.post("/v1/ask", json={"question": "Pears?", "books": [hidden["id"]]}), 404)
        assert "one book" in problem(learner.post("/v1/ask", json={"question": "This?", "page": 2}), 422)


def test_a_question_about_two_books_is_given_both(serve):
    api = serve()
    ids = {api.add(content)["id"] for content in (books.SMALL, primer.PDF)}
    answer = api.create("/v1/ask", question=f"Compare lighthouse {books.island(1)} and gluten", max_tokens=4)
    assert {citation["book_id"] for citation in answer["citations"]} == ids
    for citation in answer["citations"]:
        page = api.json(f"/v1/books/{citation['book_id']}/pages/{citation['page']}")
        assert page["text"][citation["start"] : citation["end"]] == citation["quote"]
    api.create("/v1/ask", question="Why is that?", conversation_id=answer["conversation_id"], max_tokens=4)
    assert len(api.json(f"/v1/conversations/{answer['conversation_id']}")["turns"]) == 2


def test_a_learner_s_books_are_private_and_within_a_quota(serve):
    api = serve(learner_upload_mb=(len(books.SMALL) + 100) / 2**20)
    with api.learner("Learner 1") as one, api.learner("Learner 2") as other:
        mine = one.add(books.SMALL)
        assert (titles(one, mine=True), titles(other)) == (["Three Lighthouses"], [])
        assert other.add(books.SMALL)["id"] != mine["id"]
        assert one.upload(books.SMALL).json()["id"] == mine["id"]
        assert "Delete one of your books" in problem(one.upload(primer.PDF), 413)
        assert "all of your room" in problem(one.upload(b"\0" * 100_000), 413)
        assert one.json("/v1/me/uploads")["used_bytes"] == len(books.SMALL)
        problem(one.put(f"/v1/books/{mine['id']}/access", json={"restricted": False}), 403)
        problem(one.upload(primer.PDF, restricted="false"), 422)
        assert api.json("/v1/search", q="lighthouse")["hits"] == []

        one.delete_for_good(mine)
        api.delete("/v1/users/Learner 2")
        assert titles(api) == []


def test_a_teacher_s_upload_is_closed_until_they_open_it_and_outlives_them(api):
    with api.learner("Teacher 1", role="teacher") as teacher, api.learner("Learner 1") as learner:
        book = teacher.add(primer.PDF)
        assert (book["restricted"], titles(learner)) == (True, [])
        teacher.put(f"/v1/books/{book['id']}/access", json={"restricted": False})
        api.delete("/v1/users/Teacher 1")
        assert titles(learner) == ["A Baker's Primer"]


def test_a_book_that_failed_is_seen_only_by_those_who_can_mend_it(api):
    locked = api.add(books.book(1, password="sesame"))
    assert locked["status"] == "failed"
    with api.learner("Learner 1") as learner:
        assert titles(learner) == []
        problem(learner.get(f"/v1/books/{locked['id']}/file"), 404)


def test_the_shelf_comes_a_page_at_a_time_by_title_or_by_last_reading(api):
    added = [
        api.add(books.book(n), title=title) for n, title in enumerate(["Éclairs I", "Éclairs II", "Buns"], 1)
    ]
    api.put(f"/v1/books/{added[0]['id']}/place", json={"page": 1})
    assert titles(api, order="last_read") == ["Éclairs I", "Buns", "Éclairs II"]
    first = api.get("/v1/books", params={"title": "écl", "limit": 1})
    following = api.get(f"/v1/{first.links['next']['url']}").json()
    assert [book["title"] for book in first.json() + following] == ["Éclairs II", "Éclairs I"]
