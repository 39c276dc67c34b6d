"""Hosted APIs that cache a prefix only where they are told that it ends."""

from app.decoders.protocol import Meter
from app.decoders.remote.dialects.base import Call, Dialect, Json, Request, finish_reason
from app.decoders.remote.endpoint import Endpoint


class OpenRouter(Dialect):
    name = "openrouter"

    def recognises(self, endpoint: Endpoint) -> bool:
        return any("top_provider" in entry for entry in self.models(endpoint))

    def messages(self, call: Call) -> list[Json]:
        return _with_breakpoint(super().messages(call), call)

    def wishes(self, call: Call) -> Json:
        return {
            "reasoning": {"effort": "none"},
            # Keeps a book with the provider that has it cached.
            "session_id": call.prefix.key[-32:],
            # Otherwise a small endpoint silently drops the middle of a long prompt.
            "plugins": [{"id": "context-compression", "enabled": False}],
        }


class Anthropic(Dialect):
    """Through its native API: the OpenAI-style one does not cache."""

    name = "anthropic"
    always_takes_pictures = True

    def recognises(self, endpoint: Endpoint) -> bool:
        return any(
            entry.get("type") == "model" and "display_name" in entry for entry in self.models(endpoint)
        )

    def headers(self, endpoint: Endpoint) -> dict[str, str]:
        return {"x-api-key": endpoint.api_key or "", "anthropic-version": "2023-06-01"}

    def picture(self, jpeg: str) -> Json:
        return {"type": "image", "source": {"type": "base64", "media_type": "image/jpeg", "data": jpeg}}

    def request(self, model: str, call: Call) -> Request:
        system, *messages = _with_breakpoint(self.messages(call), call)
        body = {
            "model": model,
            "system": system["content"],
            # An empty turn is refused, and an earlier answer may have been one.
            "messages": [message | {"content": message["content"] or "..."} for message in messages],
            "max_tokens": call.sampling.max_tokens,
            "stream": True,
        }
        wishes = {"temperature": min(1, call.sampling.temperature), "thinking": {"type": "disabled"}}
        return Request("/v1/messages", body, _read_message_event, wishes)


def _with_breakpoint(messages: list[Json], call: Call) -> list[Json]:
    last = messages[len(call.prefix.messages) - 1]
    last["content"] = [{"type": "text", "text": last["content"], "cache_control": {"type": "ephemeral"}}]
    return messages


def _read_message_event(event: Json, meter: Meter) -> str:
    usage = event.get("usage") or (event.get("message") or {}).get("usage") or {}
    # The three counts are separate parts of the prompt.
    parts = ("input_tokens", "cache_read_input_tokens", "cache_creation_input_tokens")
    if (total := sum(usage.get(part) or 0 for part in parts)) > (meter.prompt_tokens or 0):
        meter.prompt_tokens, meter.cached_tokens = total, usage.get("cache_read_input_tokens")
    meter.completion_tokens = usage.get("output_tokens", meter.completion_tokens)
    delta = event.get("delta") or {}
    meter.finish_reason = meter.finish_reason or finish_reason(delta.get("stop_reason"))
    return str(delta.get("text") or "")
