"""Keep the terms on which a host began a game."""

import sqlalchemy as sa
from alembic import op

revision = "0008"
down_revision = "0007"


def upgrade() -> None:
    """Add the columns. Games that are already stored are members' own."""
    op.add_column("games", sa.Column("note", sa.Text))
    for name, default in ("rematch", sa.true()), ("hosted", sa.false()), ("arranged", sa.false()):
        op.add_column("games", sa.Column(name, sa.Boolean, nullable=False, server_default=default))
