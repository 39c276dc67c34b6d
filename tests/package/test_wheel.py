"""The product as it is installed: built from a git URL, in an environment outside the checkout."""

import os
import re
import shutil
import subprocess
import sys
import sysconfig
import venv
import zipfile
from pathlib import Path

import pytest

from models.int8.building import kinds_that_run
from tests import books

ROOT = Path(__file__).parents[2]
PIP = (sys.executable, "-m", "pip", "--quiet")


def run(*command, cwd, **settings):
    given = {f"BOOKWARM_{name.upper()}": value for name, value in settings.items()}
    variables = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"} | given
    done = subprocess.run(command, cwd=cwd, env=variables, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    """From a repository of its own, so that changes which are not committed yet are in it."""
    clone = tmp_path_factory.mktemp("clone")
    for folder in ("alembic", "app", "bookwarm", "models", "scripts", "workers"):
        shutil.copytree(ROOT / folder, clone / folder)
    for file in (".gitignore", "README.md", "pyproject.toml"):
        shutil.copy(ROOT / file, clone)
    git = ("git", "-c", "user.name=Test", "-c", "user.email=test@localhost", "-c", "core.compression=0")
    for step in ("init", "add .", "commit --no-verify --no-gpg-sign -m Source"):
        run(*git, *step.split(), cwd=clone)
    built = tmp_path_factory.mktemp("wheel")
    run(
        *PIP,
        "wheel",
        "--no-deps",
        "--no-build-isolation",
        "--no-cache-dir",
        f"git+{clone.as_uri()}",
        cwd=built,
    )
    (wheel,) = built.glob("*.whl")
    return wheel


@pytest.fixture(scope="module")
def programs(wheel, tmp_path_factory):
    """It borrows this environment's packages by a plain path, which does not bring the checkout along."""
    home = tmp_path_factory.mktemp("environment")
    venv.create(home, symlinks=True)
    run(*PIP, "--python", home / "bin/python", "install", "--no-deps", "--no-compile", wheel, cwd=home)
    (packages,) = home.glob("lib/*/site-packages")
    (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    return home / "bin"


def test_it_takes_no_name_but_its_own(wheel):
    with zipfile.ZipFile(wheel) as archive:
        names = archive.namelist()
    assert {re.match(r"\w+?(?=[-/.])", name)[0] for name in names} == {"bookwarm"}
    assert "bookwarm/py.typed" in names
    assert "bookwarm/app/web/static/index.html" in names
    assert "bookwarm/models/refrag/shipped/granite-350m-k16/card.json" in names


def test_the_readme_runs_in_a_project_with_the_same_names(programs, tmp_path, tiny):
    (tmp_path / "app.py").write_text("OWN = True")
    (tmp_path / "workers.py").write_text("raise SystemExit('the project was imported')")
    (tmp_path / "models").mkdir()
    (tmp_path / "models" / "hub.py").write_text("OWN = True")
    (tmp_path / "book.pdf").write_bytes(books.pdf(["Ice floats because it is less dense than water."]))
    (example,) = re.findall(r"```python\n(.*?)```", (ROOT / "README.md").read_text(), re.DOTALL)
    opening = "import app, logging, models.hub\nlogging.basicConfig(level='INFO', filename='own.log')"
    (tmp_path / "main.py").write_text(f"{opening}\n{example}\nassert app.OWN and models.hub.OWN")

    assert "p. 1: Ice floats because" in run(programs / "python", "main.py", cwd=tmp_path, **tiny)
    loggers = set(re.findall(r"^[A-Z]+:(\w+)", (tmp_path / "own.log").read_text(), re.MULTILINE))
    assert "bookwarm" in loggers
    assert not loggers & {"apscheduler", "bm25s"}
    ask = ("-m", "bookwarm", "ask", "book.pdf", "Why does ice float?", "--max-tokens", "2")
    assert run(programs / "python", *ask, cwd=tmp_path, data_dir="library", **tiny).startswith("p. 1: Ice")


def test_kernels_that_the_command_builds_serve_where_there_is_no_compiler(programs, tmp_path, monkeypatch):
    if not (shutil.which("cc") and kinds_that_run()):
        pytest.skip("it needs a C compiler, and a processor that the kernels are built for")
    assert "&& bookwarm build-kernels\n" in (ROOT / "Dockerfile").read_text()
    monkeypatch.delenv("CC", raising=False)
    built = [Path(line) for line in run(programs / "bookwarm", "build-kernels", cwd=tmp_path).splitlines()]
    assert {library.is_relative_to(programs.parent) for library in built} == {True}

    for name, value in {"CC": "no-compiler", "HOME": tmp_path, "XDG_CACHE_HOME": tmp_path}.items():
        monkeypatch.setenv(name, str(value))
    code = "from bookwarm.models.int8.library import Kernels; print(Kernels().call._name)"
    assert Path(run(programs / "python", "-c", code, cwd=tmp_path).strip()) in built


def test_no_module_reaches_for_a_top_level_name(wheel):
    """A form of import that the build does not rewrite would work everywhere but in such a project."""
    with zipfile.ZipFile(wheel) as archive:
        sources = {name: archive.read(name).decode() for name in archive.namelist() if name.endswith(".py")}
    bare = re.compile(r"^\s*(from|import) (app|models|workers)\b", re.MULTILINE)
    assert [name for name, source in sources.items() if bare.search(source)] == []
