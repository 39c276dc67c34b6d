import openai
import pytest

from tests import books
from tests.support import ADMIN_TOKEN, PATIENCE_S


@pytest.fixture
def client(api):
    options = {"api_key": ADMIN_TOKEN, "max_retries": 0, "timeout": PATIENCE_S}
    http = openai.DefaultHttpxClient(trust_env=False)
    with openai.OpenAI(base_url=f"{api.base_url}/v1", http_client=http, **options) as client:
        yield client


def user(text):
    return {"role": "user", "content": text}


def test_the_official_client_gets_a_cited_answer_streamed_and_whole(api, small, client):
    (model,) = client.models.list()
    assert (model.id, model.name) == (small["id"], "Three Lighthouses")
    asked = {"model": model.id, "messages": [user(books.question(2))], "max_tokens": 8, "top_p": 0.5}
    api.warm(small)
    whole = client.chat.completions.create(**asked)
    chunks = list(
        client.chat.completions.create(**asked, stream=True, stream_options={"include_usage": True})
    )

    content = whole.choices[0].message.content
    assert f"“{books.fact(2)}” (page 2)" in content
    assert "".join(chunk.choices[0].delta.content or "" for chunk in chunks[:-1]) == content
    assert whole.choices[0].finish_reason == chunks[-2].choices[0].finish_reason == "length"
    assert whole.usage == chunks[-1].usage
    assert whole.usage.prompt_tokens_details.cached_tokens > small["tokens"]
    assert [(r["id"], r["route"]["path"]) for r in api.records()] == [
        (reply.bookwarm["id"], "whole_book") for reply in (chunks[-2], whole)
    ]


def test_a_chat_goes_on_in_one_conversation_and_an_edit_begins_another(api, small, client):
    def reply(*messages):
        system = {"role": "system", "content": "Be kind."}
        return client.chat.completions.create(
            model="Three Lighthouses", messages=[system, *messages], max_tokens=4
        )

    question = user([{"type": "text", "text": books.question(3)}])
    first = reply(question)
    second, edited = (reply(question, first.choices[0].message, user(text)) for text in ("Why?", "When?"))
    assert first.bookwarm["conversation_id"] == second.bookwarm["conversation_id"]
    turns = api.json(f"/v1/conversations/{edited.bookwarm['conversation_id']}")["turns"]
    assert [turn["question"] for turn in turns] == [books.question(3), "When?"]
    assert edited.bookwarm["citations"][0]["page"] == 3


def test_faults_reach_the_client_with_their_cause(small, client, gate):
    image = user([{"type": "image_url", "image_url": {"url": "data:,"}}])
    for model, messages, error, cause in [
        ("atlas", [user("Why?")], openai.NotFoundError, "No one book"),
        (small["id"], [], openai.UnprocessableEntityError, "no question"),
        (small["id"], [user(" ")], openai.UnprocessableEntityError, "is empty"),
        (small["id"], [image], openai.UnprocessableEntityError, "'text'"),
    ]:
        with pytest.raises(error) as raised:
            client.chat.completions.create(model=model, messages=messages)
        assert cause in raised.value.body["message"]
    gate.error = RuntimeError("the device fell over")
    with pytest.raises(openai.APIError, match="the device fell over"):
        list(
            client.chat.completions.create(model=small["id"], messages=[user(books.question(1))], stream=True)
        )


def test_a_history_may_hold_pictures_and_refusals_and_a_title_may_hold_a_slash(api, client):
    book = api.add(books.SMALL, title="TCP/IP, and/or more")
    assert (
        client.models.retrieve(book["title"]).id
        == api.json("/v1/models/TCP/IP, and/or more")["id"]
        == book["id"]
    )
    picture = {"type": "image_url", "image_url": {"url": "data:,"}}
    history = [
        user([picture, {"type": "text", "text": "What is this?"}]),
        {"role": "assistant", "content": [{"type": "refusal", "refusal": "I cannot say."}]},
        user("Please?"),
        {"role": "assistant", "content": None, "refusal": "No."},
    ]
    reply = client.chat.completions.create(
        model=book["title"], messages=[*history, user(books.question(2))], max_tokens=4
    )
    turns = api.json(f"/v1/conversations/{reply.bookwarm['conversation_id']}")["turns"]
    assert [(t["question"], t["answer"]) for t in turns[:2]] == [
        ("What is this?", "I cannot say."),
        ("Please?", "No."),
    ]
