"""Through its native API: only that can be told not to cut a long prompt silently."""

from app.decoders.protocol import Meter
from app.decoders.remote.dialects.base import (
    Call,
    Description,
    Dialect,
    Json,
    Request,
    finish_reason,
    log_prob_wishes,
    read_log_probs,
)
from app.decoders.remote.endpoint import Endpoint
from app.errors import DecoderError

_LOADING_S = 600
_KEEP_ALIVE_S = 1800
# After about 30 of one token in a row it ends the stream without a word, as if it had died.
_MOST_REPEATS = 28


class Ollama(Dialect):
    name = "ollama"
    cache_lifetime_s = _KEEP_ALIVE_S
    may_charge = False

    _context_when_loaded: int | None = None

    def recognises(self, endpoint: Endpoint) -> bool:
        return "models" in endpoint.get(f"{endpoint.root}/api/ps")

    def describe(self, endpoint: Endpoint, wanted: str | None) -> Description:
        model = self.model_entry(endpoint, wanted)["id"]
        if not (shown := endpoint.post(f"{endpoint.root}/api/show", {"model": model})):
            raise DecoderError(f"{endpoint.url} has no model {model}. Fetch it with `ollama pull`.")
        about = shown.get("model_info", {})
        windows = (size for key, size in about.items() if key.endswith(".context_length"))
        # The real context is known only of a loaded model. It is loaded once, and then left to lapse.
        if self._context_when_loaded is None:
            endpoint.post(
                f"{endpoint.root}/api/chat", self._body(model, [], {}) | {"stream": False}, _LOADING_S
            )
        for loaded in endpoint.get(f"{endpoint.root}/api/ps").get("models") or []:
            if loaded.get("name") in (model, f"{model}:latest"):
                self._context_when_loaded = loaded.get("context_length", 0)
        sees = "vision" in (shown.get("capabilities") or ())
        return Description(model, next(windows, None), self._context_when_loaded or None, takes_pictures=sees)

    def with_pictures(self, message: Json, pictures: list[str]) -> Json:
        return message | {"images": pictures}

    def request(self, model: str, call: Call) -> Request:
        options = {"num_predict": call.sampling.max_tokens, "temperature": call.sampling.temperature}
        body = self._body(model, self.messages(call), options)
        return Request("/api/chat", body, _Reader(), {"think": False} | log_prob_wishes(call))

    def _body(self, model: str, messages: list[Json], options: Json) -> Json:
        # A change of `shift` or `num_ctx` would reload the model, so every request has the same.
        context = {"num_ctx": self.context_tokens} if self.context_tokens else {}
        return {
            "model": model,
            "messages": messages,
            "options": options | context,
            "truncate": False,
            "shift": False,
            "keep_alive": _KEEP_ALIVE_S,
        }


class _Reader:
    def __init__(self) -> None:
        self._last, self._repeats = "", 0

    def __call__(self, event: Json, meter: Meter) -> str:
        text = str((event.get("message") or {}).get("content") or "")
        read_log_probs(event.get("logprobs"), meter)
        if event.get("done"):
            meter.finish_reason = finish_reason(event.get("done_reason") or "stop")
            meter.prompt_tokens, meter.completion_tokens = (
                event.get("prompt_eval_count"),
                event.get("eval_count"),
            )
            meter.cached_tokens = event.get("prompt_eval_cached_count")
            meter.prefill_s = event["prompt_eval_duration"] / 1e9 if "prompt_eval_duration" in event else None
        elif text:
            self._last, self._repeats = text.strip(), self._repeats + 1 if text.strip() == self._last else 0
            meter.finish_reason = "length" if self._repeats >= _MOST_REPEATS else None
        return text
