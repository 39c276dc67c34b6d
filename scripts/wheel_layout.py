"""Build a wheel whose only package is `bookwarm`.

In the repository, `app`, `models` and `workers` stand at the top. Many programs have folders of those
names, so the wheel holds them inside `bookwarm`, with their imports rewritten, as pip does with what it
vendors. Line numbers stay the same.
"""

import re
import runpy
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

_PLACES = {
    "bookwarm": "bookwarm",
    "app": "bookwarm/app",
    "models": "bookwarm/models",
    "workers": "bookwarm/workers",
    "alembic": "bookwarm/app/db/migrations",
}
_OWN_IMPORT = re.compile(rb"^( *from )((?:app|models|workers)(?:\.\w+)* import )", re.MULTILINE)
# Kernels that were built in a checkout suit only that machine.
_LEFT_OUT = shutil.ignore_patterns("__pycache__", "built", ".*")


class WheelLayout(BuildHookInterface[Any]):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        # pip builds this before it looks for any dependency.
        runpy.run_path(str(Path(self.root, "scripts", "supported.py")), run_name="__main__")
        self._scratch = TemporaryDirectory()
        if version == "editable":
            return
        source, staged = Path(self.root), Path(self._scratch.name)
        for folder, place in _PLACES.items():
            shutil.copytree(source / folder, staged / place, ignore=_LEFT_OUT)
        for module in staged.rglob("*.py"):
            module.write_bytes(_OWN_IMPORT.sub(rb"\1bookwarm.\2", module.read_bytes()))
        build_data["force_include"] |= {str(path): path.name for path in staged.iterdir()}

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self._scratch.cleanup()
