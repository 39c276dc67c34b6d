"""`users`: accounts, straight in the database, so that a lost admin password or token can be replaced."""

from typing import Annotated

import typer
from pydantic_core import to_json

from app.access.books import Audience
from app.accounts.tables import Role
from app.assembly.core import Core, open_core
from app.errors import InvalidInputError, NotFoundError
from app.library.tables import Book
from app.settings import Settings
from app.sso.identities import Identities
from bookwarm.discovery import running_server
from bookwarm.terminal import output, status

users = typer.Typer(help="Manage learners, teachers and admins.", no_args_is_help=True)

_AsAdmin = Annotated[bool, typer.Option("--admin", help="Make an admin, not a learner.")]


@users.command()
def add(name: str, admin: _AsAdmin = False) -> None:
    """Add a user and print their token."""
    with open_core(Settings()) as core:
        user, token = core.accounts.create(name, Role.ADMIN if admin else Role.LEARNER)
    status.print(f"The token of {user.name}, shown only this once:")
    output.print(token)


@users.command()
def invite(
    name: str,
    admin: _AsAdmin = False,
    url: Annotated[str | None, typer.Option(help="The server's address, as the user reaches it.")] = None,
) -> None:
    """Print a link at which a user, added if new, chooses a password."""
    with open_core(Settings()) as core:
        try:
            user = core.accounts.find(name)
        except NotFoundError:
            user = core.accounts.add(name, Role.ADMIN if admin else Role.LEARNER)
        invitation = core.sign_in.invite(user)
    status.print(f"For {user.name} ({user.role}). It works once, until {invitation.expires_at:%Y-%m-%d}:")
    output.print(
        (url or running_server(core.settings.data_dir) or "http://127.0.0.1:8000").rstrip("/")
        + invitation.link
    )


@users.command()
def password(name: str) -> None:
    """Set a user's password, the admin's too, and end their sessions."""
    with open_core(Settings()) as core:
        user = core.accounts.find(name)
        core.sign_in.set_password(
            user, typer.prompt("New password", hide_input=True, confirmation_prompt=True)
        )


@users.command()
def role(name: str, role: Role) -> None:
    """Make a user a learner, a teacher or an admin."""
    with open_core(Settings()) as core:
        core.accounts.set_role(name, role)


@users.command()
def rename(name: str, new_name: str) -> None:
    """Change a user's name, with which they also sign in."""
    with open_core(Settings()) as core:
        core.accounts.rename(name, new_name)


@users.command()
def unlink(name: str) -> None:
    """Part a user from the school's provider and learning platform, and revoke their sessions and tokens."""
    with open_core(Settings()) as core:
        Identities(core.database).unlink(core.accounts.find(name))


@users.command("list")
def list_users() -> None:
    """Print each user's id, role and name."""
    with open_core(Settings()) as core:
        for user in core.accounts.users():
            output.print(f"{user.id}  {user.role:<7}  {user.name}")


@users.command()
def token(name: str) -> None:
    """Revoke a user's API tokens and print a new one."""
    with open_core(Settings()) as core:
        user, new_token = core.accounts.replace_token(name)
    status.print(f"The new token of {user.name}, shown only this once:")
    output.print(new_token)


@users.command()
def revoke(name: str) -> None:
    """Sign a user out everywhere, and revoke their tokens and invitations."""
    with open_core(Settings()) as core:
        core.accounts.revoke_all(name)


@users.command()
def restrict(
    book: Annotated[str, typer.Argument(help="Its id, title or file name.")],
    names: Annotated[list[str] | None, typer.Argument(help="With none, only admins see it.")] = None,
    everyone: Annotated[bool, typer.Option("--everyone", help="Lift the restriction.")] = False,
) -> None:
    """Let only these learners see a book."""
    if everyone and names:
        raise InvalidInputError("Give names or --everyone, not both.")
    with open_core(Settings()) as core:
        user_ids = [core.accounts.find(name).id for name in names or []]
        core.access.set_audience(_book(core, book), Audience(restricted=not everyone, user_ids=user_ids))


@users.command()
def export(name: str) -> None:
    """Print all that is kept about a user, as JSON."""
    with open_core(Settings()) as core:
        typer.echo(to_json(core.personal.export(core.accounts.find(name)), indent=2))


@users.command()
def erase(name: str) -> None:
    """Erase a user's conversations, exercises, exams, notes, plans and places. The account stays."""
    with open_core(Settings()) as core:
        core.personal.erase(core.accounts.find(name))


@users.command()
def remove(name: str) -> None:
    """Remove a user with all that is theirs."""
    with open_core(Settings()) as core:
        core.removal.remove(core.accounts.find(name))


def _book(core: Core, name: str) -> Book:
    found = [book for book in core.library.books() if name in (book.id, book.title, book.filename)]
    if len(found) != 1:
        raise NotFoundError(
            f"{len(found)} books have the id, title or file name '{name}'. Give one book's id."
        )
    return found[0]
