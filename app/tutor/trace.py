"""Gather what happens to one question, for both its answer and its request record."""

import time
from dataclasses import dataclass, field

from app.decoders.protocol import Meter
from app.telemetry.tables import RequestRecord
from app.tutor.schemas import Route, Timings, Usage


@dataclass
class Trace:
    record: RequestRecord
    meter: Meter = field(default_factory=Meter)
    notes: list[str] = field(default_factory=list)
    cut_short: bool = False
    _began: float = field(default_factory=time.perf_counter)
    _spent: list[Meter] = field(default_factory=list)

    def elapsed_ms(self) -> float:
        return round((time.perf_counter() - self._began) * 1000, 2)

    def routed(self, route: Route, model: str) -> None:
        self.record.sqlmodel_update(route.model_dump() | {"model": model})

    def follow(self, meter: Meter, notes: list[str]) -> None:
        """Take up another writer's accounts. Tokens that the last one spent still count."""
        if self.meter.finish_reason:
            self._spent.append(self.meter)
        self.meter, self.notes = meter, notes

    def close(self) -> tuple[Usage, Timings]:
        """Copy the meter into the record, and stop the clock. Later calls change nothing."""
        record, meter = self.record, self.meter
        if record.total_ms is None:
            record.total_ms = self.elapsed_ms()
            for name in ("prompt_tokens", "cached_tokens", "completion_tokens"):
                counts = [
                    count for each in (*self._spent, meter) if (count := getattr(each, name)) is not None
                ]
                setattr(record, name, sum(counts) if counts else None)
            record.queue_ms = _ms(meter.queue_s)
            record.prefill_ms = _ms(meter.prefill_s)
            record.first_decode_ms = _ms(meter.first_decode_s)
            # The stand-in's own short prefix is always cached. The one that was wanted was not.
            record.cache_hit = meter.cache_hit and record.path == record.preferred_path
        return Usage.model_validate(record, from_attributes=True), Timings.model_validate(
            record, from_attributes=True
        )


def _ms(seconds: float | None) -> float | None:
    return None if seconds is None else round(seconds * 1000, 2)
