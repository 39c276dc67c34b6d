"""Find a model's files, downloading them at most once, and name them by their content."""

import hashlib
import json
import math
import threading
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from huggingface_hub import hf_hub_download, snapshot_download, try_to_load_from_cache
from huggingface_hub.utils import tqdm
from safetensors import safe_open
from tokenizers import Tokenizer

from models.catalogue import hub_name
from models.download import UNWANTED, WANTED, Download
from models.errors import ModelError

_TOKENIZER = "tokenizer.json"
_SHARD_INDEX = "model.safetensors.index.json"
_SAMPLES_PER_FILE = 1024
_SAMPLE_BYTES = 4096
_download_lock = threading.Lock()


@dataclass(frozen=True)
class ModelFiles:
    name: str
    folder: Path
    fingerprint: str
    """The same for the same weights, configuration and vocabulary, wherever they lie."""


def locate(name: str) -> ModelFiles:
    """Resolve a folder, a plain name or a hub name. The hub is contacted only for what is not on disk."""
    folder = Path(name).expanduser()
    if not folder.is_dir():
        name = hub_name(name)
        with _download_lock:
            folder = _cached(name) or _download(name)
    if not _has_weights(folder):
        raise ModelError(
            f"The model {name} needs a config.json and all of its weights in safetensors format."
        )
    return ModelFiles(name, folder, _fingerprint(folder))


def is_on_disk(name: str) -> bool:
    return Path(name).expanduser().is_dir() or _cached(hub_name(name)) is not None


def count_parameters(files: ModelFiles) -> int:
    """From the headers of its weights."""
    count = 0
    for path in files.folder.glob("*.safetensors"):
        with safe_open(path, "np") as weights:
            count += sum(math.prod(weights.get_slice(name).get_shape()) for name in weights.keys())  # noqa: SIM118
    return count


class TokenizerFile:
    """Counts a text's tokens when called. Only the tokenizer is downloaded, not its model."""

    def __init__(self, name: str) -> None:
        path = Path(name).expanduser() / _TOKENIZER
        try:
            if not path.parent.is_dir():
                cached = try_to_load_from_cache(name, _TOKENIZER)
                path = Path(cached if isinstance(cached, str) else hf_hub_download(name, _TOKENIZER))
            self._tokenizer = Tokenizer.from_file(str(path))
        except Exception as error:
            cause = str(error).strip().partition("\n")[0]
            raise ModelError(
                f"The {_TOKENIZER} of {name} cannot be loaded ({cause}). Check the name."
            ) from error
        self._tokenizer.no_truncation()
        self._tokenizer.no_padding()
        self.fingerprint = hashlib.sha256(path.read_bytes()).hexdigest()[:16]

    def __call__(self, text: str) -> int:
        return len(self._tokenizer.encode(text, add_special_tokens=False))


def _has_weights(folder: Path) -> bool:
    """All of them: a download that was cut short may have left only some of the shards."""
    shards: Iterable[str] = ()
    with suppress(OSError, ValueError, KeyError):
        shards = json.loads((folder / _SHARD_INDEX).read_bytes())["weight_map"].values()
    needed = {"config.json", *shards}
    return any(folder.glob("*.safetensors")) and all((folder / name).is_file() for name in needed)


def _cached(name: str) -> Path | None:
    try:
        snapshot = snapshot_download(
            name, allow_patterns=WANTED, ignore_patterns=UNWANTED, local_files_only=True
        )
    except (OSError, ValueError):
        return None
    return Path(snapshot) if _has_weights(Path(snapshot)) else None


def _download(name: str) -> Path:
    download = Download(name)
    size, held = download.size_bytes, download.held_bytes
    with tqdm(desc=name, total=size, initial=held, unit="B", unit_scale=True) as bar:
        return download.run(lambda: bar.update(download.held_bytes - bar.n))


def _fingerprint(folder: Path) -> str:
    digest = hashlib.sha256()
    for small in (folder / "config.json", folder / _TOKENIZER):
        if small.is_file():
            digest.update(small.read_bytes())
    # Training changes whole matrices, so evenly spread samples tell models apart without
    # reading tens of gigabytes at every start.
    for weights in sorted(folder.glob("*.safetensors")):
        size = weights.stat().st_size
        digest.update(str(size).encode())
        with weights.open("rb") as file:
            for offset in range(0, size, max(_SAMPLE_BYTES, size // _SAMPLES_PER_FILE)):
                file.seek(offset)
                digest.update(file.read(_SAMPLE_BYTES))
    return digest.hexdigest()[:16]
