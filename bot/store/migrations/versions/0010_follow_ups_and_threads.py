"""Keep how a token reaches its board, and whether the board is in a thread."""

import sqlalchemy as sa
from alembic import op

revision = "0010"
down_revision = "0009"


def upgrade() -> None:
    """Add the columns. The next press on a board tells whether it is in a thread."""
    for name in "token_follow_up", "in_thread":
        column = sa.Column(name, sa.Boolean, nullable=False, server_default=sa.false())
        op.add_column("games", column)
    # A host's command may have answered with something else first. Its token did send the board.
    op.execute(
        "UPDATE games SET token_follow_up = true "
        "WHERE token IS NOT NULL AND hosted AND last_press IS NULL AND message_id IS NOT NULL"
    )
