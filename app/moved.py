"""Released modules that have moved. Each still imports by its old name, and is then the very same module."""

import sys
from collections.abc import Sequence
from importlib import import_module
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from types import ModuleType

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


class OldNames(MetaPathFinder, Loader):
    """It is asked last, so only for names that no file has."""

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        emptied_package = any(old.startswith(f"{name}.") for old in MOVED)
        return (
            ModuleSpec(name, self, is_package=emptied_package) if emptied_package or name in MOVED else None
        )

    def exec_module(self, module: ModuleType) -> None:
        if module.__name__ in MOVED:
            sys.modules[module.__name__] = import_module(MOVED[module.__name__])
