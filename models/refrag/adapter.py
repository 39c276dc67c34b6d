"""An adapter on disk: a folder with `card.json` and one safetensors file for each part."""

import hashlib
import uuid
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from pydantic import ValidationError

from models.errors import ModelError
from models.hub import ModelFiles
from models.refrag.card import AdapterCard, Part, Source

CARD = "card.json"
SHIPPED = Path(__file__).parent / "shipped"


class Adapter:
    def __init__(self, card: AdapterCard, folder: Path | None = None, card_file: Path | None = None) -> None:
        """`card_file` is where newer results are kept. Only the untrained adapter has no folder."""
        self.folder = folder
        self._card = card
        self._card_file = card_file
        self._read_at: int | None = None

    @classmethod
    def open(cls, folder: Path, card_file: Path | None = None) -> "Adapter":
        """Raises `ModelError` unless the card is valid and the weights are the ones that it names."""
        adapter = cls(_read_card(folder / CARD), folder, card_file or folder / CARD)
        for part in adapter.card.weights:
            adapter.weights_file(part)
        return adapter

    @classmethod
    def starter(cls, decoder: ModelFiles, encoder: ModelFiles) -> "Adapter":
        """The untrained adapter, which can be made for any decoder."""
        card = AdapterCard(
            name="starter", k=16, decoder=source(decoder), encoder=source(encoder), stem_layers=0
        )
        return cls(card)

    @property
    def card(self) -> AdapterCard:
        """With the latest results, which another process may have written."""
        with suppress(OSError, ModelError):
            if self._card_file and (changed := self._card_file.stat().st_mtime_ns) != self._read_at:
                self._read_at, newer = changed, _read_card(self._card_file)
                if newer.weights == self._card.weights:
                    self._card = newer
        return self._card

    @cached_property
    def lora_file(self) -> Path | None:
        return self.weights_file("lora") if "lora" in self._card.weights else None

    def save_card(self, card: AdapterCard) -> None:
        if self._card_file is None:
            raise ModelError("The untrained adapter has no card. Make an adapter with `bookwarm train`.")
        write_card(self._card_file, card)
        self._card = card

    def weights_file(self, part: Part) -> Path:
        """Checked against the card."""
        assert self.folder, "the untrained adapter has no weights"
        path = weights_file(self.folder, part)
        if not path.is_file() or sha256(path) != self._card.weights[part]:
            raise ModelError(
                f"{path} is missing, or is not the file on the card of the adapter {self._card.name}. "
                "Copy or train the adapter again, and restart."
            )
        return path

    def require_match(self, decoder: ModelFiles, encoder: ModelFiles) -> None:
        card = self._card
        for role, made_for, files in (
            ("decoder", card.decoder, decoder),
            ("chunk encoder", card.encoder, encoder),
        ):
            if made_for.fingerprint != files.fingerprint:
                raise ModelError(
                    f"The adapter {card.name} was made for the {role} {made_for.name} "
                    f"({made_for.fingerprint}), not for {files.name} ({files.fingerprint}). "
                    "Make one for it with `bookwarm train`."
                )


def source(files: ModelFiles) -> Source:
    """A card may be shared, so it names a model's folder without saying where that lies."""
    name = files.folder.resolve().name if Path(files.name).expanduser().is_dir() else files.name
    return Source(name=name, fingerprint=files.fingerprint)


def weights_file(folder: Path, part: Part) -> Path:
    return folder / f"{part}.safetensors"


def sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def write_card(path: Path, card: AdapterCard) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_suffix(f".{uuid.uuid4().hex}")
    draft.write_text(card.model_dump_json(indent=2) + "\n", encoding="utf-8")
    draft.replace(path)


def _read_card(path: Path) -> AdapterCard:
    try:
        return AdapterCard.model_validate_json(path.read_bytes())
    except OSError as error:
        raise ModelError(
            f"{path.parent} is not an adapter: its {CARD} cannot be read ({error.strerror})."
        ) from error
    except ValidationError as error:
        fault = error.errors()[0]
        place = ".".join(map(str, fault["loc"])) or "the file"
        raise ModelError(f"{path} is not an adapter's card ({place}: {fault['msg']}).") from error
