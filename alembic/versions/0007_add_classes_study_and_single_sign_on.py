"""Add classes and readings, books' owners, notes and exams, and accounts that sign in elsewhere."""

import unicodedata
from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"

_TIME = sa.DateTime(timezone=True)
_PLAIN_SIGNS = str.maketrans(dict.fromkeys("‘’‛ʼ´`′", "'") | dict.fromkeys("‐‑‒–—", "-"))


def upgrade() -> None:
    _extend_users()
    _extend_exercises()
    op.add_column("books", sa.Column("owner_id", sa.String()))
    _index("books", "owner_id")
    _add_classes()
    _add_study()
    _add_single_sign_on()


def _extend_users() -> None:
    op.add_column("users", sa.Column("name_key", sa.String()))
    op.add_column("users", sa.Column("email", sa.String()))
    op.add_column("users", _flag("signs_in_elsewhere"))
    _index("users", "name_key", "email")
    users = sa.table("users", sa.column("id"), sa.column("name"), sa.column("name_key"))
    for id_, name in op.get_bind().execute(sa.select(users.c.id, users.c.name)).all():
        key = unicodedata.normalize("NFKC", name.translate(_PLAIN_SIGNS)).casefold()
        op.execute(users.update().where(users.c.id == id_).values(name_key=key))


def _extend_exercises() -> None:
    op.add_column("exercises", sa.Column("options", sa.JSON(), nullable=False, server_default="[]"))
    for name in ("verdict", "earlier_memory", "set_id"):
        op.add_column("exercises", sa.Column(name, sa.String()))
    for name in ("self_marked", "discarded"):
        op.add_column("exercises", _flag(name))
    _index("exercises", "set_id")
    # Where there were misses, nothing says whether the latest reply was one.
    op.execute(
        "UPDATE exercises SET verdict = 'right', earlier_memory = memory WHERE attempts > 0 AND misses = 0"
    )


def _add_classes() -> None:
    _table(
        "classes",
        ["id"],
        *_required(id=sa.String(), name=sa.String(), created_at=_TIME),
        *(sa.Column(name, sa.String()) for name in ("join_code", "course")),
        *(sa.UniqueConstraint(name, name=op.f(f"uq_classes_{name}")) for name in ("join_code", "course")),
    )
    _table(
        "members",
        ["class_id", "user_id"],
        *_required(teaches=sa.Boolean(), made_here=sa.Boolean(), joined_at=_TIME),
        class_id="classes",
        user_id="users",
    )
    _table(
        "class_books",
        ["class_id", "book_id"],
        *_required(shared=sa.Boolean(), hints_only=sa.Boolean(), updated_at=_TIME),
        *(sa.Column(name, sa.String()) for name in ("level", "language")),
        class_id="classes",
        book_id="books",
    )
    _table(
        "readings",
        ["id"],
        *_required(id=sa.String(), title=sa.String(), note=sa.String(), created_at=_TIME),
        *_required(first_page=sa.Integer(), last_page=sa.Integer(), published=sa.Boolean()),
        sa.Column("section", sa.Integer()),
        sa.Column("due_at", _TIME),
        class_id="classes",
        book_id="books",
    )
    _table(
        "set_exercises",
        ["id"],
        *_required(id=sa.String(), kind=sa.String(), prompt=sa.String(), expected=sa.String()),
        *_required(options=sa.JSON(), citation=sa.JSON(), discarded=sa.Boolean(), created_at=_TIME),
        reading_id="readings",
    )
    _table(
        "readings_done",
        ["reading_id", "user_id"],
        *_required(done_at=_TIME),
        reading_id="readings",
        user_id="users",
    )


def _add_study() -> None:
    _table(
        "notes",
        ["id"],
        *_required(id=sa.String(), citations=sa.JSON(), text=sa.String(), created_at=_TIME),
        user_id="users",
        book_id="books",
    )
    _table(
        "exams",
        ["id"],
        *_required(id=sa.String(), cards=sa.JSON(), questions=sa.JSON(), created_at=_TIME),
        sa.Column("finished_at", _TIME),
        user_id="users",
        book_id="books",
    )


def _add_single_sign_on() -> None:
    _table(
        "identities",
        ["issuer", "subject"],
        *_required(issuer=sa.String(), subject=sa.String()),
        user_id="users",
    )
    _table("handshakes", ["digest"], *_required(digest=sa.String(), facts=sa.JSON(), expires_at=_TIME))
    _index("handshakes", "expires_at")
    _table("signing_keys", ["id"], *_required(id=sa.String(), jwk=sa.JSON()))


def _table(name: str, key: list[str], *parts: sa.schema.SchemaItem, **owners: str) -> None:
    """`owners` are columns, each with the table with whose rows this one's go."""
    op.create_table(
        name,
        *_required(**dict.fromkeys(owners, sa.String())),
        *parts,
        *(
            sa.ForeignKeyConstraint(
                [column], [f"{owner}.id"], name=op.f(f"fk_{name}_{column}"), ondelete="CASCADE"
            )
            for column, owner in owners.items()
        ),
        sa.PrimaryKeyConstraint(*key, name=op.f(f"pk_{name}")),
    )
    _index(name, *(column for column in owners if column != key[0]))


def _required(**columns: Any) -> list[sa.Column[Any]]:
    return [sa.Column(name, kind, nullable=False) for name, kind in columns.items()]


def _flag(name: str) -> sa.Column[bool]:
    return sa.Column(name, sa.Boolean(), nullable=False, server_default=sa.false())


def _index(table: str, *columns: str) -> None:
    for column in columns:
        op.create_index(op.f(f"ix_{table}_{column}"), table, [column])
