"""Ask PDFium one thing about each of very many characters or objects, and place its answers on the page."""

import ctypes
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from itertools import repeat
from typing import Any

import numpy as np
import pypdfium2 as pdfium
from numpy.typing import DTypeLike, NDArray

from app.library.boxes import Boxes, turned


def lean(function: Any) -> Callable[..., Any]:
    """The same function, taking and giving plain addresses and keeping the GIL: several times as quick."""
    return _lean(function.__name__)


@cache
def _lean(name: str) -> Callable[..., Any]:
    def plain(kind: Any) -> Any:
        return ctypes.c_void_p if kind and issubclass(kind, ctypes._Pointer) else kind

    function = getattr(pdfium.raw, name)
    return ctypes.cast(function, ctypes.PYFUNCTYPE(plain(function.restype), *map(plain, function.argtypes)))


def address(handle: Any) -> int:
    return ctypes.cast(handle, ctypes.c_void_p).value or 0


def answers(function: Any, *arguments: int | Iterable[int]) -> list[Any]:
    """What it returns for each. An argument that is a number is the same in every call."""
    return list(map(lean(function), *(repeat(a) if isinstance(a, int) else a for a in arguments)))


def outputs(
    function: Any, *arguments: int | Sequence[int], kind: DTypeLike, width: int, struct: bool = False
) -> NDArray[Any]:
    """[calls, width]: what it writes through its last arguments, or through one that is a `struct`."""
    calls = next(len(argument) for argument in arguments if not isinstance(argument, int))
    written = np.zeros((calls, width), dtype=kind)
    first, size = written.ctypes.data, written.itemsize
    columns = range(1 if struct else width)
    answers(
        function,
        *arguments,
        *(range(first + n * size, first + written.nbytes, width * size) for n in columns),
    )
    return written


def as_displayed(page: pdfium.PdfPage, corners: NDArray[Any]) -> Boxes:
    """From two opposite corners, [boxes, 4], to points on the page as it is cropped and rotated."""
    left, bottom, right, top = page.get_bbox()
    xs, ys = corners[:, ::2] - left, top - corners[:, 1::2]
    boxes = np.stack([np.minimum(*xs.T), np.minimum(*ys.T), np.maximum(*xs.T), np.maximum(*ys.T)], axis=1)
    return turned(boxes.astype(np.float32), right - left, top - bottom, page.get_rotation() // 90)
