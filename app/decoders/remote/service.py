"""Find out what is behind one or more URLs, and count tokens as it does. A worker needs no more than this."""

import hashlib
import math
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from tenacity import Retrying, retry_if_exception_type, stop_after_delay, wait_fixed

from app.decoders.remote.dialects.base import Description, Dialect
from app.decoders.remote.dialects.hosted import Anthropic, OpenRouter
from app.decoders.remote.dialects.llama_cpp import LlamaCpp
from app.decoders.remote.dialects.ollama import Ollama
from app.decoders.remote.dialects.sglang import Sglang
from app.decoders.remote.dialects.vllm import Vllm
from app.decoders.remote.endpoint import Endpoint
from app.errors import BusyError, DecoderError, UnreachableError
from app.settings import RemoteSettings

# In the order in which they are tried. The last recognises anything.
_DIALECTS = (LlamaCpp, Sglang, Ollama, Vllm, OpenRouter, Anthropic, Dialect)
_LOADING_POLL_S = 1.0


@dataclass(frozen=True)
class Service:
    """Replicas of one model on one kind of server."""

    settings: RemoteSettings
    endpoints: Sequence[Endpoint]
    dialect: Dialect
    counts_tokens: bool

    @classmethod
    def find(cls, settings: RemoteSettings) -> "Service":
        """Waits for a server that is loading its model. One replica that answers is enough."""
        endpoints = [Endpoint(url, settings.api_key) for url in settings.urls]
        while_loading = Retrying(
            retry=retry_if_exception_type(BusyError),
            stop=stop_after_delay(settings.timeout_s),
            wait=wait_fixed(_LOADING_POLL_S),
            reraise=True,
        )
        try:
            return while_loading(cls._ask_any, settings, endpoints)
        except BaseException:
            for endpoint in endpoints:
                endpoint.close()
            raise

    @property
    def charges(self) -> bool:
        return self.dialect.may_charge and bool(self.settings.api_key)

    def describe(self) -> Description:
        """Of the replicas that answer now. The smallest sets the limit."""
        found, faults = [], []
        for endpoint in self.endpoints:
            try:
                found.append(self.dialect.describe(endpoint, self.settings.model))
                endpoint.answers = True
            except (BusyError, UnreachableError) as error:
                faults.append(error)
        if not found:
            raise faults[0]
        if len(models := {description.model for description in found}) > 1:
            raise DecoderError(
                f"The replicas serve different models: {', '.join(sorted(models))}. A pool needs one."
            )
        smallest = min(found, key=lambda d: d.declared_tokens or d.advertised_tokens or math.inf)
        limits = filter(None, (smallest.declared_tokens, self.settings.context_tokens))
        return replace(smallest, declared_tokens=min(limits, default=None))

    def count(self, model: str, text: str) -> int:
        """Only if `counts_tokens`."""
        fault: Exception = DecoderError(f"{self.endpoints[0].url} no longer counts tokens. Restart Bookwarm.")
        for endpoint in sorted(self.endpoints, key=lambda endpoint: endpoint.is_down):
            try:
                if (count := self.dialect.count(endpoint, model, text)) is not None:
                    return count
            except (BusyError, UnreachableError) as error:
                fault = error
        raise fault

    def fingerprint(self, model: str) -> str:
        """A server does not show its weights, so their name must do."""
        return hashlib.sha256(f"{self.dialect.name}/{model}".encode()).hexdigest()[:16]

    def close(self) -> None:
        for endpoint in self.endpoints:
            endpoint.close()

    @classmethod
    def _ask_any(cls, settings: RemoteSettings, endpoints: Sequence[Endpoint]) -> "Service":
        faults: list[Exception] = []
        for endpoint in endpoints:
            try:
                dialect = _recognise(endpoint, settings)
                model, counts = dialect.describe(endpoint, settings.model).model, False
                with suppress(DecoderError):  # a gateway may hide the route
                    counts = dialect.count(endpoint, model, "a") is not None
                return cls(settings, endpoints, dialect, counts)
            except (BusyError, UnreachableError) as error:
                faults.append(error)
        raise next((fault for fault in faults if isinstance(fault, BusyError)), faults[0])


def _recognise(endpoint: Endpoint, settings: RemoteSettings) -> Dialect:
    for dialect in (kind(settings.context_tokens) for kind in _DIALECTS):
        # A server may refuse another kind's route in any way. A real fault comes up again in `describe`.
        with suppress(DecoderError):
            if settings.kind == dialect.name or (settings.kind == "auto" and dialect.recognises(endpoint)):
                return dialect
    raise AssertionError("the last dialect recognises anything")
