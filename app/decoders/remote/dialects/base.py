"""The OpenAI chat protocol, which is also what the other dialects differ from."""

import base64
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, ClassVar

from app.decoders.protocol import FinishReason, Meter, Prefix, Sampling
from app.decoders.remote.defusing import defused
from app.decoders.remote.endpoint import Endpoint
from app.errors import DecoderError
from models.messages import Message, Vectors

if TYPE_CHECKING:
    from models.refrag.prompt_embedder import PromptEmbedder

Json = dict[str, Any]

_MODELS_NAMED = 8
_MOST_TOP_LOG_PROBS = 20
# OpenAI's and Anthropic's names, and those that other servers and gateways pass on.
_FINISH_REASONS: dict[FinishReason, re.Pattern[str]] = {
    "stop": re.compile(r"stop|stop_sequence|end|end_turn|eos|eos_token|complete"),
    "length": re.compile(r"length|max_tokens|model_length|model_context_window_exceeded|repetition"),
    "content_filter": re.compile(
        r"content_filter.*|refusal|safety|sensitive|recitation|prohibited_content|blocklist|spii|guardrail.*"
    ),
}


@dataclass(frozen=True)
class Description:
    """What a server says of itself."""

    model: str
    advertised_tokens: int | None = None
    declared_tokens: int | None = None
    """The limit that it is configured with, where it tells that apart from the model's window."""
    caches: bool = True
    takes_pictures: bool = False


@dataclass(frozen=True)
class Call:
    prefix: Prefix
    turns: Sequence[Message]
    sampling: Sampling
    background: bool = False
    header: str = ""
    """Opens the system message. It is meant for the template, and so is not defused."""

    @property
    def has_vectors(self) -> bool:
        return any(isinstance(part, Vectors) for message in self.prefix.messages for part in message.parts)


@dataclass(frozen=True)
class Request:
    route: str
    """After the server's root."""
    body: Json
    read: Callable[[Json, Meter], str]
    """Takes each event of the reply, notes its figures in the meter, and returns its text."""
    wishes: Json = field(default_factory=dict)
    """More fields of the body, each of which gives way if the server objects to it."""


class Dialect:
    """Any server that speaks the OpenAI protocol, and OpenAI itself."""

    name: ClassVar[str] = "openai"
    cache_lifetime_s: ClassVar[float | None] = 300
    """How long a prefix lasts unused. None where it lasts until something displaces it."""
    may_charge: ClassVar[bool] = True
    embeddings_cure: ClassVar[str | None] = None
    """How to make the server take vectors. None if it never does."""
    embedder: "PromptEmbedder | None" = None
    """Of the served model. It is set before any call that has vectors."""
    always_takes_pictures: ClassVar[bool] = False
    least_reply_tokens: ClassVar[int] = 16
    """The smallest `max_tokens` that it takes."""

    def __init__(self, context_tokens: int | None = None) -> None:
        self.context_tokens = context_tokens

    def recognises(self, endpoint: Endpoint) -> bool:
        return True

    def headers(self, endpoint: Endpoint) -> dict[str, str]:
        return endpoint.headers

    def describe(self, endpoint: Endpoint, wanted: str | None) -> Description:
        entry = self.model_entry(endpoint, wanted)
        sizes = (entry.get(key) for key in ("max_model_len", "context_length", "max_input_tokens"))
        sees = "image" in ((entry.get("architecture") or {}).get("input_modalities") or ())
        size = next((size for size in sizes if isinstance(size, int)), None)
        return Description(entry["id"], size, takes_pictures=sees or self.always_takes_pictures)

    def count(self, endpoint: Endpoint, model: str, text: str) -> int | None:
        """None if the server cannot count."""
        return None

    def request(self, model: str, call: Call) -> Request:
        body = {
            "model": model,
            "messages": self.messages(call),
            "max_tokens": max(call.sampling.max_tokens, self.least_reply_tokens),
            "stream": True,
        }
        wishes = {"temperature": call.sampling.temperature, "stream_options": {"include_usage": True}}
        return Request("/v1/chat/completions", body, read_chat_event, wishes | self.wishes(call))

    def wishes(self, call: Call) -> Json:
        return {"reasoning_effort": "none", "prompt_cache_key": call.prefix.key[-32:]}

    def messages(self, call: Call) -> list[Json]:
        messages = [{"role": m.role, "content": text_of(m)} for m in (*call.prefix.messages, *call.turns)]
        messages[0]["content"] = call.header + messages[0]["content"]
        if pictures := [base64.b64encode(picture).decode() for picture in call.sampling.pictures]:
            return [*messages[:-1], self.with_pictures(messages[-1], pictures)]
        return messages

    def with_pictures(self, message: Json, pictures: list[str]) -> Json:
        """`pictures` are JPEGs in base 64."""
        shown = [self.picture(picture) for picture in pictures]
        return message | {"content": [*shown, {"type": "text", "text": message["content"]}]}

    def picture(self, jpeg: str) -> Json:
        return {"type": "image_url", "image_url": {"url": f"data:image/jpeg;base64,{jpeg}"}}

    def models(self, endpoint: Endpoint) -> list[Json]:
        listed = endpoint.get(f"{endpoint.url}/models", self.headers(endpoint)).get("data")
        return [entry for entry in listed if isinstance(entry, dict) and "id" in entry] if listed else []

    def model_entry(self, endpoint: Endpoint, wanted: str | None) -> Json:
        entries = {entry["id"]: entry for entry in self.models(endpoint)}
        if wanted:
            # An alias may be served without being listed. If not, the first request says so.
            return entries.get(wanted, {"id": wanted})
        if len(entries) == 1:
            return next(iter(entries.values()))
        if not entries:
            raise DecoderError(f"{endpoint.url}/models lists no model. Check the URL, or set BOOKWARM_MODEL.")
        names = ", ".join(list(entries)[:_MODELS_NAMED]) + ", ..." * (len(entries) > _MODELS_NAMED)
        raise DecoderError(f"{endpoint.url} serves several models ({names}). Name one in BOOKWARM_MODEL.")


def text_of(message: Message) -> str:
    return defused("".join(part for part in message.parts if isinstance(part, str)))


def log_prob_wishes(call: Call) -> Json:
    """For servers of one's own. Hosted APIs refuse these for many models, and in many ways."""
    return {"logprobs": True, "top_logprobs": _MOST_TOP_LOG_PROBS} if call.sampling.watched else {}


def read_log_probs(tokens: list[Json] | None, meter: Meter) -> None:
    if tokens and not meter.top_log_probs:
        top = reversed(tokens[0].get("top_logprobs") or [])  # Of two spelt alike, the likelier stays.
        meter.top_log_probs = {each["token"]: each["logprob"] for each in top if each["logprob"] is not None}


def finish_reason(said: str | None) -> FinishReason | None:
    """A reply is whole only for a reason that is known to mean so."""
    if not said:
        return None
    for reason, names in _FINISH_REASONS.items():
        if names.fullmatch(said.lower()):
            return reason
    raise DecoderError(
        f"The model's server broke off the reply ({said[:40]!r}). Try again, or see that server's log."
    )


def read_chat_event(event: Json, meter: Meter) -> str:
    """Reasoning comes in fields of its own, which are not read."""
    if usage := event.get("usage"):
        meter.prompt_tokens = usage.get("prompt_tokens")
        meter.completion_tokens = usage.get("completion_tokens")
        meter.cached_tokens = (usage.get("prompt_tokens_details") or {}).get("cached_tokens")
    if timings := event.get("timings"):  # llama.cpp
        meter.cached_tokens = timings.get("cache_n", meter.cached_tokens)
        meter.prefill_s = timings["prompt_ms"] / 1000 if "prompt_ms" in timings else None
    choice = (event.get("choices") or [{}])[0]
    read_log_probs((choice.get("logprobs") or {}).get("content"), meter)
    delta = choice.get("delta") or {}
    # A model's own refusal has a field of its own, and then ends with an ordinary "stop".
    said = "refusal" if delta.get("refusal") else choice.get("finish_reason")
    meter.finish_reason = meter.finish_reason or finish_reason(said)
    return str(delta.get("content") or "")
