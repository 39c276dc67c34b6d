"""`users`: accounts, straight in the database, so that a lost admin token can be replaced."""

from typing import Annotated

import typer

from app.accounts.tables import Role
from app.core import open_core
from app.settings import Settings
from bookwarm.terminal import output, status

users = typer.Typer(help="Manage learners and admins.", no_args_is_help=True)


@users.command()
def add(
    name: str, admin: Annotated[bool, typer.Option("--admin", help="Make an admin, not a learner.")] = False
) -> None:
    """Add a user and print their token."""
    with open_core(Settings()) as core:
        user, token = core.accounts.create(name, Role.ADMIN if admin else Role.LEARNER)
    status.print(f"The token of {user.name}, shown only this once:")
    output.print(token)


@users.command("list")
def list_users() -> None:
    """Print each user's id, role and name."""
    with open_core(Settings()) as core:
        for user in core.accounts.users():
            output.print(f"{user.id}  {user.role:<7}  {user.name}")


@users.command()
def token(name: str) -> None:
    """Revoke a user's token and print a new one."""
    with open_core(Settings()) as core:
        user, new_token = core.accounts.replace_token(name)
    status.print(f"The new token of {user.name}, shown only this once:")
    output.print(new_token)


@users.command()
def remove(name: str) -> None:
    """Remove a user with their tokens and conversations."""
    with open_core(Settings()) as core:
        core.accounts.remove(name)
