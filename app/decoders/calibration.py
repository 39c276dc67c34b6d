"""Measure the decoder once, keep the result, and predict waits from it."""

import threading
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import structlog

from app.db import Database
from app.decoders.protocol import Decoder
from app.decoders.tables import Calibration

log = structlog.get_logger()


@dataclass(frozen=True)
class PrefillCost:
    """Reading n tokens from cold takes `linear * n + quadratic * n**2` seconds: weights, and attention."""

    linear: float
    quadratic: float

    @classmethod
    def fit(cls, curve: Sequence[tuple[float, float]]) -> "PrefillCost":
        """`curve` is pairs of tokens and seconds. Noise never makes a longer prompt come out faster."""
        tokens, seconds = np.array(curve, dtype=np.float64).T
        if len(curve) > 2:
            quadratic, linear = np.polyfit(tokens, seconds / tokens, deg=1)
            if linear > 0 and quadratic > 0:
                return cls(float(linear), float(quadratic))
        return cls(float(seconds[-1] / tokens[-1]), 0.0)

    def seconds(self, tokens: int, cached_tokens: int = 0) -> float:
        return self.linear * (tokens - cached_tokens) + self.quadratic * (tokens**2 - cached_tokens**2)


class Calibrator:
    def __init__(self, database: Database, decoder: Decoder) -> None:
        """Measures at once, unless this model was measured on this runtime with the same ceiling."""
        self._database = database
        self._decoder = decoder
        self._measuring = threading.Lock()
        info = decoder.info
        with database.session() as session:
            stored = session.get(Calibration, (info.fingerprint, info.runtime))
        self.current = stored if stored and stored.ceiling_tokens == info.ceiling_tokens else self.measure()

    @property
    def cost(self) -> PrefillCost:
        return PrefillCost.fit([(point["tokens"], point["cold_ms"] / 1000) for point in self.current.curve])

    def measure(self) -> Calibration:
        info = self._decoder.info
        with self._measuring:
            log.info("measuring the decoder", model=info.model)
            calibration = Calibration(
                model_fingerprint=info.fingerprint,
                runtime=info.runtime,
                model=info.model,
                advertised_tokens=info.advertised_tokens,
                ceiling_tokens=info.ceiling_tokens,
                limited_by=info.limited_by,
                kv_bytes_per_token=info.kv_bytes_per_token,
                curve=[{"tokens": n, "cold_ms": round(s * 1000, 2)} for n, s in self._decoder.probe()],
            )
            with self._database.session() as session:
                session.merge(calibration)
            self.current = calibration
        return calibration
