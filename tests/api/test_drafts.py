"""Reading a question while it is being typed."""

from dataclasses import replace

import pytest

from app.tutor.replies.kinds import Replies
from tests import books
from tests.support import problem, settle

QUESTION = books.question(2)


def send(client, book, question=QUESTION, **fields):
    body = {"question": question, "max_tokens": 8, **fields}
    return client.post(f"/v1/books/{book['id']}/draft", json=body)


def unread(answer):
    return answer["usage"]["prompt_tokens"] - answer["usage"]["cached_tokens"]


@pytest.mark.parametrize("path", ["whole_book", "retrieval"])
def test_a_draft_leaves_only_the_last_token_to_read_and_changes_no_answer(serve, path):
    api = serve(precision="auto")
    book = api.add(books.SMALL)
    api.warm(book, path=path)
    first = api.ask(book, books.question(1), path=path)
    pasted = api.ask(book, QUESTION, path=path)

    for typed in (books.question(3), QUESTION[:-9], QUESTION):
        response = send(api, book, typed, path=path)
        assert (response.status_code, response.json()) == (202, {"reading": True})
        settle(api)
    drafted = api.ask(book, QUESTION, path=path)
    assert (drafted["answer"], drafted["citations"]) == (pasted["answer"], pasted["citations"])
    assert unread(drafted) == 1 < unread(pasted)

    thread = {"conversation_id": first["conversation_id"], "path": path}
    send(api, book, **thread)
    settle(api)
    assert unread(api.ask(book, QUESTION, **thread)) == 1


@pytest.mark.parametrize(
    ("typed", "fields"),
    [
        (f"{QUESTION}\nA. 22 metres\nB. 9 metres", {}),
        (f"{QUESTION}\nA. 22 metres\nB. 9 metres", {"mode": "hint"}),
    ],
)
def test_a_choice_has_its_own_first_prompt_read_ahead(api, small, monkeypatch, typed, fields):
    decoder, sent = api.services.decoder, []
    api.warm(small)
    generate = decoder.generate
    monkeypatch.setattr(decoder, "generate", lambda *call: sent.append(call) or generate(*call))
    send(api, small, typed, **fields)
    settle(api)
    api.ask(small, typed, **fields)
    drafted, asked = ((prefix, turns, sampling.opening) for prefix, turns, sampling, _ in sent[:2])
    assert (sent[0][2].speculative, sent[1][2].speculative, drafted) == (True, False, asked)


def test_a_draft_is_not_stored_counted_or_shared(serve):
    api = serve(questions_per_minute=1)
    book, secret = api.add(books.SMALL), f"{QUESTION} Zanzibar"
    api.warm(book)
    with api.learner("ada") as ada, api.learner("bob") as bob:
        for _ in range(3):
            assert send(ada, book, secret).status_code == 202
        settle(api)
        assert ("Zanzibar" in api.stored(), api.records(), ada.json("/v1/conversations")) == (False, [], [])
        assert unread(bob.ask(book, secret)) > 1 == unread(ada.ask(book, secret))


def test_a_burst_of_drafts_waits_for_questions_and_only_the_last_is_read(api, small, monkeypatch):
    api.warm(small)
    searched, reply_to = [], Replies.to
    monkeypatch.setattr(
        Replies, "to", lambda self, query: searched.append(query.words) or reply_to(self, query)
    )
    with api.services.core.activity.answering("another learner"):
        for length in range(10, len(QUESTION) + 1):
            send(api, small, QUESTION[:length])
        assert searched == []
    settle(api)
    assert searched == [QUESTION]


def test_a_draft_warms_no_book_and_writes_no_summary(api, small, gate):
    send(api, small, path="whole_book")
    settle(api)
    send(api, small, "Summarise the book", path="retrieval")
    settle(api)
    assert (gate.positions, api.json("/v1/telemetry/cache")["books"]) == (0, [])


@pytest.mark.parametrize(
    ("setting", "charges", "reading"), [("off", False, False), ("auto", True, False), ("on", True, True)]
)
def test_drafts_are_off_where_tokens_cost_money_unless_they_are_asked_for(
    serve, gate, setting, charges, reading
):
    api = serve(drafts=setting)
    book = api.add(books.SMALL)
    api.warm(book)
    api.services.decoder.info = replace(api.services.decoder.info, charges=charges)
    before = gate.positions
    assert send(api, book).json() == {"reading": reading}
    settle(api)
    assert (gate.positions > before) is reading


def test_a_draft_is_refused_for_its_form_or_its_book_and_any_other_fault_waits_for_the_question(api, small):
    assert "empty" in problem(send(api, small, " "), 422)
    problem(send(api, {"id": "missing"}), 404)
    assert send(api, small, scope={"pages": [1, 999]}).status_code == 202
    api.warm(small)
    send(api, small)
    settle(api)
    assert unread(api.ask(small, QUESTION)) == 1
