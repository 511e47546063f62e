"""Keep which games were changed by a press whose answer is not yet confirmed."""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    """Add the column. Games that are already stored count as confirmed."""
    op.add_column("games", sa.Column("assumed_shown", sa.Boolean))
