"""`ask`: one question, with its evidence, its streamed answer and its path."""

import json
import re
import time
from pathlib import Path
from typing import Annotated, Any

import typer

from app.clean_text import one_line, storable
from app.errors import BookwarmError
from app.settings import Settings
from app.telemetry.tables import PathName
from app.tutor.schemas import Mode
from bookwarm import Client
from bookwarm.commands.add import ingest
from bookwarm.commands.connecting import connect
from bookwarm.commands.options import BearerToken, Url
from bookwarm.sdk.calls import POLL_S
from bookwarm.terminal import output, progress_bars

_UNFINISHED = ("queued", "processing")
_BOOK_SUFFIXES = (".pdf", ".epub", ".md", ".markdown", ".txt")


def ask(
    book: Annotated[str, typer.Argument(help="An id, part of a title, or a file, which is added first.")],
    question: str,
    pages: Annotated[
        str | None, typer.Option(metavar="FIRST-LAST", help="Only these pages of the file.")
    ] = None,
    section: Annotated[int | None, typer.Option(help="Only this section of the outline.")] = None,
    mode: Annotated[Mode, typer.Option(help="Answer, explain simply, or only hint.")] = "answer",
    path: Annotated[PathName | None, typer.Option(help="Force a path.")] = None,
    warm: Annotated[bool, typer.Option(help="Open the book, and wait until it is warm.")] = False,
    conversation: Annotated[str | None, typer.Option(help="Follow up in this conversation.")] = None,
    max_tokens: int | None = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the whole answer as JSON.")] = False,
    url: Url = None,
    token: BearerToken = None,
) -> None:
    """Ask a book a question."""
    opening: dict[str, Any] = {"scope": parse_scope(pages, section), "path": path}
    body = opening | {
        "question": question,
        "mode": mode,
        "conversation_id": conversation,
        "max_tokens": max_tokens,
    }
    with connect(Settings(), url, token) as client:
        route = f"/books/{find_book(client, book, fully_ingested=path == 'refrag')}"
        if warm or path:
            wait_until_warm(client, route, opening)
        for name, data in client.events(f"{route}/ask", {k: v for k, v in body.items() if v is not None}):
            if not as_json:
                _show(name, data)
            elif name == "done":
                output.print(json.dumps(data, ensure_ascii=False, indent=2))


def parse_scope(pages: str | None, section: int | None) -> dict[str, Any] | None:
    if pages is None:
        return None if section is None else {"section": section}
    if not (run := re.fullmatch(r"(\d+)(?:-(\d+))?", pages)) or section is not None:
        raise typer.BadParameter("give a page or a run such as 12-20, and no --section", param_hint="--pages")
    return {"pages": [int(run[1]), int(run[2] or run[1])]}


def find_book(client: Client, wanted: str, *, fully_ingested: bool) -> str:
    if wanted.lower().endswith(_BOOK_SUFFIXES) and Path(wanted).is_file():
        return str(ingest(client, Path(wanted), until_answerable=not fully_ingested)["id"])
    books, folded = client.books(), wanted.casefold()
    exact = [b for b in books if folded in (b.id, b.title.casefold(), b.filename.casefold())]
    matches = exact or [b for b in books if _spaced(wanted) in _spaced(b.title)]
    if len(matches) == 1:
        (found,) = matches
        if fully_ingested and found.status in _UNFINISHED:
            with progress_bars() as bars:
                bar = bars.add_task(found.title, total=1)
                while (found := client.book(found)).status in _UNFINISHED:
                    bars.update(bar, completed=found.progress)
                    time.sleep(POLL_S)
        return found.id
    choices = "".join(f"\n  {b.id}  {b.title}" for b in matches or books)
    fault = "Several books match" if matches else "No book matches"
    raise BookwarmError(
        f"{fault} '{wanted}'. " + (f"Choose from:{choices}" if choices else "Add one with `bookwarm add`.")
    )


def _spaced(title: str) -> str:
    """A title that came from a file's name has hyphens where a person types spaces."""
    return title.casefold().replace("-", " ").replace("_", " ")


def wait_until_warm(client: Client, route: str, body: dict[str, Any]) -> None:
    with progress_bars() as bars:
        bar = bars.add_task("warming", total=1)
        while True:
            opening = client.request("POST", f"{route}/open", json=body)
            bars.update(bar, description=f"warming {opening['path']}", completed=opening["progress"])
            if opening["state"] != "warming":
                break
            time.sleep(POLL_S)
    if opening["error"]:
        raise BookwarmError(opening["error"])


def _show(event: str, data: dict[str, Any]) -> None:
    if event == "evidence":
        for citation in data["citations"]:
            output.print(f"p. {citation['label']}: {one_line(citation['quote'])}\n", style="cyan")
    elif event == "token":
        output.print(storable(data["text"]), end="", style="bold")
    elif event == "done":
        output.print("\n")
        claims = (part for sentence in data["sentences"] for part in sentence.get("parts") or [sentence])
        for sentence in (claim for claim in claims if not claim["supported"]):
            against = sentence.get("verdict") == "contradicted"
            fault = "The book seems to say otherwise" if against else "Not borne out by the quotes"
            output.print(f"{fault}: {one_line(sentence['text'])}", style="yellow")
        for note in data["notes"]:
            output.print(f"Note: {note}", style="yellow")
        usage, ttft_ms = data["usage"], data["timings"]["ttft_ms"]
        facts = [fact for fact in (data["scope"]["title"], data["route"]["path"]) if fact]
        if usage["cached_tokens"] is not None:
            spliced = f" ({count} spliced)" if (count := usage.get("spliced_tokens")) else ""
            facts.append(
                f"{usage['cached_tokens']} of {usage['prompt_tokens']} prompt tokens cached{spliced}"
            )
        if ttft_ms is not None:
            facts.append(f"first token in {ttft_ms / 1000:.1f} s")
        output.print(f"{', '.join(facts)}. {data['route']['reason']}", style="dim")
        output.print(f"Follow up with --conversation {data['conversation_id']}", style="dim")
