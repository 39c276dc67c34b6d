"""Search, then choose the evidence: by the reranker's scores, or by an adapter's expansion policy."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from app.index.embedders import Embedder
from app.retrieval.evidence import EvidenceFinder, Selection, select
from app.retrieval.menu import Menu
from app.retrieval.recall import Thread
from app.tutor.routing.planner import Plan
from models.refrag.choices import Choices


@dataclass(frozen=True)
class LoadedPolicy:
    encoder: Embedder
    choose: Callable[[Choices], list[int]]


class EvidenceChooser:
    def __init__(self, finder: EvidenceFinder, policies: Mapping[str, LoadedPolicy]) -> None:
        """`policies` are by their adapters' names."""
        self.finder = finder
        self._policies = policies

    def choose(
        self, plan: Plan, query: str, thread: Thread | None = None, *, wide: bool = False
    ) -> Selection:
        index, pages = plan.book.index, plan.pages
        ranked = self.finder.rank(index, query, pages, thread)
        if wide or not (ranked and plan.refrag and plan.refrag.expander == "policy"):
            return select(index, ranked, pages, wide=wide)
        policy = self._policies[plan.refrag.adapter]
        menu = Menu.of(index, query, ranked, pages, policy.encoder, plan.decoder.count_tokens)
        return menu.selection(policy.choose(menu.choices))
