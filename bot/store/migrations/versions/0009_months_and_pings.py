"""Keep each month's gains, a game's standing ping, and more about its series."""

from datetime import UTC, datetime, timedelta

import sqlalchemy as sa
from alembic import op

revision = "0009"
down_revision = "0008"

# Games outlast a reset of the standings, so only as many count as the record has rated.
_FILL = """
INSERT INTO ttt_months
SELECT user_id, guild_id, mode, :month, sum(gain),
    count(CASE WHEN winner = player THEN 1 END),
    count(CASE WHEN winner = 3 - player THEN 1 END),
    count(CASE WHEN winner = 0 THEN 1 END)
FROM (
    SELECT *, row_number() OVER (PARTITION BY user_id, guild_id, mode ORDER BY ended_at DESC) AS age
    FROM (
        SELECT x_id AS user_id, 1 AS player, x_change AS gain, guild_id, mode, winner, ended_at
        FROM games WHERE x_change IS NOT NULL AND ended_at >= :start
        UNION ALL
        SELECT o_id, 2, o_change, guild_id, mode, winner, ended_at
        FROM games WHERE o_change IS NOT NULL AND ended_at >= :start
    ) AS seats
) AS played JOIN records USING (user_id, guild_id, mode)
WHERE level = '' AND age <= rated AND ended_at < :end
GROUP BY user_id, guild_id, mode
"""


def upgrade() -> None:
    """Add the columns and the table, and fill in the last two months that were played."""
    for name, kind in (
        ("offer_mode", sa.Text),
        ("previous_id", sa.BigInteger),
        ("ping_id", sa.BigInteger),
    ):
        op.add_column("games", sa.Column(name, kind))
    for name in "reminded", "called_off":
        op.add_column(
            "games", sa.Column(name, sa.Boolean, nullable=False, server_default=sa.false())
        )
    op.add_column("games", sa.Column("tie_run", sa.Integer, nullable=False, server_default="0"))
    # the loop then works out when to remind their players
    op.execute("UPDATE games SET due_at = 1 WHERE pace = 'daily' AND ended_at IS NULL")
    op.create_table(
        "ttt_months",
        sa.Column("user_id", sa.BigInteger, primary_key=True, autoincrement=False),
        sa.Column("guild_id", sa.BigInteger, primary_key=True, autoincrement=False),
        sa.Column("mode", sa.Text, primary_key=True),
        sa.Column("month", sa.Integer, primary_key=True, autoincrement=False),
        *(
            sa.Column(name, sa.Integer, nullable=False)
            for name in ("gain", "wins", "losses", "ties")
        ),
        sqlite_with_rowid=False,
    )
    op.create_index(
        "ttt_months_by_gain", "ttt_months", ["guild_id", "mode", "month", "gain", "user_id"]
    )
    last = op.get_bind().scalar(sa.text("SELECT max(ended_at) FROM games")) or 0
    day, end = datetime.fromtimestamp(last // 1000, UTC), last + 1
    for _ in range(2):
        first = datetime(day.year, day.month, 1, tzinfo=UTC)
        start, month = 1000 * int(first.timestamp()), 12 * day.year + day.month - 1
        op.get_bind().execute(sa.text(_FILL), {"month": month, "start": start, "end": end})
        day, end = first - timedelta(days=1), start
