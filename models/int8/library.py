"""Find or compile the kernels for this processor, and load them."""

import ctypes
import hashlib
import tempfile
from functools import cache
from pathlib import Path

from platformdirs import user_cache_path

from models.errors import ModelError
from models.int8 import building

_NUMBER, _ADDRESS = ctypes.c_int64, ctypes.c_void_p
_SIGNATURES = {
    "pack": (None, [_ADDRESS, _ADDRESS, _NUMBER]),
    "project": (None, [_ADDRESS, _ADDRESS, _NUMBER, _ADDRESS, _NUMBER, _ADDRESS, _NUMBER]),
    "attend": (None, [_ADDRESS, _NUMBER, _ADDRESS, _ADDRESS, _NUMBER]),
    "attend_within": (None, [*[_ADDRESS] * 4, *[_NUMBER] * 3, _ADDRESS, _ADDRESS, _NUMBER]),
    "cut": (None, [_ADDRESS, _NUMBER, _NUMBER, _ADDRESS, _NUMBER]),
    "splice": (None, [_ADDRESS, _NUMBER, _NUMBER, _ADDRESS, _ADDRESS, _NUMBER]),
    "compact": (None, [_ADDRESS, _NUMBER, _NUMBER, _ADDRESS]),
    "page_bytes": (_NUMBER, [_NUMBER]),
    "spans_in": (_NUMBER, [_NUMBER]),
    "scratch_bytes": (_NUMBER, [_ADDRESS]),
}

BLOCK = 64
"""The columns in a panel of weights, and the positions in a page of KV."""


class Kernels:
    def __init__(self, processor: str = "native") -> None:
        """`processor` is the compiler's name for it. Raises `ModelError` if they cannot run."""
        try:
            self.call, self.fingerprint = _loaded(
                _built(processor, user_cache_path("bookwarm", ensure_exists=True))
            )
        except OSError:  # a read-only home, or a damaged library
            try:
                with tempfile.TemporaryDirectory() as folder:
                    self.call, self.fingerprint = _loaded(_built(processor, Path(folder)))
            except OSError as error:
                raise ModelError(f"the kernels cannot be loaded: {error}") from error


@cache
def native_kernels() -> Kernels | str:
    """This machine's, or why it has none."""
    try:
        return Kernels()
    except ModelError as error:
        return str(error)


def _built(processor: str, folder: Path) -> Path:
    """One made for the very processor is best, and is kept. The next best came with the package."""
    library = folder / building.file_name(processor)
    if library.exists():
        return library
    try:
        return building.build(processor, folder)
    except ModelError:
        shipped = (building.SHIPPED / building.file_name(kind) for kind in building.kinds_that_run())
        if processor == "native" and (found := next(filter(Path.exists, shipped), None)):
            return found
        raise


def _loaded(library: Path) -> tuple[ctypes.CDLL, str]:
    """Its functions, and a fingerprint that is equal only for kernels whose results are."""
    call = ctypes.CDLL(str(library))
    for name, (result, arguments) in _SIGNATURES.items():
        function = getattr(call, name)
        function.restype, function.argtypes = result, arguments
    return call, hashlib.sha256(library.read_bytes()).hexdigest()[:16]
