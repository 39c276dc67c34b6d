"""Libraries that released versions wrote open whole.

Each file in `releases` is named for a schema. The SQL is a dump of a library that the release's own server
filled, and the JSON holds what that server then returned to each user. The book is model-written.
"""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from tests.support import Api

RELEASES = Path(__file__).with_name("releases")


def as_before(now, before):
    """`now`, without the fields that have been added since."""
    if isinstance(now, dict) and isinstance(before, dict):
        return {name: as_before(value, before[name]) for name, value in now.items() if name in before}
    if isinstance(now, list) and isinstance(before, list) and len(now) == len(before):
        return list(map(as_before, now, before))
    return now


@pytest.mark.parametrize("schema", ["0005", "0008"])
def test_a_released_library_shows_what_it_showed_and_study_goes_on(schema, settings, serve):
    saved, data_dir = json.loads((RELEASES / f"{schema}.json").read_text("utf-8")), settings().data_dir
    book = {"id": saved["book_id"]}
    (data_dir / "books" / book["id"]).mkdir(parents=True)
    shutil.copy(RELEASES / "book.md", data_dir / saved["book_file"])
    with closing(sqlite3.connect(data_dir / "bookwarm.db")) as connection:
        connection.executescript((RELEASES / f"{schema}.sql").read_text("utf-8"))

    admin = serve(telemetry_days=0)
    assert admin.settled(book["id"])["status"] == "ready"
    for name, responses in saved["responses"].items():
        with Api(admin.base_url, saved["tokens"][name]) as user:
            assert as_before({route: user.json(route) for route in responses}, responses) == responses

    assert admin.json("/v1/feedback") == {"items": [], "total": 0}

    with Api(admin.base_url, None) as browser:
        assert browser.create("/v1/session", name="Zoë", password=saved["password"])["user"]["name"] == "Zoë"
    with Api(admin.base_url, saved["tokens"]["Zoë"]) as learner:
        route = f"/v1/conversations/{saved['conversation_id']}"
        earlier = learner.json(route)["turns"]
        answer = learner.ask(
            book, "Who invented the reeling frame?", conversation_id=saved["conversation_id"]
        )
        assert "Tobit Crale" in " ".join(citation["quote"] for citation in answer["citations"])
        assert [turn["id"] for turn in learner.json(route)["turns"]] == [t["id"] for t in [*earlier, answer]]
        attempt = learner.create(f"/v1/practice/{saved['exercise_id']}/attempts", reply=saved["expected"])
        assert attempt["verdict"] == "right"
