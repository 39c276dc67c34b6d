import ast
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
from packaging.specifiers import SpecifierSet

from scripts import supported

ROOT = Path(__file__).parents[2]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]


@pytest.mark.parametrize(
    ("system", "machine", "release", "installs"),
    [
        ("Linux", "aarch64", "2.28", True),
        ("Linux", "x86_64", "2.9", False),
        ("Linux", "x86_64", "", False),
        ("Darwin", "arm64", "14.0", True),
        ("Darwin", "arm64", "13.6.1", False),
        ("Darwin", "x86_64", "15.1", False),
        ("Windows", "amd64", "", True),
        ("Windows", "arm64", "", False),
        ("FreeBSD", "amd64", "", False),
    ],
)
def test_a_system_without_torch_is_told_so(system, machine, release, installs):
    why = supported.obstacle((3, 13, 0), system, machine, release)
    (torch,) = (pin.partition("==")[2] for pin in PROJECT["dependencies"] if pin.startswith("torch=="))
    assert why is None if installs else f"PyTorch {torch}, which has no build" in why


@pytest.mark.parametrize("python", ["3.10.14", "3.11.4", "3.11.5", "3.14.9", "3.15.0"])
def test_it_takes_the_pythons_that_the_package_does(python):
    why = supported.obstacle(tuple(map(int, python.split("."))), "Windows", "amd64", "")
    assert (why is None) == (python in SpecifierSet(PROJECT["requires-python"]))


def test_an_old_python_gets_as_far_as_the_message():
    ast.parse(Path(supported.__file__).read_text(), feature_version=(3, 6))


def test_the_build_stops_with_the_reason(tmp_path):
    code = (
        "import platform, sys, hatchling.build; platform.machine = lambda: 'riscv64'; "
        "hatchling.build.build_editable(sys.argv[1])"
    )
    built = subprocess.run([sys.executable, "-c", code, tmp_path], cwd=ROOT, capture_output=True, text=True)
    assert (built.returncode, built.stderr[:22]) == (1, "Bookwarm needs PyTorch")
