import numpy as np

from app.decoders.protocol import Meter
from app.decoders.remote.dialects.base import (
    Call,
    Description,
    Dialect,
    Json,
    Request,
    finish_reason,
    log_prob_wishes,
)
from app.decoders.remote.dialects.vllm import TEMPLATE_OPTIONS, tokenized_length
from app.decoders.remote.endpoint import Endpoint

# Its code for these models multiplies the embeddings of token ids, and not those that it is sent.
_LEFT_UNMULTIPLIED = ("granitemoehybrid",)


class Sglang(Dialect):
    name = "sglang"
    cache_lifetime_s = None
    may_charge = False
    least_reply_tokens = 1
    embeddings_cure = "run a second SGLang with --disable-radix-cache, and name it in BOOKWARM_REFRAG_URL"

    _streams_increments = False

    def recognises(self, endpoint: Endpoint) -> bool:
        return "max_req_input_len" in _server_info(endpoint)

    def describe(self, endpoint: Endpoint, wanted: str | None) -> Description:
        listed, info = super().describe(endpoint, wanted), _server_info(endpoint)
        self._streams_increments = bool(info.get("incremental_streaming_output"))
        caches = not info.get("disable_radix_cache")
        return Description(listed.model, listed.advertised_tokens, info.get("max_req_input_len"), caches)

    def count(self, endpoint: Endpoint, model: str, text: str) -> int | None:
        return tokenized_length(endpoint, model, text)

    def wishes(self, call: Call) -> Json:
        # Higher runs first. With priorities on, a request without one runs last, so each has one.
        return TEMPLATE_OPTIONS | log_prob_wishes(call) | {"priority": 0 if call.background else 10}

    def request(self, model: str, call: Call) -> Request:
        """Vectors go only to the native route, and then the whole prompt must be vectors."""
        if not call.has_vectors:
            return super().request(model, call)
        assert self.embedder
        sampling = {"max_new_tokens": call.sampling.max_tokens, "temperature": call.sampling.temperature}
        rows = self.embedder.prompt(call.prefix.messages, call.turns)
        if self.embedder.model_type in _LEFT_UNMULTIPLIED:
            rows *= self.embedder.multiplier
        # Written in full, a half-precision number takes three times the room that it needs.
        embeds = rows.astype(np.float64).round(5).tolist()
        body = {"input_embeds": embeds, "sampling_params": sampling, "stream": True}
        return Request("/generate", body, _NativeReader(self._streams_increments))


class _NativeReader:
    def __init__(self, increments: bool) -> None:
        self._increments = increments
        self._given = 0

    def __call__(self, event: Json, meter: Meter) -> str:
        info = event.get("meta_info") or {}
        meter.prompt_tokens, meter.cached_tokens = info.get("prompt_tokens"), info.get("cached_tokens")
        meter.completion_tokens = info.get("completion_tokens")
        meter.finish_reason = finish_reason((info.get("finish_reason") or {}).get("type"))
        text = str(event.get("text") or "")
        new, self._given = text if self._increments else text[self._given :], max(self._given, len(text))
        return new


def _server_info(endpoint: Endpoint) -> Json:
    return endpoint.get(f"{endpoint.root}/server_info") or endpoint.get(f"{endpoint.root}/get_server_info")
