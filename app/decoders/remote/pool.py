"""Stream one reply from whichever replica should give it, trying again while nothing has been said."""

import asyncio
import hashlib
import json
import random
import re
from collections import Counter
from collections.abc import AsyncGenerator
from contextlib import aclosing, suppress

import httpx
import structlog

from app.decoders.protocol import Meter
from app.decoders.remote.dialects.base import Call, Json
from app.decoders.remote.endpoint import Endpoint
from app.decoders.remote.faults import (
    RejectedError,
    SpentError,
    again_if_stale,
    fault_in,
    fault_of,
    lost,
)
from app.decoders.remote.service import Service
from app.decoders.remote.terms import Offer, Terms
from app.errors import BusyError, DecoderError, UnreachableError

log = structlog.get_logger()

_RETRIES = 3
_FIRST_BACKOFF_S = 0.5
# A learner is waiting. Past this it is kinder to say so.
_LONGEST_BACKOFF_S = 15.0
_CONNECT_S = 5.0
# `str.splitlines`, which httpx uses, also breaks at characters that JSON leaves unescaped.
_LINE_END = re.compile(rb"\r?\n")


class Pool:
    """For one event loop."""

    def __init__(self, service: Service) -> None:
        self._service = service
        self._http = httpx.AsyncClient(
            timeout=httpx.Timeout(service.settings.timeout_s, connect=_CONNECT_S),
            limits=httpx.Limits(max_connections=None, max_keepalive_connections=64),
            trust_env=not all(endpoint.is_loopback for endpoint in service.endpoints),
        )
        self._in_flight: Counter[str] = Counter()
        self.terms = Terms()

    def replicas(self, owner: str | None) -> list[Endpoint]:
        """In order of preference. With no `owner`, the least busy comes first.

        Rendezvous hashing: every Bookwarm picks the same replica for a book, and when one is lost only
        its own books move.
        """

        def preference(endpoint: Endpoint) -> tuple[bool, bytes | int]:
            if owner is None:
                return endpoint.is_down, self._in_flight[endpoint.url]
            return endpoint.is_down, hashlib.sha256(f"{owner} {endpoint.url}".encode()).digest()

        return sorted(self._service.endpoints, key=preference)

    async def stream(
        self, model: str, call: Call, owner: str | None, meter: Meter
    ) -> AsyncGenerator[str, None]:
        """Pieces of text, none empty. It ends only after the server has said why the reply did."""
        replicas, failures = self.replicas(owner), 0
        offer = Offer(self.terms, await asyncio.to_thread(self._service.dialect.request, model, call))
        while True:
            endpoint, spoken = replicas[failures % len(replicas)], False
            meter.served_by, meter.finish_reason = endpoint.url, None
            try:
                async with aclosing(self._stream_from(endpoint, offer, meter)) as pieces:
                    async for piece in pieces:
                        spoken = True
                        yield piece
                break
            except SpentError:
                meter.finish_reason = "length"
                break
            except RejectedError as error:
                if spoken or not offer.give_way(error.said):
                    raise
            except (BusyError, UnreachableError) as error:
                if isinstance(error, UnreachableError):
                    endpoint.mark_down()
                failures += 1
                wait_s = _backoff_s(error, failures, len(replicas))
                if spoken or wait_s is None:
                    raise
                log.warning("trying the decoder again", cause=error.for_operator, wait_s=round(wait_s, 2))
                await asyncio.sleep(wait_s)
        offer.taken()

    async def close(self) -> None:
        await self._http.aclose()

    async def _stream_from(self, endpoint: Endpoint, offer: Offer, meter: Meter) -> AsyncGenerator[str, None]:
        request, content = offer.request, await asyncio.to_thread(json.dumps, offer.body)
        headers = self._service.dialect.headers(endpoint) | {"Content-Type": "application/json"}
        url, key = endpoint.address(request.route), endpoint.api_key
        self._in_flight[endpoint.url] += 1
        try:
            async with aclosing(await self._post(url, content, headers)) as response:
                if not response.is_success:
                    await response.aread()
                    raise fault_of(response, endpoint.url, key)
                async for event in _events(response):
                    if event.get("error") or event.get("object") == "error":
                        raise fault_in(event, response.status_code, endpoint.url, key, httpx.Headers())
                    if text := request.read(event, meter):
                        yield text
        except httpx.HTTPError as error:
            raise lost(error, endpoint.url) from error
        except (AttributeError, LookupError, TypeError, ValueError) as error:
            raise DecoderError(
                f"{endpoint.url} sent a reply that is not in the {self._service.dialect.name} protocol. "
                "Check the URL, or set BOOKWARM_LLM_KIND."
            ) from error
        finally:
            self._in_flight[endpoint.url] -= 1
        if meter.finish_reason is None:
            raise UnreachableError(f"{endpoint.url} stopped before the reply was complete. Ask again.")
        endpoint.mark_up()

    @again_if_stale
    async def _post(self, url: str, content: str, headers: dict[str, str]) -> httpx.Response:
        request = self._http.build_request("POST", url, content=content, headers=headers)
        return await self._http.send(request, stream=True)


def _backoff_s(error: Exception, failures: int, replicas: int) -> float | None:
    """None to give up. Every replica is tried before any is waited for."""
    if failures < replicas:
        return 0.0
    retry = failures - replicas
    if retry >= _RETRIES or isinstance(error.__cause__, httpx.ReadTimeout):
        return None
    asked_s = error.retry_after_s if isinstance(error, BusyError) else None
    wait_s: float = _FIRST_BACKOFF_S * 2**retry * random.uniform(0.5, 1) if asked_s is None else asked_s
    return wait_s if wait_s <= _LONGEST_BACKOFF_S else None


async def _events(response: httpx.Response) -> AsyncGenerator[Json, None]:
    """The JSON objects of a stream of server-sent events, or of one with an object on each line."""
    pending = b""
    async for block in response.aiter_bytes():
        *lines, pending = _LINE_END.split(pending + block)
        for event in filter(None, map(_parsed, lines)):
            yield event
    with suppress(ValueError):  # cut off in the middle, which the missing finish will tell
        if last := _parsed(pending):
            yield last


def _parsed(line: bytes) -> Json | None:
    if line.startswith(b"error:"):  # older llama.cpp
        return {"error": json.loads(line.removeprefix(b"error:"))}
    data = line.removeprefix(b"data:").strip()
    return dict(json.loads(data)) if data.startswith(b"{") else None
