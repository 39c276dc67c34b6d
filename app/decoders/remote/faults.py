"""Read a server's refusal: is the prompt too long or flagged, the server busy, or something wrong?"""

import json
import re
from contextlib import suppress
from email.utils import parsedate_to_datetime
from typing import Any

import httpx
from tenacity import retry, retry_if_exception_type, stop_after_attempt

from app.clean_text import one_line
from app.db import now
from app.errors import BusyError, DeclinedError, DecoderError, PromptTooLongError, UnreachableError

STALE_CONNECTION = (httpx.ReadError, httpx.RemoteProtocolError, httpx.WriteError)
"""Before any reply, these mean only that a kept connection was closed, as llama.cpp often does.

The request is sent once more, and the server is not thought the worse of.
"""
again_if_stale = retry(
    retry=retry_if_exception_type(STALE_CONNECTION), stop=stop_after_attempt(2), reraise=True
)

_MAX_MESSAGE_CHARS = 300
_BUSY_STATUSES = {408, 409, 429, 503, 529}
_BUSY = re.compile(
    # The first is llama.cpp's shared pool, filled by all its requests together and not by this one.
    r"context size has been exceeded|overloaded|queue is full|server busy|loading model|rate.?limit",
    re.IGNORECASE,
)
_TOO_LONG = re.compile(
    r"context_length_exceeded|exceed_context_size|maximum context length|maximum model length"
    r"|maximum allowed length|requested token count exceeds|longer than the (model's )?context length"
    r"|exceeds the (available )?context|prompt is too long|exceeds the maximum number of tokens"
    r"|loaded with context length|greater than the context length|\bn_keep\b",
    re.IGNORECASE,
)
# It comes as a 429, but a request that is over a whole minute's allowance will never be taken.
_OVER_ALLOWANCE = re.compile(r"request too large", re.IGNORECASE)
_SPENT = re.compile(r"could not finish the message because max_tokens|token repeat limit", re.IGNORECASE)
_LIMIT = re.compile(
    r'(?:n_ctx\\?"?:|n_ctx \(|(?:length|size)(?: is| of(?: only)?| \()|allowed \(|: Limit)\s?(\d[\d,]*)(?<!,)'
    r"|(\d[\d,]*) maximum",
    re.IGNORECASE,
)
_DECLINED = re.compile(
    r'content[_ ](filter|policy)|flagged_input|(was|been) flagged|"refusal"|request blocked: ', re.IGNORECASE
)
_NO_CREDIT = re.compile(r"insufficient_quota|credit balance", re.IGNORECASE)


class RejectedError(DecoderError):
    """The server understood the request and will not take it."""

    def __init__(self, message: str, said: str) -> None:
        super().__init__(message)
        self.said = said


class SpentError(DecoderError):
    """The model used up its tokens on thinking, or kept repeating one. Some servers call that an error."""


def fault_in(body: Any, status: int, url: str, secret: str | None, headers: httpx.Headers) -> Exception:
    """`body` is parsed JSON or text. Inside a 200 stream, the body's own code stands for the status."""
    whole = body if isinstance(body, str) else json.dumps(body)
    error = _error_in(body)
    said = _message_of(error)
    # Some servers quote a wrong key back.
    said = one_line(said.replace(secret, "[key]") if secret else said)[:_MAX_MESSAGE_CHARS].rstrip(".")
    if status == httpx.codes.OK:
        code = error.get("code") if isinstance(error, dict) else None
        status = code if isinstance(code, int) else httpx.codes.INTERNAL_SERVER_ERROR

    if status == httpx.codes.UNAUTHORIZED:
        return DecoderError(f"{url} did not accept the API key ({status}). Check BOOKWARM_LLM_API_KEY.")
    # Before any other wording is looked for, since the body may quote the words that were flagged.
    if _DECLINED.search(whole):
        return DeclinedError(f"{url} declined the request for its content: {said}.")
    if status == httpx.codes.FORBIDDEN:
        return DecoderError(
            f"{url} forbids the request (403): {said}. See what BOOKWARM_LLM_API_KEY may use."
        )
    if status == httpx.codes.PAYMENT_REQUIRED or _NO_CREDIT.search(whole):
        return DecoderError(f"{url} has no credit left for this key: {said}.")
    if _SPENT.search(whole):
        return SpentError(f"{url} cut the reply short: {said}.")
    too_long = status not in _BUSY_STATUSES and _TOO_LONG.search(whole)
    if too_long or status == httpx.codes.REQUEST_ENTITY_TOO_LARGE or _OVER_ALLOWANCE.search(whole):
        return PromptTooLongError(f"{url} refused the prompt as too long: {said}.", _limit_in(whole))
    if status in _BUSY_STATUSES or _BUSY.search(whole):
        return BusyError(f"{url} is busy: {said}. Try again in a moment.", _retry_after_s(headers))
    if status >= httpx.codes.INTERNAL_SERVER_ERROR:
        return UnreachableError(f"{url} failed: {said}. Try again, or see that server's log.")
    return RejectedError(f"{url} refused the request ({status}): {said}.", said)


def fault_of(response: httpx.Response, url: str, secret: str | None) -> Exception:
    """The response must have been read."""
    try:
        body = response.json()
    except ValueError:
        body = response.text or response.reason_phrase
    return fault_in(body, response.status_code, url, secret, response.headers)


def lost(error: httpx.HTTPError, url: str) -> UnreachableError:
    if isinstance(error, httpx.ReadTimeout):
        return UnreachableError(f"{url} fell silent. If it is only slow, raise BOOKWARM_LLM_TIMEOUT_S.")
    return UnreachableError(f"{url} cannot be reached ({type(error).__name__}). Check that it is running.")


def _error_in(body: Any) -> Any:
    body = body[0] if isinstance(body, list) and body else body  # Gemini
    return body.get("error") or body if isinstance(body, dict) else body


def _message_of(error: Any) -> str:
    """OpenRouter says only that its provider failed, and passes on that one's whole reply beside it."""
    if not isinstance(error, dict):
        return str(error)
    message = str(error.get("message") or error.get("detail") or json.dumps(error))
    if not (isinstance(metadata := error.get("metadata"), dict) and (raw := metadata.get("raw"))):
        return message
    with suppress(TypeError, ValueError):
        raw = json.loads(raw)
    return f"{message}: {_message_of(_error_in(raw))}"


def _limit_in(text: str) -> int | None:
    """A message may give several sizes. The prompt's is over the limit, so the limit is the least."""
    return min((int("".join(groups).replace(",", "")) for groups in _LIMIT.findall(text)), default=None)


def _retry_after_s(headers: httpx.Headers) -> float | None:
    for name, per_second in (("retry-after-ms", 1000), ("retry-after", 1)):
        if re.fullmatch(r"\d{1,9}(\.\d+)?", value := headers.get(name, "")):
            return float(value) / per_second
    with suppress(TypeError, ValueError):
        return max(
            0.0, float((parsedate_to_datetime(headers.get("retry-after", "")) - now()).total_seconds())
        )
    return None
