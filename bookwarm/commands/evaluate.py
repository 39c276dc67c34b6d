"""`eval`: score each path on questions with known answers, and write the result on the adapter's card."""

import random
from pathlib import Path
from typing import Annotated

import typer

from app.assembly.core import open_core
from app.books.contents import Contents
from app.db import now
from app.errors import ConflictError, InvalidInputError, StorageError
from app.evaluation.cloze import cloze_questions
from app.evaluation.outlined import spread_questions
from app.evaluation.questions import KnownQuestion, read_questions
from app.evaluation.report import AFRESH, ALL, BASELINE, CONTROL, REFRAG, Report
from app.library.service import Library
from app.library.tables import Book
from app.recipes.service import Recipes
from app.settings import Settings
from app.tutor.prompts import TEMPLATE
from bookwarm import Client
from bookwarm.arms import AS_SLOW, TRIAL_OF, Arm, as_slow, controls_of, paths, refusal_of
from bookwarm.commands.ask import find_book
from bookwarm.commands.connecting import connect
from bookwarm.examiner import FACT_TOKENS, Examiner
from bookwarm.tables import show_report, show_verdict
from bookwarm.terminal import output, status
from models.refrag.adapter import Adapter
from models.refrag.card import FIT_QUESTIONS, Evaluation, Source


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
    afresh: Annotated[bool, typer.Option(help="Also ask with the evidence read afresh, not spliced.")] = True,
    spread: Annotated[
        bool, typer.Option(help="Ask where subjects come up, and hold the vectors against controls.")
    ] = False,
) -> None:
    """Score the model on one book, on each path, and judge the REFRAG adapter."""
    from app.evaluation.plot import plot

    if spread and questions:
        raise typer.BadParameter("it makes its own questions, so give no file", param_hint="--spread")
    settings, max_tokens = Settings(), max_tokens or (FACT_TOKENS if spread else None)
    known = _sample(read_questions(questions), count, seed) if questions else None
    with connect(settings, None, None) as client, open_core(settings) as core:
        stored = core.library.book(find_book(client, book, fully_ingested=True))
        known = known or _made_up(core.library, stored, count, seed, spread=spread)
        _check_questions(known, stored)
        judged = _adapter_to_judge(client, core.recipes, stored, adapter)
        arms = paths(client, stored, judged, core.recipes, policy=policy, in_place=in_place)
        controls = controls_of(client, core.library, stored, arms[REFRAG]) if spread and judged else {}
        arms |= controls
        if afresh:
            arms[AFRESH] = Arm({"path": "retrieval", "afresh": True})
        if any(question.is_study_question for question in known) if control is None else control:
            arms[CONTROL] = Arm({"path": "retrieval", "without_book": True})
        calibration = client.request("GET", "/calibration")
        conditions = [stored.sha256, calibration["model_fingerprint"], calibration["runtime"]]
        folder = out or settings.data_dir / "evals" / stored.id
        try:
            folder.mkdir(parents=True, exist_ok=True)
            log = folder / "replies.jsonl"
            examiner = Examiner(client, stored.id, log, conditions, resume=resume, counting=not spread)
            trials = examiner.trials(arms, known, max_tokens)
            if controls and (arm := as_slow(trials[BASELINE], trials[REFRAG])):
                controls[AS_SLOW] = arm
                trials |= examiner.trials({AS_SLOW: arm}, known, max_tokens)
            report = Report.of(known, trials, calibration["kv_bytes_per_token"], controls)
            output.print(f"{calibration['model']} on {stored.title}")
            show_report(report)
            if judged and judged.card.prompt == TEMPLATE:
                _record(judged, stored, report, calibration["runtime"], spread=spread)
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


def _made_up(library: Library, book: Book, count: int, seed: int, *, spread: bool) -> list[KnownQuestion]:
    pages = library.pages(book.id)
    if spread:
        if made := spread_questions(Contents(library.outline(book.id), pages), pages, count, seed):
            return made
        raise InvalidInputError(
            f"Spread-out questions need chapters on different subjects, and {book.title} has none."
        )
    if made := cloze_questions([page.text for page in pages], count, seed):
        return made
    raise InvalidInputError("No cloze questions can be made from this book. Give a file of questions.")


def _check_questions(questions: list[KnownQuestion], book: Book) -> None:
    for known in questions:
        if max(known.pages, default=0) > (book.pages or 0):
            raise InvalidInputError(
                f"The question '{known.question}' names page {max(known.pages)}, but {book.title} has "
                f"{book.pages} pages. Check that the questions are about this book."
            )


def _adapter_to_judge(client: Client, recipes: Recipes, book: Book, name: str | None) -> Adapter | None:
    served = {card["name"]: card["weights"] for card in client.request("GET", "/adapters")}
    if served != {adapter.card.name: adapter.card.weights for adapter in recipes.adapters}:
        raise ConflictError(
            "The server's adapters are not the ones that this command finds. "
            "Restart the server after training, and give both the same BOOKWARM_ settings."
        )
    refusal = "REFRAG is switched off by BOOKWARM_REFRAG=off."
    for candidate in [name] if name else served:
        if (cause := refusal_of(client, book, {"path": "refrag", "refrag": {"adapter": candidate}})) is None:
            return next(adapter for adapter in recipes.adapters if adapter.card.name == candidate)
        refusal = cause
    if name:
        raise ConflictError(refusal)
    status.print(refusal, style="yellow")
    return None


def _record(adapter: Adapter, book: Book, report: Report, runtime: str, *, spread: bool) -> None:
    if adapter.card.weights:
        evaluation = Evaluation(
            book=Source(name=book.title, fingerprint=book.file_digest[:16]),
            day=now().date(),
            runtime=runtime,
            questions=report.groups[ALL],
            lead={
                e: report.trials[trial].lead[ALL] for e, trial in TRIAL_OF.items() if trial in report.trials
            },
            spread=spread,
            over_controls=report.refrag_over,
            helps_with=report.refrag_helps_with,
            explanations=report.explanations,
            explaining_lead=report.refrag_explaining_lead,
            report=report.model_dump(),
        )
        adapter.save_card(adapter.card.with_evaluation(evaluation))
    show_verdict(adapter.card)
    if "whole_book" in report.trials:
        status.print(
            "This book can be read whole. An adapter does most harm in long books, so try one of those.",
            style="yellow",
        )
