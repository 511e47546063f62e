"""Reading and writing games."""

import logging
from collections.abc import Callable, Iterable
from operator import attrgetter
from typing import Any, TypeVar

from sqlalchemy import Row, bindparam, select, union_all

from ..core.levels import LEVELS
from ..core.modes import MODES
from ..game.clock import Clock
from ..game.ending import RESULTS, Ending, Reason
from ..game.game import Game, Series, Terms
from ..game.message import Message, Token
from ..game.seats import FORGOTTEN, Seats
from . import erasures
from .rows import Transaction
from .tables import games

T = TypeVar("T")

log = logging.getLogger(__name__)

# The column of each field of a game's parts, in order.
_COLUMNS: dict[object, tuple[str, ...]] = {
    Seats: ("x_id", "o_id", "challenger", "level", "accepted_at"),
    Clock: ("invite_clock", "move_clock", "pace", "moved_at", "deadline", "warned", "reminded"),
    Series: (
        *("x_score", "o_score", "tie_score", "offer", "rematch_id"),
        *("previous_id", "tie_run", "offer_mode", "called_off"),
    ),
    Terms: ("note", "rematch", "hosted", "arranged"),
    Ending: (
        *("ending", "ended_at", "winner", "remark"),
        *("x_rating", "x_change", "o_rating", "o_change", "rated", "result_cursor"),
    ),
    Message: (
        *("first_game_id", "guild_id", "channel_id", "locale", "joined", "pictures", "token"),
        *("message_id", "earlier_message_id", "last_press"),
        *("shown_version", "out_of_reach", "due_at", "in_thread"),
    ),
}

_c = games.c
_by_id = select(games).where(_c.id == bindparam("id"))
_locked = _by_id.with_for_update()
_open = select(games).where(_c.ended_at.is_(None))
_open_of = union_all(*(_open.where(seat == bindparam("member")) for seat in (_c.x_id, _c.o_id)))
_insert = games.insert()
_update = games.update().where(_c.id == bindparam("game"))
_update_if_same = _update.where(_c.version == bindparam("seen"))


def get(tx: Transaction, game_id: int) -> Game | None:
    """Return the game with this id, if there is one."""
    row = tx.execute(_by_id, {"id": game_id}).first()
    return _game(row) if row else None


def lock(tx: Transaction, game_id: int, wait: bool = True) -> Game | None:
    """The same, for a game that is to be changed. Without `wait`, one in use is passed over."""
    query = _locked if wait else _by_id.with_for_update(skip_locked=True)
    row = tx.execute(query, {"id": game_id}).first()
    return _game(row) if row else None


def insert(tx: Transaction, game: Game) -> None:
    """Store a new game."""
    tx.execute(_insert, {"id": game.id, **_row(game)})


def save(tx: Transaction, game: Game) -> None:
    """Store a game that this transaction has locked."""
    tx.execute(_update, {"game": game.id, **_row(game)})


def save_messages(tx: Transaction, shown: Iterable[Game]) -> None:
    """Store what has become of these games' messages, except where a game has changed since."""
    rows = [
        {"game": game.id, "seen": game.version, **_message_row(game.message)}
        for game in sorted(shown, key=lambda game: game.id)
    ]
    tx.execute(_update_if_same, rows)


def delete(tx: Transaction, game_id: int) -> None:
    """Delete a game."""
    tx.execute(games.delete().filter_by(id=game_id))


def open_of(tx: Transaction, member: int) -> list[Game]:
    """Return the unfinished games in which `member` has a seat."""
    return _readable(tx.execute(_open_of, {"member": member}))


def offers_of(tx: Transaction, member: int) -> list[Game]:
    """Return the finished games of `member` in which a rematch is on offer."""
    offered = select(games).where(_c.offer != 0, _c.rematch_id.is_(None))
    theirs = union_all(*(offered.where(seat == member) for seat in (_c.x_id, _c.o_id)))
    return _readable(tx.execute(theirs))


def active_in(tx: Transaction, channel_id: int, since: int) -> list[Game]:
    """Return the unfinished games in a channel that have moved `since` then."""
    return _readable(tx.execute(_open.where(_c.channel_id == channel_id, _c.moved_at > since)))


def recent_of(tx: Transaction, member: int, limit: int) -> list[Game]:
    """Return the games that `member` finished last, newest first."""
    played = select(games).where(_c.ended_at.is_not(None), _c.ending.in_(RESULTS))
    newest = played.order_by(_c.ended_at.desc()).limit(limit)
    rows = [row for seat in (_c.x_id, _c.o_id) for row in tx.execute(newest.where(seat == member))]
    return _readable(sorted(rows, key=lambda row: row.ended_at, reverse=True)[:limit])


def results_after(tx: Transaction, cursor: int, guild_id: int | None, limit: int) -> list[Game]:
    """Return the next games that were won or tied, in one server or in all."""
    query = select(games).order_by(_c.result_cursor).limit(limit)
    if guild_id is not None:
        query = query.where(_c.guild_id == guild_id)
    while rows := tx.execute(query.where(_c.result_cursor > cursor)).all():
        if found := _readable(rows, _any_game):
            return found
        cursor = rows[-1].result_cursor  # an empty page would tell the host that there are no more
    return []


def lock_all_of(tx: Transaction, member: int) -> None:
    """Lock every game in which `member` has a seat."""
    theirs = select(_c.id).where((_c.x_id == member) | (_c.o_id == member))
    tx.execute(theirs.order_by(_c.id).with_for_update()).all()


def anonymise(tx: Transaction, member: int) -> None:
    """Take `member` out of every game, leaving an anonymous seat."""
    for side in "xo":
        blank = {f"{side}_id": FORGOTTEN, f"{side}_rating": None, f"{side}_change": None}
        tx.execute(games.update().where(_c[f"{side}_id"] == member).values(blank))
    erasures.mark(tx, games)


def _game(row: Row[Any]) -> Game:
    if row.mode not in MODES or (row.level and row.level not in LEVELS):
        raise ValueError(f"game {row.id} has an unknown mode or level")
    return _any_game(row)


def _any_game(row: Row[Any]) -> Game:
    """Return the game in a row, even if its mode has been removed and so it can't be shown."""
    ending, message = _part(Ending, row), _part(Message, row)
    token = row.token and Token(row.token, row.token_expires, row.token_follow_up)
    return Game(
        id=row.id,
        mode=row.mode,
        seats=_part(Seats, row),
        clock=_part(Clock, row),
        message=message._replace(token=token),
        series=_part(Series, row),
        terms=_part(Terms, row),
        variant=row.variant,
        version=row.version,
        moves=tuple(map(int, row.moves.split())),
        chosen=row.chosen,
        ending=row.ending and ending._replace(reason=Reason(row.ending)),
        ping_id=row.ping_id,
    )


def _readable(rows: Iterable[Row[Any]], read: Callable[[Row[Any]], Game] = _game) -> list[Game]:
    """Return the games in `rows`. One that is damaged must not keep its players from the rest."""
    found = []
    for row in rows:
        try:
            found.append(read(row))
        except ValueError:
            log.exception("Game %s can't be read, and was passed over.", row.id)
    return found


def _row(game: Game) -> dict[str, Any]:
    return {
        "mode": game.mode,
        **_columns(game.seats),
        **_columns(game.clock),
        **_message_row(game.message),
        **_columns(game.series),
        **_columns(game.terms),
        "variant": game.variant,
        "version": game.version,
        "moves": " ".join(map(str, game.moves)),
        "chosen": game.chosen,
        "ping_id": game.ping_id,
        **(_columns(game.ending) if game.ending else {"winner": 0, "rated": False}),
    }


def _message_row(message: Message) -> dict[str, Any]:
    secret, expires, follow_up = message.token or (None, None, False)
    token = {"token": secret, "token_expires": expires, "token_follow_up": follow_up}
    return _columns(message) | token


def _part(kind: Callable[..., T], row: Row[Any]) -> T:
    return kind(*attrgetter(*_COLUMNS[kind])(row))


def _columns(part: tuple[Any, ...]) -> dict[str, Any]:
    return dict(zip(_COLUMNS[type(part)], part, strict=True))
