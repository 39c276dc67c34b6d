"""Which decoder serves which path."""

from dataclasses import dataclass

from app.calibration.service import Calibrator
from app.telemetry.tables import PathName


@dataclass(frozen=True)
class Backends:
    """Each is a decoder with its calibration. Usually they are one and the same."""

    text: Calibrator
    refrag: Calibrator

    def of(self, path: PathName) -> Calibrator:
        return self.refrag if path == "refrag" else self.text

    @property
    def distinct(self) -> list[Calibrator]:
        return list(dict.fromkeys((self.text, self.refrag)))

    def forget(self, owner: str, *, keep_stored: bool = False) -> None:
        for backend in self.distinct:
            backend.decoder.forget(owner, keep_stored=keep_stored)
