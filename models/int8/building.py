"""Compile the kernels."""

import hashlib
import os
import platform
import shlex
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import torch

from models.errors import ModelError

SOURCES = Path(__file__).parent
SHIPPED = SOURCES / "built"
FLAGS = ("-O3", "-fno-math-errno")

_IS_ARM = platform.machine().lower() in ("aarch64", "arm64")
# The compiler's name for each kind, the fastest first, with torch's names for what it needs.
_X86_KINDS = {
    "sapphirerapids": ("amx_int8", "avx512_vnni"),
    "cascadelake": ("avx512_vnni", "avx512_bw", "avx512_dq", "avx512_vl"),
    "alderlake": ("avx_vnni",),
    "haswell": ("avx2", "fma3"),
}
_KINDS = {"armv8.2-a+dotprod": ("dot",)} if _IS_ARM else _X86_KINDS


def kinds_that_run() -> list[str]:
    present = torch.cpu.get_capabilities()
    return [kind for kind, needed in _KINDS.items() if all(map(present.get, needed))]


def file_name(processor: str) -> str:
    """It needs no compiler. Machines that share a home folder may differ in what is native."""
    machine = sorted(torch.cpu.get_capabilities().items()) if processor == "native" else platform.machine()
    digest = hashlib.sha256(repr((_compiler()[1:], FLAGS, machine)).encode())
    for source in sorted(SOURCES.glob("*.[ch]")):
        digest.update(source.read_bytes())
    return f"int8-{processor}-{digest.hexdigest()[:16]}.so"


def build(processor: str, folder: Path) -> Path:
    compiler = _compiler()
    if not shutil.which(compiler[0]):
        raise ModelError(f"there is no C compiler named '{compiler[0]}'; install gcc")
    target = "-mcpu=native" if _IS_ARM and processor == "native" else f"-march={processor}"
    library = folder / file_name(processor)
    with tempfile.TemporaryDirectory(dir=folder) as drafts:
        draft, sources = Path(drafts) / library.name, map(str, sorted(SOURCES.glob("*.c")))
        _run([*compiler, target, *FLAGS, "-shared", "-fPIC", *sources, "-o", str(draft), "-lm", *_openmp()])
        draft.replace(library)
    return library


def build_into_package() -> Iterator[Path]:
    """Yields one library for each kind of processor of this machine's family."""
    try:
        SHIPPED.mkdir(exist_ok=True)
        for kind in _KINDS:
            yield build(kind, SHIPPED)
    except OSError as error:
        raise ModelError(f"{SHIPPED} cannot be written: {error.strerror}") from error


def _compiler() -> list[str]:
    """Its name, and any flags that come with it."""
    return shlex.split(os.environ.get("CC") or "cc")


def _openmp() -> list[str]:
    if sys.platform != "darwin":
        return ["-fopenmp"]
    # Apple's compiler has no runtime of its own, and a second one beside torch's would abort.
    folder = Path(torch.__file__).with_name("lib")
    return ["-Xpreprocessor", "-fopenmp", f"-L{folder}", "-lomp", f"-Wl,-rpath,{folder}"]


def _run(command: list[str]) -> None:
    result = subprocess.run(command, capture_output=True, check=False)
    if result.returncode:
        lines = result.stderr.decode(errors="replace").splitlines() or ["no message"]
        cause = next((line for line in lines if "error" in line), lines[0])
        raise ModelError(f"the kernels do not compile here: {cause}")
