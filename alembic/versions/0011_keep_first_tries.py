"""Keep whether an exercise was right at the first try, and stop taking an unmarked reply for a lapse."""

import sqlalchemy as sa
from alembic import op

revision = "0011"
down_revision = "0010"


def upgrade() -> None:
    op.add_column("exercises", sa.Column("right_first", sa.Boolean()))
    # The first try is known if it was the only one, or if every try before the latest was a miss. Having no
    # misses proves nothing, since "I was right" took one away and an unmarked reply never was one.
    op.execute(
        """
        UPDATE exercises
        SET right_first = (attempts = 1 AND verdict = 'right' AND misses = 0 AND NOT self_marked)
        WHERE attempts > 0
        AND (misses = attempts OR (misses = attempts - 1 AND verdict IN ('right', 'unmarked')))
        """
    )
    op.execute("UPDATE exercises SET memory = earlier_memory WHERE verdict = 'unmarked'")
