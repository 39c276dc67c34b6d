"""The evaluation arms that `eval` compares: each path that can serve, and the refrag path's controls."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from statistics import median
from typing import Any

from app.errors import BookwarmError
from app.evaluation.report import BASELINE, REFRAG, Trial
from app.library.service import Library
from app.library.tables import Book
from app.recipes.service import Recipes
from app.tutor.schemas import MOST_EVIDENCE_SCALE
from bookwarm import Client
from bookwarm.commands.ask import find_book
from bookwarm.terminal import status
from models.refrag.adapter import Adapter
from models.refrag.card import Expander

TRIAL_OF: dict[Expander, str] = {"reranker": REFRAG, "policy": "refrag, policy"}
AS_SLOW = "retrieval, as slow"


@dataclass(frozen=True)
class Arm:
    """One condition under which every question is asked."""

    fields: dict[str, Any]
    """What it adds to each request."""
    weights: Sequence[str] = ()
    """The checksums of the adapter's parts that it uses."""


def paths(
    client: Client, book: Book, adapter: Adapter | None, recipes: Recipes, *, policy: bool, in_place: bool
) -> dict[str, Arm]:
    arms = {BASELINE: Arm({"path": "retrieval"})}
    if refusal_of(client, book, {"path": "whole_book"}) is None:
        arms["whole_book"] = Arm({"path": "whole_book"})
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
            arms[trial] = Arm({"path": "refrag", "refrag": {"adapter": adapter.card.name, **options}}, used)
    return arms


def controls_of(client: Client, library: Library, book: Book, refrag: Arm) -> dict[str, Arm]:
    """The refrag path with something else in the place of its vectors. Says why any is left out."""
    variants = {"skeleton alone": {"control": "skeleton"}, "key words": {"control": "key_words"}}
    if others := [other for other in library.books() if other.id != book.id and other.answerable]:
        longest = max(others, key=lambda other: other.tokens or 0)
        variants["another book's vectors"] = {"vectors_of": longest.id}
    else:
        status.print("Add a second book to try another book's vectors.", style="yellow")
    arms = {}
    for name, options in variants.items():
        fields = refrag.fields | {"refrag": refrag.fields["refrag"] | options}
        if cause := refusal_of(client, book, fields):
            status.print(f"Leaving out {name}. {cause}", style="yellow")
        else:
            arms[name] = replace(refrag, fields=fields)
    return arms


def as_slow(retrieval: Trial, refrag: Trial) -> Arm | None:
    """Retrieval with as much more evidence as the refrag path reads more slowly, if it does."""
    slowdowns = [
        slow.timings.prefill_ms / quick.timings.prefill_ms
        for quick, slow in zip(retrieval.replies, refrag.replies, strict=True)
        if quick.timings.prefill_ms and slow.timings.prefill_ms
    ]
    scale = min(round(median(slowdowns or [1]), 1), MOST_EVIDENCE_SCALE)
    return Arm({"path": "retrieval", "evidence_scale": scale}) if scale > 1 else None


def refusal_of(client: Client, book: Book, fields: dict[str, Any]) -> str | None:
    """Why the server cannot answer requests with these fields, or None if it can."""
    try:
        client.request("POST", f"/books/{book.id}/open", json=fields)
        # That may only have asked the worker for vectors. Whether they fit is known once they are made.
        for needed in filter(None, (book.id, fields.get("refrag", {}).get("vectors_of"))):
            find_book(client, needed, fully_ingested=True)
        client.request("POST", f"/books/{book.id}/open", json=fields)
    except BookwarmError as error:
        return str(error)
    # A warm-up would slow whatever is timed first.
    client.request("DELETE", f"/books/{book.id}/cache?keep_stored=true")
    return None
