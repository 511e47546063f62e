"""Reading and writing games."""

import logging
from collections.abc import Mapping, Set
from operator import itemgetter
from typing import Any, NamedTuple

from sqlalchemy import ClauseElement, ColumnElement, bindparam, select, tuple_, union_all, update

from ..core.game import FORGOTTEN, RESULTS, Ending, Game
from ..core.levels import LEVELS
from ..core.modes import MODES
from ..core.post import Post
from .shards import Shard, owns
from .tables import games
from .transaction import Row, Transaction

log = logging.getLogger(__name__)


class Delivery(NamedTuple):
    """The columns of a game's row that belong to service/delivery.py."""

    token: str | None = None  # The response to this interaction is the game's message.
    token_expires: int | None = None
    earlier_token: str | None = None
    earlier_expires: int | None = None
    repaint_at: int | None = None  # This is set while the message may be behind.
    repaint_tries: int = 0
    paused_at: int | None = None  # The message may not have shown the turn since then.
    doubt_until: int | None = None  # While this is set, an earlier edit may still land.
    assumed_shown: bool | None = False  # The answer to the last press is not yet confirmed.

    @property
    def tokens(self) -> list[tuple[str | None, int | None]]:
        """The last token and the one before, each with the time at which it expires."""
        return [(self.token, self.token_expires), (self.earlier_token, self.earlier_expires)]


_GAME_FIELDS = Game._fields[1:]
_game_columns = itemgetter(*_GAME_FIELDS)
_post_columns = itemgetter(*Post._fields)
_delivery_columns = itemgetter(*Delivery._fields)

_c = games.c
_open = select(games).where(_c.ended_at.is_(None))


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


def delivery(tx: Transaction, game: Game) -> Delivery:
    """Return the delivery of a game that this transaction has read, or a blank for a new one."""
    row = tx.games_read.get(game.id)
    return Delivery(*_delivery_columns(row)) if row else Delivery()


def save(tx: Transaction, game: Game, delivery: Delivery) -> None:
    """Store a new game, or the changes to one that this transaction has read."""
    row = _row(game, delivery)
    if (before := tx.games_read.get(game.id)) is None:
        tx.put(games, row)
    elif changes := {name: value for name, value in row.items() if value != before[name]}:
        tx.update(games, changes, id=game.id)
    tx.games_read[game.id] = row


def delete(tx: Transaction, game_id: int) -> None:
    """Delete a game."""
    tx.delete(games, id=game_id)


def set_message(tx: Transaction, game_id: int, message_id: int) -> None:
    """Record which message holds a game."""
    tx.update(games, {"message_id": message_id}, id=game_id)


def set_aside(tx: Transaction, game_id: int) -> None:
    """Take a row out of the sweep's sight, and leave the game in it as it is."""
    tx.update(games, dict.fromkeys(("due_at", "repaint_at", "token", "earlier_token")), id=game_id)


def confirm(tx: Transaction, versions: Mapping[int, int]) -> None:
    """Record that these versions were shown, by game id, unless a game has changed since."""
    unchanged = _c.id.in_(versions), tuple_(_c.id, _c.version).in_(list(versions.items()))
    tx.execute(update(games).where(*unchanged).values(assumed_shown=False))


def end_doubts(tx: Transaction, ids: list[int], now: int) -> None:
    """Record which of these games have waited long enough for a late edit."""
    tx.execute(update(games).where(_c.id.in_(ids), _c.doubt_until <= now).values(doubt_until=None))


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


def next_due(tx: Transaction, shard: Shard) -> int | None:
    """Return when one of a shard's games next needs the sweep or a repaint."""
    earliest = (
        select(time).where(time.is_not(None), owns(shard)).order_by(time).limit(1).scalar_subquery()
        for time in (_c.due_at, _c.repaint_at)
    )
    return min(
        (time for time in tx.execute(select(*earliest)).one() if time is not None), default=None
    )


def due(tx: Transaction, shard: Shard, now: int, limit: int) -> list[int]:
    """Return the ids of a shard's games that need the sweep, longest waiting first."""
    query = select(_c.id).where(_c.due_at <= now, owns(shard)).order_by(_c.due_at)
    return list(tx.execute(query.limit(limit)).scalars())


def behind(tx: Transaction, shard: Shard, now: int, limit: int, besides: Set[int]) -> list[int]:
    """Return the ids of some of a shard's games that are due a repaint.

    Most are the latest to fall due, so that a live game never queues after a restart's backlog.
    A quarter are those that have waited longest, so that none waits for ever.
    """
    query = select(_c.id).where(_c.repaint_at <= now, owns(shard)).limit(limit + len(besides))

    def first(*order: ColumnElement[Any]) -> list[int]:
        return [
            each for each in tx.execute(query.order_by(*order)).scalars() if each not in besides
        ]

    latest = first(_c.repaint_at.desc(), _c.id.desc())
    longest = first(_c.repaint_at)[: limit // 4] if len(latest) >= limit else []
    return list(dict.fromkeys(longest + latest))[:limit]


def anonymise(tx: Transaction, member: int) -> None:
    """Take `member` out of every game, leaving an anonymous seat."""
    for side in "xo":
        blank = {f"{side}_id": FORGOTTEN, f"{side}_rating": None, f"{side}_change": None}
        tx.execute(update(games).where(_c[f"{side}_id"] == member).values(blank))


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


def _row(game: Game, delivery: Delivery) -> Row:
    row = dict(
        zip(
            _GAME_FIELDS + Post._fields + Delivery._fields,
            game[1:] + game.post + delivery,
            strict=True,
        )
    )
    row["moves"] = " ".join(map(str, game.moves))
    row["ending"] = game.ending and game.ending.value
    awaited = delivery.paused_at is not None and delivery.repaint_at is not None
    times = (
        None if awaited and not game.computer_to_move else game.deadline,
        delivery.token_expires,
        game.discard_at,
    )
    row["due_at"] = min(filter(None, times), default=None)
    return row
