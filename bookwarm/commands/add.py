"""`add`: upload books and follow their ingest."""

import time
from pathlib import Path
from typing import Annotated, Any

import typer

from app.errors import BookwarmError
from app.settings import Settings
from bookwarm import Client
from bookwarm.commands.connecting import connect
from bookwarm.commands.options import BearerToken, Share, Url
from bookwarm.sdk.calls import POLL_S
from bookwarm.terminal import output, progress_bars, status


def add(
    files: Annotated[list[Path], typer.Argument(exists=True, dir_okay=False)],
    title: Annotated[str | None, typer.Option(help="By default, the file's own title or its name.")] = None,
    password: Annotated[str | None, typer.Option(help="For an encrypted PDF.")] = None,
    url: Url = None,
    token: BearerToken = None,
    encoding: Annotated[str | None, typer.Option(help="Of a text file. By default it is detected.")] = None,
    share: Share = False,
) -> None:
    """Add books in any format that can be read, wait until they are ready, and print their ids."""
    if title and len(files) > 1:
        raise typer.BadParameter("a title names one book, so give one file with it", param_hint="--title")
    failed = False
    with connect(Settings(), url, token) as client:
        for path in files:
            try:
                book = ingest(
                    client, path, title=title, password=password, encoding=encoding, restricted=str(not share)
                )
            except BookwarmError as error:
                status.print(f"{path}: {error}", style="red")
                failed = True
            else:
                output.print(
                    f"{book['id']}  {book['title']}  ({book['pages']:,} pages, {book['tokens']:,} tokens)"
                )
    if failed:
        raise typer.Exit(1)


def ingest(
    client: Client, path: Path, *, until_answerable: bool = False, **form: str | None
) -> dict[str, Any]:
    """Upload a file and follow it until it is ready. Raises if it fails."""
    with progress_bars() as bars:
        bar = bars.add_task(f"{path.name}: uploading")
        with bars.open(path, "rb", task_id=bar) as file:
            fields = {name: value for name, value in form.items() if value}
            book: dict[str, Any] = client.request(
                "POST", "/books", files={"file": (path.name, file)}, data=fields
            )
        bars.reset(bar, total=1)
        while True:
            doing = next(
                (stage["name"] for stage in book["stages"] if stage["state"] == "running"), book["status"]
            )
            bars.update(bar, description=f"{path.name}: {doing}", completed=book["progress"])
            if book["status"] in ("ready", "failed") or (until_answerable and book["answerable"]):
                break
            time.sleep(POLL_S)
            book = client.request("GET", f"/books/{book['id']}")
    if book["error"]:
        raise BookwarmError(book["error"])
    for warning in book["warnings"]:
        status.print(f"Warning: {warning}", style="yellow")
    return book
