"""Give each result a cursor, and keep whether it was rated apart from its players' ratings."""

import sqlalchemy as sa
from alembic import op

revision = "0012"
down_revision = "0011"

Id = sa.BigInteger().with_variant(sa.Integer, "sqlite")

_HAS_RESULT = "ending IN ('line', 'tie', 'time', 'resigned')"

# A cursor is the time of the ending, or one more than the cursor before it if that is greater.
# Before format 0009 a rematch did not record the game before it, but that game did record it.
_WORK_OUT = f"""
INSERT INTO ttt_scratch
SELECT id, place + max(ended_at - place) OVER (ORDER BY place), earlier_id
FROM (
    SELECT id, ended_at, row_number() OVER (ORDER BY ended_at, id) AS place
    FROM ttt_games WHERE {_HAS_RESULT}
) AS ordered LEFT JOIN (
    SELECT rematch_id, max(id) AS earlier_id
    FROM ttt_games WHERE rematch_id > id GROUP BY rematch_id
) AS rematched ON rematch_id = id
"""
_FILL = f"""
UPDATE ttt_games SET
    result_cursor = (SELECT result_cursor FROM ttt_scratch WHERE game_id = id),
    previous_id = coalesce(previous_id, (SELECT earlier_id FROM ttt_scratch WHERE game_id = id)),
    rated = coalesce(x_change, o_change) IS NOT NULL AND coalesce(remark, '') != 'pair_limit'
WHERE {_HAS_RESULT}
"""


def upgrade() -> None:
    """Add the columns, and fill them in for the results that are stored."""
    op.add_column("ttt_games", sa.Column("result_cursor", sa.BigInteger))
    op.add_column(
        "ttt_games", sa.Column("rated", sa.Boolean, nullable=False, server_default=sa.false())
    )
    op.create_table(
        "ttt_scratch",
        sa.Column("game_id", Id, primary_key=True, autoincrement=False),
        sa.Column("result_cursor", sa.BigInteger),
        sa.Column("earlier_id", sa.BigInteger),
    )
    op.execute(_WORK_OUT)
    op.execute(_FILL)

    op.create_table(
        "ttt_last_cursor",
        sa.Column("id", Id, primary_key=True, autoincrement=False),
        sa.Column("result_cursor", sa.BigInteger, nullable=False),
    )
    op.execute(
        "INSERT INTO ttt_last_cursor "
        "SELECT 1, result_cursor FROM ttt_scratch ORDER BY result_cursor DESC LIMIT 1"
    )
    op.drop_table("ttt_scratch")

    where = sa.text("result_cursor IS NOT NULL")
    for name, columns in (
        ("ttt_results", ["result_cursor"]),
        ("ttt_results_by_guild", ["guild_id", "result_cursor"]),
    ):
        op.create_index(name, "ttt_games", columns, sqlite_where=where, postgresql_where=where)
