"""The API as its OpenAPI document describes it."""

import json
import os
import subprocess
import sys
from pathlib import Path

from tests import books
from tests.support import ADMIN_TOKEN

PINNED = Path(__file__).with_name("openapi.jsonl")
PROSE = {"description", "example", "examples", "summary", "title"}


def without_prose(node, *, names=False):
    """`names` marks a mapping whose keys are fields' names, and a field may well be called `title`."""
    if isinstance(node, list):
        return [without_prose(item) for item in node]
    if not isinstance(node, dict):
        return node
    kept = {key: value for key, value in node.items() if names or key not in PROSE}
    return {key: without_prose(value, names=key == "properties" and not names) for key, value in kept.items()}


def test_the_api_is_the_one_that_clients_were_promised(api):
    document = api.json("/openapi.json")
    parts = {f"{m} {path}": op for path, ops in document["paths"].items() for m, op in ops.items()}
    served = {name: without_prose(part) for name, part in (parts | document["components"]["schemas"]).items()}
    if os.environ.get("PIN_OPENAPI"):
        PINNED.write_text("".join(f"{json.dumps(pair, sort_keys=True)}\n" for pair in sorted(served.items())))
    pinned = dict(map(json.loads, PINNED.read_text().splitlines()))
    assert served == pinned, "if the change breaks no client, run this test with PIN_OPENAPI=1"


def test_schemathesis_finds_no_server_error(api, small, tmp_path):
    answer = api.ask(small, books.question(1))
    real_ids = {
        "book_id": small["id"],
        "answer_id": answer["id"],
        "conversation_id": answer["conversation_id"],
        "exercise_id": api.post(f"/v1/books/{small['id']}/practice").json()["exercises"][0]["id"],
        "user_id": api.post("/v1/users", json={"name": "Learner 1"}).json()["id"],
        "number": 1,
        "class_id": (class_id := api.create("/v1/classes", name="Year 9")["id"]),
        "exam_id": api.create(f"/v1/books/{small['id']}/exams", count=1)["id"],
    }
    api.put(f"/v1/classes/{class_id}/books/{small['id']}", json={})
    real_ids["reading_id"] = api.create(f"/v1/classes/{class_id}/readings", book_id=small["id"])["id"]

    def fuzz(ids, *choice):
        named = "".join(f'"path.{name}" = "{value}"\n' for name, value in ids.items())
        (tmp_path / "schemathesis.toml").write_text(f"[parameters]\n{named}")
        command = [
            *(Path(sys.executable).with_name("schemathesis"), "run", str(api.base_url.join("/openapi.json"))),
            *("--header", f"Authorization: Bearer {ADMIN_TOKEN}", "--checks", "not_a_server_error"),
            *("--phases", "fuzzing", "--max-examples", os.environ.get("FUZZ_EXAMPLES", "10"), "--seed", "1"),
            *("--request-timeout", "120", "--suppress-health-check", "all", *choice),
        ]
        direct = os.environ | {"no_proxy": "127.0.0.1"}
        done = subprocess.run(command, cwd=tmp_path, env=direct, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr

    # Real ids let requests get past the lookup. Measuring the decoder takes too long to repeat.
    fuzz(real_ids, "--exclude-method", "DELETE", "--exclude-name", "POST /v1/calibration")
    assert len(api.records()) > 1, "some questions should have been well formed"
    fuzz({}, "--include-path-regex", "[{]|/me/data|/session")


def test_an_id_that_no_database_could_hold_is_merely_unknown(api):
    assert api.get("/v1/books/a%00b").status_code == 404
    assert api.json("/v1/telemetry/summary", book_id="a\0b")["count"] == 0
