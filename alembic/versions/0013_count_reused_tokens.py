"""Keep how many of a request's cached tokens were spliced, and tally the tokens of prompts."""

import sqlalchemy as sa
from alembic import op

revision = "0013"
down_revision = "0012"

_END_OF_TALLY = {
    "sqlite": "datetime(tallies.start, tallies.hours || ' hours')",
    "postgresql": "tallies.start + tallies.hours * interval '1 hour'",
}


def upgrade() -> None:
    op.add_column("requests", sa.Column("spliced_tokens", sa.Integer()))
    for name in ("prompt_tokens", "cached_tokens", "spliced_tokens"):
        op.add_column("tallies", sa.Column(name, sa.BigInteger(), nullable=False, server_default="0"))
    # A row that expires is taken back out of its tallies, so the rows that are here must be in them.
    op.execute(
        f"""
        UPDATE tallies SET (prompt_tokens, cached_tokens) = (
            SELECT coalesce(sum(r.prompt_tokens), 0), coalesce(sum(r.cached_tokens), 0) FROM requests r
            WHERE r.created_at >= tallies.start AND r.created_at < {_END_OF_TALLY[op.get_bind().dialect.name]}
            AND coalesce(r.path, '') = tallies.path AND r.outcome = tallies.outcome
            AND (coalesce(r.path, '') <> coalesce(r.preferred_path, '')) = tallies.fallback
            AND r.cached_tokens IS NOT NULL
        )
        """
    )
