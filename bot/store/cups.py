"""Reads and writes the cups that are being run, and each member's total of cups won."""

import json

from sqlalchemy import RowMapping, bindparam, select

from ..game.bracket import Bracket, Match, WonBy
from ..game.cup import Cup, CupEnding
from ..game.post import Post
from . import posts, rows, settings, tables
from .rows import Transaction
from .tables import cup_wins, cups, servers

_select_posts = select(tables.posts).join(cups, cups.c.id == tables.posts.c.id)
_select_by_id = (
    _select_posts.add_columns(cups, *settings.JOINED_COLUMNS)
    .outerjoin(servers, servers.c.guild_id == cups.c.guild_id)
    .where(cups.c.id == bindparam("id"))
)
# After a wait for a lock, PostgreSQL reads again only the rows that the statement locks.
_lock_by_id = _select_by_id.with_for_update(of=[tables.posts, cups])


def get(tx: Transaction, cup_id: int) -> Cup | None:
    """Return the cup with this id, if there is one."""
    row = tx.execute(_select_by_id, {"id": cup_id}).mappings().first()
    return _to_cup(row) if row else None


def lock(tx: Transaction, cup_id: int) -> Cup | None:
    """Return the cup with this id, locked for update together with its post."""
    row = tx.execute(_lock_by_id, {"id": cup_id}).mappings().first()
    return _to_cup(row) if row else None


def save(tx: Transaction, cup: Cup) -> None:
    """Store a new cup, or one that this transaction has locked. Its post is stored separately."""
    row = {
        "id": cup.id,
        "guild_id": cup.post.guild_id,
        "name": cup.name,
        "mode": cup.mode,
        "pace": cup.pace,
        "organiser_id": cup.organiser,
        "starts_at": cup.starts_at,
        "role_id": cup.role_id,
        "players": " ".join(str(member) for member in cup.players),
        "bracket": _bracket_to_json(cup.bracket) if cup.bracket else None,
        "ending": cup.ending,
    }
    rows.put(tx, cups, row)


def delete(tx: Transaction, cup_id: int) -> None:
    """Delete a cup and its post."""
    posts.delete(tx, cup_id)
    rows.delete(tx, cups, id=cup_id)


def post_in_channel(tx: Transaction, channel_id: int) -> Post | None:
    """Return the post of a channel's cup that has not ended, if it has one."""
    query = _select_posts.where(tables.posts.c.channel_id == channel_id, cups.c.ending.is_(None))
    row = tx.execute(query).mappings().first()
    return Post(**row) if row else None


def lock_ids_naming(tx: Transaction, member: int, guild_id: int | None = None) -> list[int]:
    """Lock the cups that have a member as a player or organiser, in one server or in all."""
    is_player = (" " + cups.c.players + " ").contains(f" {member} ")
    query = _select_posts.where(is_player | (cups.c.organiser_id == member))
    if guild_id is not None:
        query = query.where(cups.c.guild_id == guild_id)
    locked = query.order_by(tables.posts.c.id).with_for_update(of=tables.posts)
    return [row.id for row in tx.execute(locked)]


def count_win(tx: Transaction, guild_id: int, member: int) -> None:
    """Add one to the cups that a member has won in a server."""
    rows.add(tx, cup_wins, {"user_id": member, "guild_id": guild_id, "wins": 1})


def wins_of(tx: Transaction, guild_id: int, member: int) -> int:
    """Return how many cups a member has won in a server."""
    row = rows.get(tx, cup_wins, user_id=member, guild_id=guild_id)
    return row["wins"] if row else 0


def _to_cup(row: RowMapping) -> Cup:
    return Cup(
        post=Post(**{column.name: row[column] for column in tables.posts.c}),
        name=row["name"],
        mode=row["mode"],
        pace=row["pace"],
        organiser=row["organiser_id"],
        starts_at=row["starts_at"],
        role_id=row["role_id"],
        players=tuple(int(member) for member in row["players"].split()),
        bracket=_bracket_from_json(row["bracket"]) if row["bracket"] else None,
        ending=CupEnding(row["ending"]) if row["ending"] else None,
        settings=settings.from_joined(row),
    )


def _bracket_to_json(bracket: Bracket) -> str:
    fields = {
        "player_count": bracket.player_count,
        "matches": [match._asdict() for match in bracket.matches],
        "withdrawn": sorted(bracket.withdrawn),
    }
    return json.dumps(fields)


def _bracket_from_json(text: str) -> Bracket:
    fields = json.loads(text)
    matches = []
    for match in fields["matches"]:
        won_by = match.pop("won_by")
        matches.append(Match(**match, won_by=WonBy(won_by) if won_by else None))
    return Bracket(
        player_count=fields["player_count"],
        matches=tuple(matches),
        withdrawn=frozenset(fields["withdrawn"]),
    )
