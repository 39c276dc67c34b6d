"""The official SDK's client, against the server's endpoint and against the command."""

import asyncio
import json
import subprocess
import sys
import tomllib
from contextlib import asynccontextmanager
from pathlib import Path

import httpx2
import pytest
from mcp import Client, StdioServerParameters
from mcp.client.stdio import stdio_client
from mcp.client.streamable_http import streamable_http_client

from bookwarm.assistants.configs import Assistant, config_for
from tests import books
from tests.conftest import running
from tests.decoders.stand_ins import OpenAi
from tests.support import ADMIN_TOKEN, PATIENCE_S, Api, problem


@asynccontextmanager
async def over_http(api, token, mode="auto"):
    async with (
        httpx2.AsyncClient(
            headers={"Authorization": f"Bearer {token}"}, timeout=120, trust_env=False
        ) as http,
        Client(streamable_http_client(f"{api.base_url}/mcp", http_client=http), mode=mode) as client,
    ):
        yield client


def over_older_http(api, token):
    return over_http(api, token, "legacy")


def printed_config(*options, cwd=None):
    command = [sys.executable, "-m", "bookwarm", "mcp", "--config", "claude-desktop", *options]
    return subprocess.run(command, cwd=cwd, capture_output=True, text=True)


def as_configured(printed, cwd=None):
    """Started as an assistant would, with hardly a variable but those that were printed."""
    assert printed.returncode == 0, printed.stderr
    entry = json.loads(printed.stdout)["mcpServers"]["bookwarm"]
    entry["env"]["PYTHONPATH"] = str(Path(__file__).parents[2])  # Another checkout may be the installed one.
    return Client(stdio_client(StdioServerParameters(**entry, cwd=cwd), errlog=sys.__stderr__))


def over_stdio(api, token):
    return as_configured(printed_config("--url", str(api.base_url), "--token", token))


async def result_of(client, tool, **arguments):
    reply = await client.call_tool(tool, arguments)
    assert not reply.is_error, reply.content
    return reply.structured_content.get("result", reply.structured_content)


@pytest.mark.parametrize("connect", [over_http, over_older_http, over_stdio])
def test_an_assistant_finds_a_book_and_gets_a_cited_answer(api, connect):
    api.add(books.MEDIUM, title="Coast")

    async def assist():
        async with connect(api, ADMIN_TOKEN) as client:
            tools = {tool.name for tool in (await client.list_tools()).tools}
            assert tools == {"list_books", "outline", "read", "search", "ask"}
            (book,) = await result_of(client, "list_books")
            south = (await result_of(client, "outline", book_id=book["id"]))[-1]
            (hit,) = await result_of(client, "search", words=books.island(19))
            assert (hit["book_title"], hit["label"], hit["quote"]) == ("Coast", "19", books.fact(19))
            pages = await result_of(client, "read", book_id=book["id"], page=19, count=5)
            assert [page["page"] for page in pages] == [19, 20]
            asked = {"question": books.question(19), "book_ids": [book["id"]], "section": south["id"]}
            cited = (await result_of(client, "ask", **asked))["citations"]
            assert 19 in {each["page"] for each in cited}

    asyncio.run(assist())
    assert [record["outcome"] for record in api.records()] == ["ok"]


def test_an_assistant_sees_only_what_its_learner_may(api):
    hidden, shown = api.add(books.MEDIUM, restricted="true")["id"], api.add(books.SMALL)["id"]
    token = api.create("/v1/users", name="Learner 1")["token"]

    async def assist():
        async with over_http(api, token) as client:
            assert [book["id"] for book in await result_of(client, "list_books")] == [shown]
            assert await result_of(client, "search", words=books.island(19)) == []
            for tool, arguments in {
                "outline": {"book_id": hidden},
                "read": {"book_id": hidden, "page": 1},
                "search": {"words": "lighthouse", "book_ids": [hidden]},
                "ask": {"question": books.question(1), "book_ids": [shown, hidden]},
            }.items():
                refused = await client.call_tool(tool, arguments)
                assert refused.is_error
                assert "no book with the id" in refused.content[0].text

    asyncio.run(assist())


@pytest.mark.parametrize("token", [None, "wrong"])
def test_a_stranger_is_turned_away_before_any_tool_is_listed(api, token):
    with Api(api.base_url, token) as stranger:
        assert "token" in problem(
            stranger.post("/mcp", json={"jsonrpc": "2.0", "id": 1, "method": "tools/list"}), 401
        )


@pytest.fixture
def local_config(settings, tiny, tmp_path, monkeypatch):
    """For a library with one book and no running server, named by a relative path."""
    with running(settings()) as api:
        api.add(books.SMALL)

    def printed(**changes):
        for name, value in (tiny | {"data_dir": "data"} | changes).items():
            monkeypatch.setenv(f"BOOKWARM_{name.upper()}", value)
        return printed_config(cwd=tmp_path)

    return printed


def test_the_command_answers_from_this_machines_library_in_someone_elses_project(local_config, tmp_path):
    (project := tmp_path / "project").mkdir()
    (project / "app.py").write_text("raise SystemExit('the project was imported')")

    async def assist():
        async with as_configured(local_config(), cwd=project) as client:
            while (reply := await client.call_tool("ask", {"question": books.question(1)})).is_error:
                assert "ready in" in reply.content[0].text
            return reply.structured_content["citations"]

    assert books.fact(1) in [cited["quote"] for cited in asyncio.run(assist())]


def test_only_a_question_loads_the_models_and_books_are_read_without_them(local_config, request):
    request.addfinalizer((model_server := OpenAi(key="right")).close)
    printed = local_config(llm_url=model_server.url, llm_api_key="wrong")

    async def assist():
        async with as_configured(printed) as client:
            (book,) = await result_of(client, "list_books")
            assert await result_of(client, "search", words=books.island(1))
            assert model_server.requests == []
            refused = await client.call_tool("ask", {"question": books.question(1)})
            assert "did not accept the API key" in refused.content[0].text
            assert await result_of(client, "read", book_id=book["id"], page=1)

    asyncio.run(assist())


def test_the_command_ends_quietly_when_the_assistant_hangs_up(tmp_path, monkeypatch):
    monkeypatch.setenv("BOOKWARM_DATA_DIR", str(tmp_path))
    command = [sys.executable, "-m", "bookwarm", "mcp"]
    ended = subprocess.run(command, input="", capture_output=True, text=True, timeout=PATIENCE_S)
    assert (ended.returncode, ended.stdout, ended.stderr) == (0, "", "")


def test_no_configuration_is_printed_for_a_token_that_does_not_work(api):
    printed = printed_config("--url", str(api.base_url), "--token", "wrong")
    assert (printed.returncode, printed.stdout, "token is unknown" in printed.stderr) == (1, "", True)


@pytest.mark.parametrize(
    ("assistant", "parse", "key"),
    [
        ("claude-code", json.loads, "mcpServers"),
        ("cursor", json.loads, "mcpServers"),
        ("vscode", json.loads, "servers"),
        ("codex", tomllib.loads, "mcp_servers"),
    ],
)
def test_each_assistant_gets_the_same_command_in_its_own_form(assistant, parse, key):
    variables = {"BOOKWARM_DATA_DIR": 'C:\\Users\\Zoë "📚"'}
    tested = json.loads(config_for(Assistant.CLAUDE_DESKTOP, variables))["mcpServers"]["bookwarm"]
    assert parse(config_for(Assistant(assistant), variables))[key]["bookwarm"].items() >= tested.items()
