"""Over HTTP, each kind of reply that streams is checked while it is being written."""

import asyncio
import re
import threading

import pytest

from app.decoders.embedded import EmbeddedDecoder
from app.errors import DecoderError
from tests import books
from tests.checkers import Recording
from tests.support import eventually

SAID = [f"{books.fact(2).rstrip('.')} {when}." for when in ("by day", "at night", "in winter")]
CHOICE = f"{books.question(2)}\nA. one thing\nB. another thing"


@pytest.fixture
def database():
    return "sqlite"


class Decoder:
    """It stops before its last word until it may go on."""

    def __init__(self):
        self.may_end, self.error = threading.Event(), None
        self.loop = None

    async def generate(self, _prefix, _turns, sampling, meter):
        self.loop = asyncio.get_running_loop()
        meter.completion_tokens, meter.finish_reason = 5, "stop"
        meter.log_probs = [0.0] * len(sampling.watched)
        if sampling.watched:
            return
        *first, last = re.findall(r"\s*\S+", " " + " ".join(SAID))
        for piece in first:
            yield piece
        await asyncio.to_thread(eventually, self.may_end.is_set)
        if self.error:
            raise self.error
        yield last

    def checking(self):
        return [task for task in asyncio.all_tasks(self.loop) if "CheckAhead" in task.get_coro().__qualname__]


@pytest.fixture
def decoder(small, monkeypatch):
    decoder = Decoder()
    monkeypatch.setattr(EmbeddedDecoder, "generate", lambda _, *arguments: decoder.generate(*arguments))
    yield decoder
    decoder.may_end.set()


@pytest.fixture
def model(api):
    model = api.services.small.checker.helper.model = Recording()
    yield model
    model.may_answer.set()


def read_until(events, words):
    """The text so far."""
    text = ""
    while words not in text:
        name, data = next(events)
        assert name != "done", data["answer"]
        text += data["text"] if name == "token" else ""
    return text


@pytest.mark.parametrize("question", [books.question(2), CHOICE, "Summarise page 2"])
def test_only_the_last_sentence_is_left_to_check_after_the_last_word(api, small, decoder, model, question):
    events = api.events(small, question, max_tokens=200)
    read_until(events, "at night")
    eventually(lambda: SAID[1] in model.claims, patience_s=20)
    decoder.may_end.set()
    *_, (name, answer) = events
    assert (name, [sentence["supported"] for sentence in answer["sentences"]]) == ("done", [True] * 3)
    assert model.claims == SAID


def test_no_word_waits_for_the_checker(api, small, decoder, model):
    model.may_answer.clear()
    events = api.events(small, books.question(2))
    read_until(events, "at night")
    eventually(lambda: model.claims, patience_s=20)
    decoder.may_end.set()
    read_until(events, "winter.")
    assert model.claims == SAID[:1]
    model.may_answer.set()
    assert [name for name, _ in events] == ["done"]


@pytest.mark.parametrize("outcome", ["cancelled", "error"])
def test_leaving_or_a_failure_stops_the_checking(api, small, decoder, model, outcome):
    model.may_answer.clear()
    events = api.events(small, books.question(2))
    read_until(events, "at night")
    eventually(lambda: model.claims, patience_s=20)
    assert decoder.checking()
    if outcome == "error":
        decoder.error = DecoderError("The model failed.")
        decoder.may_end.set()
        assert list(events)[-1][0] == "error"
    events.close()
    assert [record["outcome"] for record in eventually(api.records)] == [outcome]
    assert (decoder.checking(), model.claims) == ([], SAID[:1])
