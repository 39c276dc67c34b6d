"""The `bookwarm` command."""

import io
import signal
import sys

import typer
from pydantic import ValidationError

from app.errors import BookwarmError
from app.settings import Settings, setting_faults
from bookwarm.commands.add import add
from bookwarm.commands.ask import ask
from bookwarm.commands.calibrate import calibrate
from bookwarm.commands.evaluate import evaluate
from bookwarm.commands.kernels import build_kernels
from bookwarm.commands.mcp import mcp
from bookwarm.commands.operations import backup, doctor, move, restore
from bookwarm.commands.serve import serve, worker
from bookwarm.commands.train import train
from bookwarm.commands.users import users
from bookwarm.terminal import status
from models.errors import ModelError
from models.heap import share_one_heap

cli = typer.Typer(
    help="A self-hosted tutor for books.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
for command in (serve, worker, add, ask, mcp, calibrate, train, doctor, backup, restore, move, build_kernels):
    cli.command()(command)
cli.command("eval")(evaluate)
cli.add_typer(users, name="users")


def main() -> None:
    share_one_heap()
    # Into a file or a pipe, Windows would write a code page that lacks most of a book's characters.
    if sys.platform == "win32" and isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    # A service manager's stop then unwinds as Ctrl-C does.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        cli(prog_name="bookwarm")
    except (BookwarmError, ModelError) as error:
        cause = error.for_operator if isinstance(error, BookwarmError) else error
        status.print(f"Error: {cause}", style="red")
        sys.exit(1)
    except ValidationError as error:
        if error.title != Settings.__name__:
            raise
        for fault in setting_faults(error):
            status.print(f"Error: {fault}", style="red")
        sys.exit(1)
