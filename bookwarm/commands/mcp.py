"""`mcp`: the library as tools, for an assistant that starts this command."""

from app.settings import Settings
from bookwarm.commands.connecting import server_for
from bookwarm.commands.options import BearerToken, Url
from bookwarm.sdk.async_client import AsyncClient


def mcp(url: Url = None, token: BearerToken = None) -> None:
    """Serve the Model Context Protocol on standard input and output."""
    from bookwarm.assistants.tools import library_tools

    with server_for(Settings(), url, token) as (address, secret):
        library_tools(lambda _context: AsyncClient(address, secret)).run("stdio")
