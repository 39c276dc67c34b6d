"""OpenTelemetry traces: a span for each question, with its stages, under the span of its HTTP request."""

from collections.abc import Iterator
from contextlib import contextmanager

from opentelemetry import trace

from app.errors import BookwarmError
from app.telemetry.tables import Outcome, RequestRecord

_ATTRIBUTES = {"id", "book_id", "model", "outcome", "found", "task", "path", "preferred_path", "cache_hit"}
_ATTRIBUTES |= {"prompt_tokens", "cached_tokens", "spliced_tokens", "completion_tokens", "ttft_ms"}


@contextmanager
def open_tracing(url: str | None) -> Iterator[trace.TracerProvider]:
    """Without a collector's URL, nothing is traced."""
    if url is None:
        yield trace.NoOpTracerProvider()
        return
    try:
        from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
        from opentelemetry.sdk.resources import Resource
        from opentelemetry.sdk.trace import TracerProvider
        from opentelemetry.sdk.trace.export import BatchSpanProcessor
    except ImportError as error:
        raise BookwarmError(
            'BOOKWARM_TRACES_URL needs an extra. In the checkout: pip install ".[traces]"'
        ) from error
    provider = TracerProvider(resource=Resource.create({"service.name": "bookwarm"}), shutdown_on_exit=False)
    provider.add_span_processor(BatchSpanProcessor(OTLPSpanExporter(url)))
    try:
        yield provider
    finally:
        provider.shutdown()


def trace_question(tracer: trace.Tracer, record: RequestRecord) -> None:
    """Its record holds only durations, so the stages are laid end to end, back from the first token."""

    def at(elapsed_ms: float) -> int:
        return int(record.created_at.timestamp() * 1e9 + max(0.0, elapsed_ms) * 1e6)

    fields = record.model_dump(mode="json", include=_ATTRIBUTES, exclude_none=True)
    attributes = {f"bookwarm.{name}": value for name, value in fields.items()}
    question = tracer.start_span("question", attributes=attributes, start_time=at(0))
    within, total_ms = trace.set_span_in_context(question), record.total_ms or 0.0
    end_ms = record.ttft_ms or total_ms
    if record.ttft_ms:
        tracer.start_span("decode", within, start_time=at(end_ms)).end(at(total_ms))
    for stage in ("first_decode", "prefill", "queue", "search"):
        if (took_ms := getattr(record, f"{stage}_ms")) is not None:
            tracer.start_span(stage, within, start_time=at(end_ms - took_ms)).end(at(end_ms))
            end_ms -= took_ms
    if record.outcome == Outcome.ERROR:
        question.set_status(trace.StatusCode.ERROR)
    question.end(at(total_ms))
