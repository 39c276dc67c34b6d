"""Stop the work of a request whose client has left. The framework would let it run to its end."""

import asyncio
from collections.abc import Coroutine
from typing import Any, TypeVar

from starlette.requests import ClientDisconnect, Request
from starlette.types import Receive

T = TypeVar("T")


async def until_disconnect(receive: Receive) -> None:
    while (await receive())["type"] != "http.disconnect":
        pass


async def unless_abandoned(request: Request, work: Coroutine[Any, Any, T]) -> T:
    """For a route that has no more of the body to read."""
    working, watching = asyncio.create_task(work), asyncio.create_task(until_disconnect(request.receive))
    try:
        await asyncio.wait([working, watching], return_when=asyncio.FIRST_COMPLETED)
    finally:
        watching.cancel()
        working.cancel()
        await asyncio.wait([working])
    if working.cancelled():
        raise ClientDisconnect
    return working.result()
