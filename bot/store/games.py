"""Reading and writing games."""

import logging
from collections.abc import Collection
from operator import itemgetter
from typing import NamedTuple

from sqlalchemy import (
    BigInteger,
    ClauseElement,
    ColumnElement,
    bindparam,
    case,
    literal,
    select,
    union_all,
    update,
)

from ..core.clock import GRACE, RETRY
from ..core.game import FORGOTTEN, RESULTS, Ending, Game
from ..core.levels import LEVELS
from ..core.modes import MODES
from ..core.post import Post
from .tables import games
from .transaction import Row, Transaction

log = logging.getLogger(__name__)


class Shards(NamedTuple):
    """Some shards, and how many there are over all processes."""

    ids: Collection[int]
    total: int


class Due(NamedTuple):
    """A game that has come due, and how its board can be reached."""

    id: int
    guild_id: int
    channel_id: int
    token_expires: int | None


_GAME_FIELDS = Game._fields[1:]
_game_columns = itemgetter(*_GAME_FIELDS)
_post_columns = itemgetter(*Post._fields)

_c = games.c
_open = select(games).where(_c.ended_at.is_(None))
_behind = _c.shown_version != _c.version


def get(tx: Transaction, game_id: int) -> Game | None:
    """Return the game with this id, if there is one, and lock it until the transaction ends."""
    rows = tx.fetch(_locked_by_id, games, id=game_id)
    return _game(tx, rows[0]) if rows else None


def newest_on_message(tx: Transaction, game_id: int) -> Game | None:
    """Return this game or, if it has had rematches, the last of them."""
    game = get(tx, game_id)
    while game and game.rematch_id:
        game = get(tx, game.rematch_id)
    return game


def save(tx: Transaction, game: Game) -> None:
    """Store a new game, or the changes to one that this transaction has read."""
    row = _row(game)
    if (before := tx.games_read.get(game.id)) is None:
        tx.put(games, row)
    elif changes := {name: value for name, value in row.items() if value != before[name]}:
        tx.update(games, changes, id=game.id)
    tx.games_read[game.id] = row


def delete(tx: Transaction, game_id: int) -> None:
    """Delete a game."""
    tx.delete(games, id=game_id)


def set_aside(tx: Transaction, game_id: int) -> None:
    """Take a row out of the loop's sight, and leave the game in it as it is."""
    tx.update(games, {"due_at": None, "token": None}, id=game_id)


def confirm(tx: Transaction, records: list[Game]) -> None:
    """Store what has become of these games' messages, except where a game has changed since."""
    same = update(games).where(_c.id == bindparam("game"), _c.version == bindparam("seen"))
    rows = [{"game": each.id, "seen": each.version, **each.post._asdict()} for each in records]
    tx.execute_many(same, sorted(rows, key=itemgetter("game")))


def open_of(tx: Transaction, member: int) -> list[Game]:
    """Return the unfinished games in which `member` has a seat."""
    return _readable(tx, tx.fetch(_open_with_seat, games, x_id=member, o_id=member))


def locked_open_of(tx: Transaction, member: int) -> list[Game]:
    """Return the same games as `open_of`, locked so that they can be changed."""
    again = (get(tx, game.id) for game in open_of(tx, member))
    return [game for game in again if game and not game.ending]


def active_in(tx: Transaction, channel_id: int, since: int) -> list[Game]:
    """Return the unfinished games in a channel that have moved `since` then."""
    return _readable(tx, tx.rows(_open.where(_c.channel_id == channel_id, _c.moved_at > since)))


def recent_of(tx: Transaction, member: int, limit: int) -> list[Game]:
    """Return the games that `member` finished last, newest first."""
    played = select(games).where(
        _c.ended_at.is_not(None), _c.ending.in_([each.value for each in RESULTS])
    )
    newest = played.order_by(_c.ended_at.desc()).limit(limit)
    rows = [row for seat in (_c.x_id, _c.o_id) for row in tx.rows(newest.where(seat == member))]
    rows.sort(key=itemgetter("ended_at"), reverse=True)
    return _readable(tx, rows[:limit])


def next_due(tx: Transaction, shards: Shards) -> int | None:
    """Return when one of these shards' games is next due."""
    query = select(_c.due_at).where(_c.due_at.is_not(None), _of(shards))
    return tx.execute(query.order_by(_c.due_at).limit(1)).scalar()


def due(tx: Transaction, shards: Shards, up: Shards, now: int, limit: int) -> list[Due]:
    """Return the games that have come due: the latest first, ahead of any backlog.

    On a shard that is not `up`, only a board that is behind comes due.
    """
    query = select(_c.id, _c.guild_id, _c.channel_id, _c.token_expires).limit(limit)
    wanted = _c.due_at <= now, _of(up) | _of(shards) & _behind
    return [Due._make(row) for row in tx.execute(query.where(*wanted).order_by(_c.due_at.desc()))]


def fit_to_clock(tx: Transaction, shards: Shards, now: int, jumped: int) -> None:
    """Mend the times that were stored by a clock which has since `jumped`, or by another."""
    ours = update(games).where(_c.due_at.is_not(None), _of(shards))
    retry = _c.due_at + max(jumped, 0)
    soon = case((retry < now, now), (retry < now + RETRY, retry), else_=now + RETRY)
    tx.execute(ours.where(_behind, ~_c.out_of_reach).values(due_at=soon))
    under_way = _c.ended_at.is_(None) & _c.moves.contains(" ")
    turn = case((under_way, _c.move_clock), else_=_c.invite_clock)
    too_late = ~_behind, _c.level == "", _c.deadline > turn + literal(now + GRACE, BigInteger)
    tx.execute(ours.where(*too_late).values(version=_c.version + 1, due_at=now))


def anonymise(tx: Transaction, member: int) -> None:
    """Take `member` out of every game, leaving an anonymous seat."""
    for side in "xo":
        blank = {f"{side}_id": FORGOTTEN, f"{side}_rating": None, f"{side}_change": None}
        tx.execute(update(games).where(_c[f"{side}_id"] == member).values(blank))


def _of(shards: Shards) -> ColumnElement[bool]:
    return (_c.guild_id // 2**22 % shards.total).in_(shards.ids)


def _locked_by_id(*_: object) -> ClauseElement:
    return select(games).where(_c.id == bindparam("id")).with_for_update()


def _open_with_seat(*_: object) -> ClauseElement:
    return union_all(*(_open.where(seat == bindparam(seat.name)) for seat in (_c.x_id, _c.o_id)))


def _readable(tx: Transaction, rows: list[Row]) -> list[Game]:
    """Return the games in `rows`. One that is damaged must not keep its players from the rest."""
    found = []
    for row in rows:
        try:
            found.append(_game(tx, row))
        except ValueError:
            log.exception("Game %s can't be read, and was passed over.", row["id"])
    return found


def _game(tx: Transaction, row: Row) -> Game:
    if row["mode"] not in MODES or (row["level"] and row["level"] not in LEVELS):
        raise ValueError(f"game {row['id']} has an unknown mode or level")
    moves, ending = tuple(map(int, row["moves"].split())), row["ending"] and Ending(row["ending"])
    tx.games_read[row["id"]] = row
    return Game(Post(*_post_columns(row)), *_game_columns(row | {"moves": moves, "ending": ending}))


def _row(game: Game) -> Row:
    row = dict(zip(_GAME_FIELDS + Post._fields, game[1:] + game.post, strict=True))
    row["moves"] = " ".join(map(str, game.moves))
    row["ending"] = game.ending and game.ending.value
    return row
