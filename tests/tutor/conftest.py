"""The tutor as users run it, with the default search models, extractor and checker.

Only the decoder is scripted, so that a test can choose its words. Its ceiling is 2,048 tokens.
"""

import re

import pytest

from app.assembly import services
from app.decoders.embedded import EmbeddedDecoder
from app.settings import Settings
from tests import textbook

DEFAULTS = {
    name: Settings.model_fields[name].default
    for name in ("embedder", "reranker", "extractor", "checker", "precision")
}


class Script:
    """`says` is a reply, or a function from the request to one. It favours the letter A, then `right`."""

    def __init__(self):
        self.says, self.right = "Clay holds water for too long.", "while hard"
        self.sureness = 1
        self.prefixes, self.requests, self.turns, self.samplings = [], [], [], []

    async def generate(self, prefix, turns, sampling, meter):
        request = "".join(map(str, turns[-1].parts))
        self.prefixes.append(prefix)
        self.requests.append(request)
        self.turns.append(turns)
        self.samplings.append(sampling)
        meter.completion_tokens, meter.finish_reason = 5, "stop"
        meter.log_probs = [
            2 * (w == " A") + self.sureness * (f"{w.strip()}. {self.right}" in request)
            for w in sampling.watched
        ]
        for piece in re.findall(r"\s*\S+", self.says(request) if callable(self.says) else self.says):
            yield piece


@pytest.fixture(scope="session")
def loaded():
    """The small models take seconds to load, so each process does it once."""
    return []


@pytest.fixture
def serve(serve, loaded, monkeypatch):
    load = services.load_small_models

    def load_once(core):
        loaded[:] = loaded or [load(core)]
        assert (bool(loaded[0].search.extractor), loaded[0].checker.has_model) == (True, True)
        return loaded[0]

    monkeypatch.setattr(services, "load_small_models", load_once)
    return lambda **changes: serve(**DEFAULTS | changes)


@pytest.fixture
def script(api, monkeypatch):
    script = Script()
    monkeypatch.setattr(EmbeddedDecoder, "generate", lambda _, *arguments: script.generate(*arguments))
    return script


@pytest.fixture
def ask(api):
    book = api.add(textbook.PDF)

    def ask(question, after=None, **fields):
        thread = {"conversation_id": after["conversation_id"]} if after else {}
        return api.ask(book, question, **{"max_tokens": 200} | thread | fields)

    ask.book = book
    return ask
