"""Options that several commands share."""

from typing import Annotated

import typer

Url = Annotated[
    str | None,
    typer.Option(
        envvar="BOOKWARM_URL", help="A server to use instead of the one on this machine's data folder."
    ),
]
BearerToken = Annotated[
    str | None,
    typer.Option(
        envvar="BOOKWARM_TOKEN", help="Who to act as. On the server's own machine, the admin by default."
    ),
]
Share = Annotated[
    bool,
    typer.Option("--share", help="Open the books to everyone with an account. By default they are private."),
]
