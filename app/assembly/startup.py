"""Get the models while the rest of the service is already in use, and tell how that is going."""

import time
from collections import deque
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext, suppress
from dataclasses import replace
from typing import TypeVar

from app.assembly.core import Core
from app.decoders.remote.service import Service
from app.errors import BookwarmError, BusyError, DecoderError, UnreachableError
from app.library.language import load_classifier
from app.runtime.status import Status
from app.settings import Settings
from models.catalogue import LISTED, THOROUGH
from models.download import Download
from models.errors import DownloadError, ModelError
from models.hub import is_on_disk

T = TypeVar("T")

_SERVER_POLL_S = 2.0
# Each wait for the hub is twice the last, up to the longest.
_FIRST_RETRY_S = 1.0
_LONGEST_RETRY_S = 30.0
_REPORT_INTERVAL_S = 0.25
# The speed is that of the latest reports. Until they span a few seconds, it is assumed.
_REPORTS_REMEMBERED = 240
_TELLING_S = 3.0
_ASSUMED_BYTES_PER_S = 10e6
# Loading, and a first calibration, on a slow processor.
_LOADING_S = 20
_LOADING_S_PER_GB = 12


class Startup:
    """For one thread. `report` is called on it with each new status."""

    def __init__(self, core: Core, report: Callable[[Status], None], *, patient: bool) -> None:
        """A `patient` one outwaits a fault that may pass. Any other raises it."""
        self._core = core
        self._report = report
        self._patient = patient
        self._downloads: dict[str, Download] = {}
        self._samples = deque[tuple[float, int]](maxlen=_REPORTS_REMEMBERED)  # time, and bytes held
        self._retry_s = _FIRST_RETRY_S

    def fetch(self, *, search: bool = True, answers: bool = True) -> None:
        """Download what is not on disk: the decoder, and the models for `search` and for `answers`.

        The embedder comes first and is loaded at once, so that books are indexed during the long download.
        """
        settings, recipes = self._core.settings, self._core.recipes
        first = [settings.embedder] * search
        # The tutor does without these two, so failing to get one stops nothing. It is tried again later.
        optional = [name for name in (settings.extractor, settings.checker) if answers and name != "off"]
        rest = [settings.reranker] * answers + recipes.names_for_decoding()
        names = list(dict.fromkeys([*first, *optional, *rest]))
        while True:
            try:
                return self._download(names, optional)
            except DownloadError as error:
                if not self._patient:
                    raise
                self._report(self._interrupted(error))
            time.sleep(self._retry_s)
            self._retry_s = min(2 * self._retry_s, _LONGEST_RETRY_S)
            self._samples.clear()

    def load(self, open_models: Callable[[], T]) -> T:
        """Call `open_models`, once any model's server is up.

        A wrong key or model name is an error at first. In a server that is coming up, it may pass.
        """
        load_classifier()
        settings, waited = self._core.settings, False
        while True:
            try:
                for remote in filter(None, (settings.llm, settings.refrag_llm) if self._patient else ()):
                    Service.find(replace(remote, timeout_s=0)).close()  # It would wait for one that loads.
                self._report(_loading(settings))
                return open_models()
            except (BusyError, DecoderError) as error:
                if not (self._patient and (waited or isinstance(error, BusyError | UnreachableError))):
                    raise
                waited = True
                self._report(_waiting_for_server(error))
            time.sleep(_SERVER_POLL_S)

    def _download(self, names: list[str], optional: list[str]) -> None:
        """All are listed first, so that a wrong name is told at once and the whole size is known."""

        def tolerating(name: str) -> AbstractContextManager[None]:
            return suppress(ModelError) if name in optional else nullcontext()

        core = self._core
        for name in names:
            if name not in self._downloads and not is_on_disk(name):
                with tolerating(name):
                    self._downloads[name] = Download(name)
        for name in names:
            if name in self._downloads and not is_on_disk(name):
                with tolerating(name):
                    self._downloads[name].run(self._on_progress)
            if name == core.settings.embedder:
                # Here, and not by the stage that needs it: transformers cannot load on two threads at once.
                core.embedders.get(core.recipes.embedder)
                core.recipes.awaited.discard("embedder")

    def _on_progress(self) -> None:
        if self._samples and time.monotonic() - self._samples[-1][0] < _REPORT_INTERVAL_S:
            return
        held, size = self._held_and_size_bytes()
        if self._samples and held > self._samples[-1][1]:
            self._retry_s = _FIRST_RETRY_S
        self._samples.append((time.monotonic(), held))
        seconds_left = self._seconds_left()
        message = (
            f"The tutor's models are being downloaded: {_amount(held, size)}. "
            f"It will be {_ready_in(seconds_left)}."
        )
        self._report(
            Status(state="downloading", message=message, progress=held / size, seconds_left=seconds_left)
        )

    def _interrupted(self, error: DownloadError) -> Status:
        held, size = self._held_and_size_bytes()
        seconds_left = self._seconds_left() if size else first_status(self._core.settings).seconds_left or 0
        message = (
            "The download of the tutor's models has stopped, and is tried again by itself. "
            f"Once it goes on, the tutor will be {_ready_in(seconds_left)}."
        )
        return Status(state="waiting", message=message, cause=str(error), progress=held / size if size else 0)

    def _held_and_size_bytes(self) -> tuple[int, int]:
        downloads = self._downloads.values()
        return sum(each.held_bytes for each in downloads), sum(each.size_bytes for each in downloads)

    def _seconds_left(self) -> float:
        (held, size), bytes_per_s = self._held_and_size_bytes(), _ASSUMED_BYTES_PER_S
        if self._samples:
            (began, held_then), (ended, held_since) = self._samples[0], self._samples[-1]
            if ended - began >= _TELLING_S and held_since > held_then:
                bytes_per_s = (held_since - held_then) / (ended - began)
        return round((size - held) / bytes_per_s + _loading_s(self._core.settings))


def first_status(settings: Settings) -> Status:
    """Before the decoder is picked and the hub is asked, which take some seconds."""
    listed = None if settings.llm else LISTED.get("thorough" if settings.model == "auto" else settings.model)
    to_fetch_gb = listed.download_gb if listed and not is_on_disk(listed.hub_name) else 0
    seconds_left = round(1e9 * to_fetch_gb / _ASSUMED_BYTES_PER_S + _loading_s(settings))
    message = f"The tutor is starting. It will be {_ready_in(seconds_left)}."
    return Status(state="loading", message=message, seconds_left=seconds_left)


def _loading(settings: Settings) -> Status:
    seconds_left = _loading_s(settings)
    message = f"The tutor's models are being loaded. It will be {_ready_in(seconds_left)}."
    return Status(state="loading", message=message, seconds_left=seconds_left)


def _waiting_for_server(error: BookwarmError) -> Status:
    return Status(state="waiting", message="The tutor waits for its model.", cause=error.for_operator)


def _loading_s(settings: Settings) -> float:
    size_gb = 0 if settings.llm else LISTED.get(settings.model, THOROUGH).download_gb
    return round(_LOADING_S + _LOADING_S_PER_GB * size_gb)


def _ready_in(seconds: float) -> str:
    minutes = max(1, round(seconds / 60))
    return f"ready in about {minutes:,} minute{'s' * (minutes > 1)}"


def _amount(held_bytes: int, size_bytes: int) -> str:
    if size_bytes < 1e9:
        return f"{held_bytes / 1e6:.0f} of {size_bytes / 1e6:.0f} MB"
    return f"{held_bytes / 1e9:.1f} of {size_bytes / 1e9:.1f} GB"
