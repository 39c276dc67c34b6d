"""`eval`: score each path on questions with known answers, and write the result on the adapter's card."""

import random
from pathlib import Path
from typing import Annotated, Any

import typer

from app.core import open_core
from app.db import now
from app.errors import BookwarmError, ConflictError, InvalidInputError, StorageError
from app.evaluation.cloze import cloze_questions
from app.evaluation.questions import KnownQuestion, read_questions
from app.evaluation.report import ALL, BASELINE, CONTROL, Report
from app.library.recipes import Recipes
from app.library.tables import Book
from app.settings import Settings
from bookwarm.client import Client, connect
from bookwarm.commands.ask import find_book
from bookwarm.examiner import Examiner, Way
from bookwarm.tables import show_report, show_verdict
from bookwarm.terminal import output, status
from models.refrag.adapter import Adapter
from models.refrag.card import FIT_QUESTIONS, Evaluation, Expander, Source

_TRIAL_OF: dict[Expander, str] = {"reranker": "refrag", "policy": "refrag, policy"}


def evaluate(
    book: Annotated[str, typer.Argument(help="An id, part of a title, or a PDF, which is added first.")],
    questions: Annotated[
        Path | None,
        typer.Argument(exists=True, dir_okay=False, help="JSON Lines or CSV. By default, cloze questions."),
    ] = None,
    count: Annotated[
        int, typer.Option("--count", "-n", min=1, help="The most questions to ask.")
    ] = FIT_QUESTIONS,
    adapter: Annotated[
        str | None, typer.Option(help="By default, the smallest k that fits the book.")
    ] = None,
    policy: Annotated[bool, typer.Option(help="Also try the adapter's expansion policy.")] = True,
    in_place: Annotated[bool, typer.Option(help="Also try the paper's layout, which is slow.")] = False,
    max_tokens: Annotated[
        int | None, typer.Option(min=1, max=4096, help="By default, 48 for a fact, and no limit otherwise.")
    ] = None,
    seed: Annotated[int, typer.Option(help="Chooses the sample of questions.")] = 0,
    out: Annotated[
        Path | None, typer.Option(file_okay=False, help="By default, evals/BOOK_ID in the data folder.")
    ] = None,
    resume: Annotated[bool, typer.Option(help="Reuse the replies that an earlier run left there.")] = False,
    control: Annotated[
        bool | None, typer.Option(help="Also ask without the book. By default, if there are study questions.")
    ] = None,
) -> None:
    """Score the model on one book, on each path, and judge the REFRAG adapter."""
    from app.evaluation.plot import plot

    settings = Settings()
    known = _sample(read_questions(questions), count, seed) if questions else None
    with connect(settings, None, None) as client, open_core(settings) as core:
        stored = core.library.book(find_book(client, book, fully_ingested=True))
        known = known or cloze_questions([page.text for page in core.library.pages(stored.id)], count, seed)
        _check_questions(known, stored)
        judged = _adapter_to_judge(client, core.recipes, stored, adapter)
        ways = _ways(client, stored, judged, core.recipes, policy=policy, in_place=in_place)
        if any(question.is_study_question for question in known) if control is None else control:
            ways[CONTROL] = Way({"path": "retrieval", "without_book": True})
        calibration = client.call("GET", "/calibration")
        conditions = [
            stored.sha256,
            calibration["model_fingerprint"],
            calibration["runtime"],
            settings.tutoring,
        ]
        folder = out or settings.data_dir / "evals" / stored.id
        try:
            folder.mkdir(parents=True, exist_ok=True)
            examiner = Examiner(client, stored.id, folder / "replies.jsonl", conditions, resume=resume)
            trials = {name: examiner.trial(name, way, known, max_tokens) for name, way in ways.items()}
            report = Report.of(known, trials, calibration["kv_bytes_per_token"])
            method = trials[BASELINE].replies[0].method
            output.print(f"{calibration['model']}, by the {method} method, on {stored.title}")
            show_report(report)
            if (
                judged and method == "guided"
            ):  # a card says how it does behind the prompt that it was trained for
                _record(judged, stored, report, calibration["runtime"])
            (folder / "report.json").write_text(report.model_dump_json(indent=2), encoding="utf-8")
            plot(report, folder / "report.png")
        except OSError as error:
            raise StorageError(f"{error.filename or folder} cannot be written: {error.strerror}.") from error
    output.print(f"The report, its plot and every reply are in {folder}")


def _sample(questions: list[KnownQuestion], count: int, seed: int) -> list[KnownQuestion]:
    """A question that is repeated counts once. A larger count takes the same ones first."""
    distinct = list({question.question: question for question in questions}.values())
    random.Random(seed).shuffle(distinct)
    return distinct[:count]


def _check_questions(questions: list[KnownQuestion], book: Book) -> None:
    if not questions:
        raise InvalidInputError("No cloze questions can be made from this book. Give a file of questions.")
    for known in questions:
        if max(known.pages, default=0) > (book.pages or 0):
            raise InvalidInputError(
                f"The question '{known.question}' names page {max(known.pages)}, but {book.title} has "
                f"{book.pages} pages. Check that the questions are about this book."
            )


def _adapter_to_judge(client: Client, recipes: Recipes, book: Book, name: str | None) -> Adapter | None:
    served = {card["name"]: card["weights"] for card in client.call("GET", "/adapters")}
    if served != {adapter.card.name: adapter.card.weights for adapter in recipes.adapters}:
        raise ConflictError(
            "The server's adapters are not the ones that this command finds. "
            "Restart the server after training, and give both the same BOOKWARM_ settings."
        )
    refusal = "REFRAG is switched off by BOOKWARM_REFRAG=off."
    for candidate in [name] if name else served:
        if (cause := _refusal(client, book, {"path": "refrag", "refrag": {"adapter": candidate}})) is None:
            return next(adapter for adapter in recipes.adapters if adapter.card.name == candidate)
        refusal = cause
    if name:
        raise ConflictError(refusal)
    status.print(refusal, style="yellow")
    return None


def _ways(
    client: Client, book: Book, adapter: Adapter | None, recipes: Recipes, *, policy: bool, in_place: bool
) -> dict[str, Way]:
    ways = {BASELINE: Way({"path": "retrieval"})}
    if _refusal(client, book, {"path": "whole_book"}) is None:
        ways["whole_book"] = Way({"path": "whole_book"})
    if adapter:
        variants: dict[str, dict[str, str]] = {_TRIAL_OF["reranker"]: {"expander": "reranker"}}
        if policy and adapter.card.has_policy_for(recipes.reranker.fingerprint):
            variants[_TRIAL_OF["policy"]] = {"expander": "policy"}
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


def _refusal(client: Client, book: Book, way: dict[str, Any]) -> str | None:
    try:
        client.call("POST", f"/books/{book.id}/open", json=way)
    except BookwarmError as error:
        return str(error)
    client.call("DELETE", f"/books/{book.id}/cache")  # a warm-up would slow whatever is timed first
    return None


def _record(adapter: Adapter, book: Book, report: Report, runtime: str) -> None:
    if adapter.card.weights:
        evaluation = Evaluation(
            book=Source(name=book.title, fingerprint=book.sha256[:16]),
            day=now().date(),
            runtime=runtime,
            questions=report.groups[ALL],
            lead={
                e: report.trials[trial].lead[ALL] for e, trial in _TRIAL_OF.items() if trial in report.trials
            },
            report=report.model_dump(),
        )
        adapter.save_card(adapter.card.with_evaluation(evaluation))
    show_verdict(adapter.card)
    if "whole_book" in report.trials:
        status.print(
            "This book can be read whole. An adapter does most harm in long books, so try one of those.",
            style="yellow",
        )
