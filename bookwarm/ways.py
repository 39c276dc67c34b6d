"""The ways of answering that `eval` compares: each path that can serve, and the refrag path's controls."""

from dataclasses import replace
from statistics import median
from typing import Any

from app.errors import BookwarmError
from app.evaluation.report import BASELINE, REFRAG, Trial
from app.library.service import Library
from app.library.tables import Book
from app.recipes.service import Recipes
from app.tutor.schemas import MOST_EVIDENCE_SCALE
from bookwarm.client import Client
from bookwarm.examiner import Way
from bookwarm.terminal import status
from models.refrag.adapter import Adapter
from models.refrag.card import Expander

TRIAL_OF: dict[Expander, str] = {"reranker": REFRAG, "policy": "refrag, policy"}
AS_SLOW = "retrieval, as slow"


def paths(
    client: Client, book: Book, adapter: Adapter | None, recipes: Recipes, *, policy: bool, in_place: bool
) -> dict[str, Way]:
    ways = {BASELINE: Way({"path": "retrieval"})}
    if refusal_of(client, book, {"path": "whole_book"}) is None:
        ways["whole_book"] = Way({"path": "whole_book"})
    if adapter:
        variants: dict[str, dict[str, str]] = {TRIAL_OF["reranker"]: {"expander": "reranker"}}
        if policy and adapter.card.has_policy_for(recipes.reranker.fingerprint):
            variants[TRIAL_OF["policy"]] = {"expander": "policy"}
        if in_place:
            variants["refrag, in place"] = {"expander": "reranker", "layout": "in_place"}
        for trial, options in variants.items():
            used = [
                sha
                for part, sha in adapter.card.weights.items()
                if part != "policy" or part in options.values()
            ]
            ways[trial] = Way({"path": "refrag", "refrag": {"adapter": adapter.card.name, **options}}, used)
    return ways


def controls_of(client: Client, library: Library, book: Book, refrag: Way) -> dict[str, Way]:
    """The refrag path with something else in the place of its vectors. Says why any is left out."""
    variants = {"skeleton alone": {"control": "skeleton"}, "key words": {"control": "key_words"}}
    if others := [other for other in library.books() if other.id != book.id and other.answerable]:
        longest = max(others, key=lambda other: other.tokens or 0)
        variants["another book's vectors"] = {"vectors_of": longest.id}
    else:
        status.print("Add a second book to try another book's vectors.", style="yellow")
    ways = {}
    for name, options in variants.items():
        fields = refrag.fields | {"refrag": refrag.fields["refrag"] | options}
        if cause := refusal_of(client, book, fields):
            status.print(f"Leaving out {name}. {cause}", style="yellow")
        else:
            ways[name] = replace(refrag, fields=fields)
    return ways


def as_slow(retrieval: Trial, refrag: Trial) -> Way | None:
    """Retrieval with as much more evidence as the refrag path reads more slowly, if it does.

    Only the open method can be given more.
    """
    slowdowns = [
        slow.timings.prefill_ms / quick.timings.prefill_ms
        for quick, slow in zip(retrieval.replies, refrag.replies, strict=True)
        if quick.method == "open" and quick.timings.prefill_ms and slow.timings.prefill_ms
    ]
    scale = min(round(median(slowdowns or [1]), 1), MOST_EVIDENCE_SCALE)
    return Way({"path": "retrieval", "evidence_scale": scale}) if scale > 1 else None


def refusal_of(client: Client, book: Book, way: dict[str, Any]) -> str | None:
    try:
        client.call("POST", f"/books/{book.id}/open", json=way)
    except BookwarmError as error:
        return str(error)
    client.call("DELETE", f"/books/{book.id}/cache")  # a warm-up would slow whatever is timed first
    return None
