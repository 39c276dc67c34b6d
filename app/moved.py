"""Released modules that have moved. Each still imports by its old name, and is then the very same module.

In a wheel they have all moved, since `app`, `models` and `workers` are inside `bookwarm` there. A copy of
this file then runs whenever Python starts, so it imports only a little of the standard library.
"""

import sys
from collections.abc import Sequence
from importlib import import_module
from importlib.machinery import ModuleSpec
from importlib.util import find_spec
from types import CodeType, ModuleType

PACKAGES = ("app", "models", "workers")

MOVED = {
    "app.accounts.access": "app.access.books",
    "app.accounts.personal": "app.privacy.personal",
    "app.activity": "app.runtime.activity",
    "app.core": "app.assembly.core",
    "app.decoders.opening": "app.assembly.decoders",
    "app.decoders.remote.thinking": "app.decoders.thinking",
    "app.jobs": "app.runtime.jobs",
    "app.leadership": "app.db.leadership",
    "app.library.adapters": "app.recipes.adapters",
    "app.library.counting": "app.recipes.counting",
    "app.library.recipes": "app.recipes.service",
    "app.outages": "app.runtime.outages",
    "app.postgresql": "app.db.postgresql",
    "app.services": "app.assembly.services",
    "app.tutor.backends": "app.tutor.routing.backends",
    "app.tutor.chooser": "app.tutor.methods.guided.chooser",
    "app.tutor.contents": "app.tutor.book.contents",
    "app.tutor.conversations": "app.tutor.history.conversations",
    "app.tutor.follow_ups": "app.tutor.question.follow_ups",
    "app.tutor.inquiry": "app.tutor.question.inquiry",
    "app.tutor.locating": "app.tutor.book.locating",
    "app.tutor.numerals": "app.tutor.book.numerals",
    "app.tutor.open_books": "app.tutor.warming.open_books",
    "app.tutor.parts": "app.tutor.book.parts",
    "app.tutor.paths.refrag": "app.tutor.routing.refrag",
    "app.tutor.paths.retrieval": "app.tutor.routing.retrieval",
    "app.tutor.paths.whole_book": "app.tutor.routing.whole_book",
    "app.tutor.planner": "app.tutor.routing.planner",
    "app.tutor.prompts": "app.tutor.methods.guided.prompts",
    "app.tutor.references": "app.tutor.question.references",
    "app.tutor.replies.answer": "app.tutor.methods.guided.answer",
    "app.tutor.replies.base": "app.tutor.methods.protocol",
    "app.tutor.replies.hint": "app.tutor.methods.guided.hint",
    "app.tutor.replies.listing": "app.tutor.methods.listing",
    "app.tutor.replies.summary": "app.tutor.methods.guided.summary",
    "app.tutor.requests": "app.tutor.methods.guided.requests",
    "app.tutor.responder": "app.tutor.methods.guided.method",
    "app.tutor.restating": "app.tutor.question.restating",
    "app.tutor.router": "app.tutor.routing.router",
    "app.tutor.shelf": "app.tutor.book.shelf",
    "app.tutor.stretches": "app.tutor.book.stretches",
    "app.tutor.suffix": "app.tutor.writing.suffix",
    "app.tutor.summaries": "app.tutor.history.kept_summaries",
    "app.tutor.support": "app.tutor.checking.overlap",
    "app.tutor.tables": "app.tutor.history.tables",
    "app.tutor.warmer": "app.tutor.warming.warmer",
    "app.tutor.wording": "app.tutor.question.wording",
    "app.tutor.writer": "app.tutor.writing.writer",
    "app.tutoring": "app.assembly.tutoring",
}

_HOME = "" if __name__ == "app.moved" else "bookwarm."


class OldNames:
    """It is asked last, so only for names that no file has. A program's own `app` or `models` comes first."""

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if not _is_ours(name):
            return None
        if (moved := _home_of(name)) != name and (found := find_spec(moved)):
            # A package is given no folder, or its modules would be loaded from there a second time.
            is_package = found.submodule_search_locations is not None
            return ModuleSpec(name, self, is_package=is_package)  # type: ignore[arg-type]
        emptied = any(old.startswith(f"{name}.") for old in MOVED)
        return ModuleSpec(name, None, is_package=True) if emptied else None

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        moved = import_module(_home_of(module.__name__))
        if hasattr(moved, "__path__"):
            vars(module)["__getattr__"] = lambda name: getattr(moved, name)
        else:
            sys.modules[module.__name__] = moved

    def get_code(self, name: str) -> CodeType:
        """For `python -m`."""
        return compile(
            f"import runpy; runpy.run_module({_home_of(name)!r}, run_name='__main__')", name, "exec"
        )


def _home_of(name: str) -> str:
    return _HOME + MOVED.get(name, name)


def _is_ours(name: str) -> bool:
    """Not if the program has a package of that name. A mere folder, as of weights in `models`, is none."""
    top = name.partition(".")[0]
    from_a_file = getattr(getattr(sys.modules.get(top), "__spec__", None), "origin", None)
    return top in PACKAGES and not (_HOME and from_a_file)


def install() -> None:
    sys.meta_path.append(OldNames())
