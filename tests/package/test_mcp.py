"""The official SDK's client, against the server's endpoint and against the command."""

import asyncio
import sys
from contextlib import asynccontextmanager

import httpx2
import pytest
from mcp import Client, StdioServerParameters
from mcp.client.stdio import stdio_client
from mcp.client.streamable_http import streamable_http_client

from tests import books
from tests.support import ADMIN_TOKEN, Api, problem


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


def over_stdio(api, token):
    variables = {"BOOKWARM_URL": str(api.base_url), "BOOKWARM_TOKEN": token}
    command = StdioServerParameters(command=sys.executable, args=["-m", "bookwarm", "mcp"], env=variables)
    return Client(stdio_client(command, errlog=sys.__stderr__))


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
