import io
import json
import re
import socket
import subprocess
import sys

import pytest
from typer.testing import CliRunner

from app.errors import UnauthenticatedError
from bookwarm.commands.users import users
from tests import books
from tests.support import ADMIN_TOKEN, Api, eventually


def test_a_first_start_shows_a_token_and_commands_find_the_server(terminal):
    server = terminal.serve(terminal.file("first.pdf", books.MEDIUM), log_format="json")
    assert server.url.startswith("http://127.0.0.1:")
    token = re.search(r"shown only this once: (\S+)", server.log())[1]

    added = terminal.run(
        "add", terminal.file("small.pdf", books.SMALL), "--title", "[bold]Lights :fire:", "--share"
    )
    assert "[bold]Lights :fire:  (3 pages" in added.stdout
    assert "100%" in added.stderr
    asked = terminal.run("ask", "lights", books.question(2), "--warm", "--max-tokens", "4").stdout
    assert asked.startswith("p. 2: ")
    assert "whole_book, " in asked
    assert "books of 1,024 tokens stay warm" in terminal.run("calibrate").stdout

    learner = terminal.run("users", "add", "ada").stdout.strip()
    as_learner = ("--url", server.url, "--token", learner)
    answer = json.loads(terminal.run("ask", "lights", "Why?", "--pages", "3", "--json", *as_learner).stdout)
    assert {citation["page"] for citation in answer["citations"]} == {3}
    assert "Only an admin" in terminal.run("add", "small.pdf", *as_learner, succeeds=False).stderr
    assert "No book matches 'atlas'" in terminal.run("ask", "atlas", "Why?", succeeds=False).stderr
    with Api(server.url, token) as api:
        assert len(api.json("/v1/books")) == 2
        request_ids = {record["request_id"] for record in api.records()}

    terminal.stop(server)
    events = [json.loads(line) for line in server.log().splitlines() if line.startswith("{")]
    assert {event["request_id"] for event in events if event["event"] == "question"} == request_ids
    assert books.island(2) not in server.log()
    assert learner not in server.log()


@pytest.mark.parametrize("flag", [[], ["--share"]])
def test_books_from_the_command_line_are_private_unless_shared(terminal, flag):
    server = terminal.serve(terminal.file("first.pdf", books.MEDIUM), *flag)
    terminal.run("add", terminal.file("small.pdf", books.SMALL), *flag)
    with Api(server.url, terminal.run("users", "add", "ada").stdout.strip()) as learner:
        assert len(learner.json("/v1/books")) == 2 * len(flag)


def test_commands_work_without_a_server_and_one_bad_file_spoils_no_other(terminal):
    files = [terminal.file("cut.pdf", books.MEDIUM[:5000]), terminal.file("small.pdf", books.SMALL)]
    added = terminal.run("add", *files, succeeds=False)
    assert "cut.pdf: The PDF is truncated" in added.stderr
    assert "Three Lighthouses" in added.stdout
    answer = json.loads(terminal.run("ask", "small.pdf", books.question(3), "--json").stdout)
    assert answer["citations"][0]["page"] == 3
    assert terminal.run("ask", "three-light", books.question(2)).stdout.startswith("p. 2: ")


def test_a_separate_worker_ingests_and_another_resumes_after_it_is_killed(terminal):
    terminal.settings["refrag"] = "always"
    server = terminal.serve("--no-worker", admin_token=ADMIN_TOKEN)
    with Api(server.url) as api:
        book = api.upload(books.book(120)).json()
        worker = terminal.start("worker", "--device", "cpu", until="worker started")
        eventually(lambda: api.json(f"/v1/books/{book['id']}")["status"] == "processing")
        worker.kill()
        assert api.json(f"/v1/books/{book['id']}")["status"] == "processing"

        worker = terminal.start("worker", until="worker started")
        assert api.settled(book["id"])["status"] == "ready"
        answer = api.ask(book, books.question(77), scope={"pages": [70, 90]})
        assert (answer["route"]["path"], answer["citations"][0]["page"]) == ("refrag", 77)
    terminal.stop(worker)


def test_users_are_managed_without_a_server(terminal):
    first = terminal.run("users", "add", "ada", "--admin").stdout
    assert terminal.run("users", "token", "ada").stdout != first
    assert "admin    ada" in terminal.run("users", "list").stdout
    terminal.run("users", "remove", "ada")
    assert "no user 'ada'" in terminal.run("users", "token", "ada", succeeds=False).stderr


def test_a_bad_start_names_its_cause(terminal):
    assert "BOOKWARM_REFRAG: " in terminal.run("users", "list", refrag="maybe", succeeds=False).stderr
    assert (
        "'cuda:99' is not available" in terminal.run("worker", "--device", "cuda:99", succeeds=False).stderr
    )
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = str(taken.getsockname()[1])
        assert "Cannot listen" in terminal.run("serve", "--port", port, succeeds=False).stderr


def test_importing_the_service_and_the_command_does_not_import_torch():
    code = "import sys, app.api.application, bookwarm.cli; print('torch' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "False"


def test_a_terminal_can_do_what_the_console_does_for_accounts(core, monkeypatch):
    monkeypatch.setenv("BOOKWARM_DATA_DIR", str(core.settings.data_dir))
    book, _ = core.library.add(io.BytesIO(books.SMALL), "small.pdf")

    def run(*arguments, typed=None):
        return CliRunner().invoke(users, arguments, input=typed, catch_exceptions=False).stdout

    run("password", "admin", typed="a long phrase\n" * 2)
    assert core.sign_in.with_password("admin", "a long phrase").user.role == "admin"
    address, _, code = (
        run("invite", "Learner 1", "--url", "https://school.example/").strip().partition("/#/join/")
    )
    session = core.sign_in.accept(code, "a long phrase")
    assert (address, json.loads(run("export", "Learner 1"))["user"]["name"]) == (
        "https://school.example",
        "Learner 1",
    )
    for arguments, visible in [((), False), (("Learner 1",), True), (("--everyone",), True)]:
        run("restrict", "small.pdf", *arguments)
        assert core.access.may_see(session.user, book.id) == visible
    run("revoke", "Learner 1")
    with pytest.raises(UnauthenticatedError):
        core.sign_in.resume(session.secret)
