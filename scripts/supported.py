"""Say why Bookwarm cannot be installed here, before pip fails obscurely or starts to compile.

The Makefile runs it, and so does the build. Python 3.6 must be able to parse it.
"""

import platform
import sys
import sysconfig

# Before 3.11.5, `re` gets possessive quantifiers wrong. Past 3.14, torch has no build.
OLDEST_PYTHON, FIRST_PYTHON_TOO_NEW = (3, 11, 5), (3, 15)
# What torch 2.13.0 is built for: the processors, and the oldest glibc or macOS.
_SYSTEMS: "dict[str, tuple[tuple[str, ...], tuple[int, ...]]]" = {
    "Linux": (("x86_64", "aarch64"), (2, 28)),
    "Darwin": (("arm64",), (14,)),
    "Windows": (("amd64",), ()),
}


def obstacle(python: "tuple[int, ...]", system: str, machine: str, release: str) -> "str | None":
    """`release` is the version of glibc or of macOS, and empty where there is neither."""
    if not OLDEST_PYTHON <= python < FIRST_PYTHON_TOO_NEW:
        return (
            f"Bookwarm needs Python 3.11.5 to 3.14, and this is {'.'.join(map(str, python))}. "
            "Install one, and name it: make PYTHON=python3.13, or py -3.13 on Windows. "
            "Delete any .venv that this one made."
        )
    machines, oldest = _SYSTEMS.get(system, ((), ()))
    if machine not in machines or tuple(int(n) for n in release.split(".") if n.isdigit()) < oldest:
        return (
            f"Bookwarm needs PyTorch 2.13.0, which has no build for this Python's {system} on {machine}"
            f"{release and f' ({release})'}. It has builds for Linux with glibc 2.28 or newer, on x86-64 or "
            "ARM64; macOS 14 or newer on Apple silicon; and Windows on x86-64. Use one of those, if need be "
            "in a virtual machine."
        )
    return None


def check() -> None:
    system, release = platform.system(), platform.mac_ver()[0]
    if system == "Linux" and platform.libc_ver()[0] == "glibc":
        release = platform.libc_ver()[1]
    # On Windows, `machine` is the processor's even for a 32-bit or an emulated Python.
    machine = sysconfig.get_platform().partition("-")[2] if system == "Windows" else platform.machine()
    why = obstacle(sys.version_info[:3], system, machine or "x86", release)
    if why:
        sys.exit(why)


if __name__ == "__main__":
    check()
