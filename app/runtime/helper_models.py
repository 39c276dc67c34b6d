"""The small models that work beside the decoder: whether each is there, why not, and what is lost by that."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Generic, Literal, TypeVar

import structlog
from pydantic import BaseModel, Field, computed_field

from models.download import Download
from models.errors import ModelError
from models.hub import ModelFiles, is_on_disk, locate

log = structlog.get_logger()

T = TypeVar("T")

Role = Literal["checker", "extractor", "reranker", "embedder", "multilingual_embedder", "chunk_encoder"]
"""Each is also the name of the setting that chooses the model."""
State = Literal["ready", "loading", "missing", "failed", "off", "unneeded"]

OFF = "off"
LOSSES: dict[Role, str] = {
    "checker": "Answers are not checked against the book, false premises pass, "
    "and learners must mark their own explanations.",
    "extractor": "Facts are quoted less exactly, and hints take longer.",
    "reranker": "Questions on English books cannot be answered.",
    "embedder": "English books cannot be searched by meaning.",
    "multilingual_embedder": "Books in other languages cannot be searched by meaning.",
    "chunk_encoder": "Long books cannot take the REFRAG path.",
}

LOADING_TURN = threading.RLock()
"""transformers cannot load on two threads at once."""


class HelperStatus(BaseModel):
    role: Role = Field(description="`BOOKWARM_` and this, in capitals, is the setting that chooses it.")
    name: str
    state: State = Field(
        description="`missing` if it could not be downloaded, and `failed` if it could not be loaded or run."
    )
    cause: str | None = Field(None, description="What went wrong, and the cure.")

    @computed_field(description="What learners lose. Null if nothing.")  # type: ignore[prop-decorator]
    @property
    def loss(self) -> str | None:
        return None if self.state in ("ready", "unneeded") else LOSSES[self.role]


class HelperModel(Generic[T]):
    """Holds a model from whenever it can be loaded, and remembers how it last fared."""

    def __init__(self, role: Role, name: str, open_model: Callable[[ModelFiles], T]) -> None:
        self._open = open_model
        self.model: T | None = None
        self.status = HelperStatus(role=role, name=name, state="off" if name == OFF else "loading")

    @property
    def is_awaited(self) -> bool:
        return self.model is None and self.status.state != "off"

    def load(self) -> None:
        """It is downloaded first if need be. Raises `ModelError`."""
        if not is_on_disk(name := self.status.name):
            Download(name).run(lambda: None)  # `locate` would keep other models waiting meanwhile
        files = locate(name)
        with LOADING_TURN:
            self.model = self._open(files)
        self._become("ready")

    def try_loading(self) -> None:
        """For a model that the tutor can do without. A failure goes into `status`."""
        if not self.is_awaited:
            return
        try:
            self.load()
        except Exception as error:
            state: State = "failed" if is_on_disk(self.status.name) else "missing"
            self._become(state, f"{str(error).rstrip('.')}. It is tried again by itself.")

    @contextmanager
    def using(self) -> Iterator[T]:
        """Around each call of the model. Raises `ModelError` if it is not there, or if the call fails."""
        role, name = self.status.role, self.status.name
        if self.model is None:
            raise ModelError(f"The {role} {name} is not loaded.")
        try:
            yield self.model
        except Exception as error:
            cause = f"The {role} {name} failed when it was last used ({type(error).__name__}: {error})."
            self._become("failed", cause)
            raise ModelError(f"The {role} failed. An admin can see why under Telemetry.") from error
        self._become("ready")

    def _become(self, state: State, cause: str | None = None) -> None:
        if (state, cause) != (self.status.state, self.status.cause):
            self.status = status = self.status.model_copy(update={"state": state, "cause": cause})
            if cause:
                log.warning(f"the {status.role} is out of use", cause=cause, loss=status.loss)
