"""Keep one decoder's findings: stored, up to date, and corrected by what live requests show."""

import asyncio
import threading
from contextlib import suppress
from datetime import timedelta

import structlog

from app.calibration import survey
from app.calibration.findings import Depth, Findings
from app.calibration.runs import Runs
from app.calibration.tables import Calibration
from app.db import Database, now
from app.decoders.protocol import Decoder, Meter
from app.errors import BookwarmError, ConflictError, PromptTooLongError
from app.settings import Settings

log = structlog.get_logger()

_LIVE = "live request"
# Without a named limit, all that is known is that the prompt was too long. By how much is a guess.
_UNNAMED_LIMIT_SHARE = 0.9
_SMALLEST_CEILING = 512
# A shorter read is mostly overhead, and says little of what a cold book costs.
_TELLING_FRESH_TOKENS = 512
_CORRECTION_WEIGHT = 0.3
_MOST_CORRECTION = 10.0


class Calibrator:
    """Safe to share between threads. Only `measure` and `keep_current` wait for the decoder."""

    def __init__(self, settings: Settings, database: Database, decoder: Decoder) -> None:
        """Measures at once, unless this model was measured on this runtime with the same claimed limit."""
        self.decoder = decoder
        self._settings = settings
        self._database = database
        self.runs = Runs(database, decoder)
        self._started: threading.Thread | None = None
        self._changing = threading.RLock()
        self._correction = 1.0
        if decoder.info.absent_because:
            self.current = survey.unmeasured(decoder.info)
        elif stored := self._stored():
            self.current = stored
        else:  # No run: replicas may start together, and none can do without findings.
            log.info("measuring the decoder", model=decoder.info.model, depth="quick")
            self._adopt(asyncio.run(survey.measure(decoder, "quick")))
        decoder.on_warming_overflow(self.lower)

    @property
    def ceiling_tokens(self) -> int:
        """The one to route on."""
        found = self.current
        usable = found.survey.usable_tokens if found.survey and self._settings.route_on == "usable" else None
        return min(found.ceiling_tokens, usable or found.ceiling_tokens)

    def predict_wait_s(self, tokens: int, cached_tokens: int) -> float:
        return self._correction * self.current.cost.seconds(tokens, cached_tokens)

    def observe(self, meter: Meter) -> None:
        """Learn from a finished request. Slowness changes predictions, and never the ceiling."""
        tokens, cached = meter.prompt_tokens, meter.cached_tokens
        if meter.truncated and tokens:
            self._lower_to(tokens, truncates=True)
        elif tokens and cached is not None and meter.reading_s and tokens - cached >= _TELLING_FRESH_TOKENS:
            with self._changing:
                surprise = meter.reading_s / self.predict_wait_s(tokens, cached)
                corrected = self._correction * surprise**_CORRECTION_WEIGHT
                self._correction = min(_MOST_CORRECTION, max(1 / _MOST_CORRECTION, corrected))

    def lower(self, refusal: PromptTooLongError) -> bool:
        """Returns whether that brought the ceiling down."""
        return self._lower_to(refusal.limit_tokens or int(_UNNAMED_LIMIT_SHARE * refusal.prompt_tokens))

    def measure(self, depth: Depth) -> Findings:
        """A shallower measurement keeps the survey of a full one."""
        self._require_model()
        return self.runs.carry_out(self.runs.begin(depth), depth, self._adopt)

    def start_measuring(self, depth: Depth) -> None:
        """As `measure`, but it returns at once, and `runs` tells how it goes."""
        self._require_model()
        row = self.runs.begin(depth)

        def carry_out() -> None:
            with suppress(BookwarmError):  # The run has the cause.
                self.runs.carry_out(row, depth, self._adopt)

        self._started = threading.Thread(target=carry_out, name="calibration")
        self._started.start()

    def close(self) -> None:
        """Stop any measurement of this server's."""
        self.runs.close()
        if self._started:
            self._started.join()

    def latest(self) -> Findings:
        """`current`, after taking up what another server may have measured or lowered."""
        self._require_model()
        with self._changing:
            self.current = self._stored() or self.current
            return self.current

    def keep_current(self, *, idle: bool) -> None:
        """Measure again at once if the decoder has changed, and when it is idle if the findings are old."""
        if self.decoder.info.absent_because:
            return
        self.decoder.refresh()
        found, hours = self.latest(), self._settings.recalibrate_hours
        due = found.limited_by == _LIVE or now() - found.measured_at > timedelta(hours=hours)
        if not self._describes_decoder(found):
            self.measure("quick")
        elif hours and due and idle and not found.charges:
            self.measure("standard")

    def _require_model(self) -> None:
        if because := self.decoder.info.absent_because:
            raise ConflictError(f"There is nothing to measure. {because}")

    def _adopt(self, found: Findings) -> None:
        if found.survey is None and (earlier := self._stored()):
            found.survey = earlier.survey
        with self._changing:
            self._keep(found)
            self._correction = 1.0

    def _lower_to(self, tokens: int, **more: bool) -> bool:
        with self._changing:
            tokens = max(tokens, _SMALLEST_CEILING)
            if lowered := tokens < self.current.ceiling_tokens:
                log.warning("ceiling lowered", was=self.current.ceiling_tokens, now=tokens)
                self._keep(
                    self.current.model_copy(update={"ceiling_tokens": tokens, "limited_by": _LIVE, **more})
                )
            return lowered

    def _keep(self, found: Findings) -> None:
        row = found.model_dump(mode="json", exclude={"cost", "slowdown"})
        with self._database.session(exclusive="calibration") as session:
            session.merge(
                Calibration(model_fingerprint=found.model_fingerprint, runtime=found.runtime, findings=row)
            )
        self.current = found

    def _stored(self) -> Findings | None:
        info = self.decoder.info
        with self._database.session() as session:
            row = session.get(Calibration, (info.fingerprint, info.runtime))
        found = row and Findings.model_validate(
            row.findings
            | {"refuses_embeddings": info.refuses_embeddings, "doubling_tokens": info.doubling_tokens}
        )
        return found if found and self._describes_decoder(found) else None

    def _describes_decoder(self, found: Findings) -> bool:
        info = self.decoder.info
        return (found.model_fingerprint, found.claimed_tokens) == (info.fingerprint, info.ceiling_tokens)
