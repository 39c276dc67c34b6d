"""Prometheus metrics. No label holds a user, a book or a question."""

from collections.abc import Callable

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector, generate_latest

from app.telemetry.tables import RequestRecord

_SECONDS = (0.05, 0.1, 0.25, 0.5, 1, 2, 3, 5, 10, 20, 40, 80, 160)


class Metrics:
    def __init__(self) -> None:
        self._registry = registry = CollectorRegistry()
        ProcessCollector(registry=registry)
        self._requests = Counter(
            "bookwarm_requests", "Questions asked.", ["path", "outcome"], registry=registry
        )
        self._fallbacks = Counter(
            "bookwarm_fallbacks",
            "Questions that another path answered.",
            ["preferred_path"],
            registry=registry,
        )
        self._tokens = Counter(
            "bookwarm_tokens",
            "Prompt and completion tokens. Cached ones are part of the prompt, and spliced ones of those.",
            ["path", "kind"],
            registry=registry,
        )
        self._first_token = Histogram(
            "bookwarm_first_token_seconds",
            "Time to first token.",
            ["path", "cache"],
            buckets=_SECONDS,
            registry=registry,
        )
        self._search = Histogram(
            "bookwarm_search_seconds", "Time to choose evidence.", buckets=_SECONDS, registry=registry
        )

    def gauge(self, name: str, description: str, read: Callable[[], float]) -> None:
        Gauge(f"bookwarm_{name}", description, registry=self._registry).set_function(read)

    def observe(self, record: RequestRecord) -> None:
        path = record.path or "none"
        self._requests.labels(path, record.outcome.value).inc()
        if record.path and record.path != record.preferred_path:
            self._fallbacks.labels(record.preferred_path).inc()
        tokens = {
            "prompt": record.prompt_tokens,
            "cached": record.cached_tokens,
            "spliced": record.spliced_tokens,
            "completion": record.completion_tokens,
        }
        for kind, count in tokens.items():
            if count is not None:
                self._tokens.labels(path, kind).inc(count)
        if record.ttft_ms is not None:
            cache = {True: "warm", False: "cold", None: "unknown"}[record.cache_hit]
            self._first_token.labels(path, cache).observe(record.ttft_ms / 1000)
        if record.search_ms is not None:
            self._search.observe(record.search_ms / 1000)

    def render(self) -> bytes:
        return generate_latest(self._registry)
