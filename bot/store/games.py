"""Reads and writes games."""

import logging
from collections.abc import Callable, Iterable, Sequence

from sqlalchemy import RowMapping, bindparam, select, union_all

from ..core.levels import LEVELS
from ..core.modes import MODES
from ..game.ending import RESULTS
from ..game.game import Game
from ..game.seats import FORGOTTEN
from . import erasures, game_rows, settings
from .rows import Transaction
from .tables import games, servers

log = logging.getLogger(__name__)

_SEAT_COLUMNS = (games.c.x_id, games.c.o_id)

# The statements that every press needs are built once, here.
_select = select(games, *settings.JOINED_COLUMNS).outerjoin_from(
    games, servers, games.c.guild_id == servers.c.guild_id
)
_select_by_id = _select.where(games.c.id == bindparam("id"))
_lock_by_id = _select_by_id.with_for_update(of=games)
_lock_by_id_if_free = _select_by_id.with_for_update(of=games, skip_locked=True)
_select_open = _select.where(games.c.ended_at.is_(None))
_select_open_of_member = union_all(
    _select_open.where(games.c.x_id == bindparam("member")),
    _select_open.where(games.c.o_id == bindparam("member")),
)
_insert = games.insert()
_update = games.update().where(games.c.id == bindparam("game_id"))
_update_if_unchanged = _update.where(games.c.version == bindparam("expected_version"))


def get(tx: Transaction, game_id: int) -> Game | None:
    """Return the game with this id, if there is one."""
    row = tx.execute(_select_by_id, {"id": game_id}).mappings().first()
    return _playable_game(row) if row else None


def get_many(tx: Transaction, game_ids: Sequence[int]) -> list[Game]:
    """Return those of these games that exist."""
    return _readable_games(tx.execute(_select.where(games.c.id.in_(game_ids))).mappings())


def lock(tx: Transaction, game_id: int, wait: bool = True) -> Game | None:
    """Return the game with this id, locked for update.

    With `wait=False`, return None at once if another transaction has locked it.
    """
    query = _lock_by_id if wait else _lock_by_id_if_free
    row = tx.execute(query, {"id": game_id}).mappings().first()
    return _playable_game(row) if row else None


def insert(tx: Transaction, game: Game) -> None:
    """Store a new game."""
    tx.execute(_insert, {"id": game.id, **game_rows.to_row(game)})


def save(tx: Transaction, game: Game) -> None:
    """Store a game that this transaction has locked."""
    tx.execute(_update, {"game_id": game.id, **game_rows.to_row(game)})


def save_messages(tx: Transaction, edited: Iterable[Game]) -> None:
    """Store only the `message` of each game, and skip any game that has changed since."""
    rows = [
        {
            "game_id": game.id,
            "expected_version": game.version,
            **game_rows.message_columns(game.message),
        }
        for game in sorted(edited, key=lambda game: game.id)  # the order of locks.py
    ]
    tx.execute(_update_if_unchanged, rows)


def delete(tx: Transaction, game_id: int) -> None:
    """Delete a game."""
    tx.execute(games.delete().filter_by(id=game_id))


def open_of(tx: Transaction, member: int) -> list[Game]:
    """Return the unfinished games in which a member has a seat."""
    rows = tx.execute(_select_open_of_member, {"member": member}).mappings()
    return _readable_games(rows)


def offers_of(tx: Transaction, member: int) -> list[Game]:
    """Return a member's finished games in which a rematch is on offer."""
    offered = _select.where(games.c.offer != 0, games.c.rematch_id.is_(None))
    query = union_all(
        offered.where(games.c.x_id == member),
        offered.where(games.c.o_id == member),
    )
    return _readable_games(tx.execute(query).mappings())


def active_in(tx: Transaction, channel_id: int, since: int) -> list[Game]:
    """Return a channel's unfinished games whose last move was after the time `since`."""
    query = _select_open.where(games.c.channel_id == channel_id, games.c.moved_at > since)
    return _readable_games(tx.execute(query).mappings())


def recent_of(tx: Transaction, member: int, limit: int) -> list[Game]:
    """Return a member's last games that have a result, newest first."""
    played = _select.where(games.c.ended_at.is_not(None), games.c.ending.in_(RESULTS))
    newest = played.order_by(games.c.ended_at.desc()).limit(limit)
    rows: list[RowMapping] = []
    for seat in _SEAT_COLUMNS:  # one query for each, so that it can follow that seat's index
        rows += tx.execute(newest.where(seat == member)).mappings()
    rows.sort(key=lambda row: row["ended_at"], reverse=True)
    return _readable_games(rows[:limit])


def results_after(tx: Transaction, cursor: int, guild_id: int | None, limit: int) -> list[Game]:
    """Return the games whose results follow `cursor`, in one server or, with None, in all."""
    query = _select.order_by(games.c.result_cursor).limit(limit)
    if guild_id is not None:
        query = query.where(games.c.guild_id == guild_id)
    while rows := tx.execute(query.where(games.c.result_cursor > cursor)).mappings().all():
        # A result counts even if its mode has since been removed.
        if page := _readable_games(rows, game_rows.to_game):
            return page
        # Every row was damaged. An empty page would tell the host that there are no more.
        cursor = rows[-1]["result_cursor"]
    return []


def lock_all_of(tx: Transaction, member: int) -> None:
    """Lock every game in which a member has a seat."""
    has_seat = (games.c.x_id == member) | (games.c.o_id == member)
    tx.execute(select(games.c.id).where(has_seat).order_by(games.c.id).with_for_update()).all()


def anonymise(tx: Transaction, member: int) -> None:
    """Take a member's id and ratings out of every game."""
    as_x = games.update().filter_by(x_id=member)
    as_o = games.update().filter_by(o_id=member)
    tx.execute(as_x.values(x_id=FORGOTTEN, x_rating=None, x_change=None))
    tx.execute(as_o.values(o_id=FORGOTTEN, o_rating=None, o_change=None))
    erasures.mark(tx, games)


def _playable_game(row: RowMapping) -> Game:
    """Return the game in a row, or raise ValueError if this release could not show it."""
    has_known_level = not row["level"] or row["level"] in LEVELS
    if row["mode"] not in MODES or not has_known_level:
        raise ValueError(f"game {row['id']} has an unknown mode or level")
    return game_rows.to_game(row)


def _readable_games(
    rows: Iterable[RowMapping], read: Callable[[RowMapping], Game] = _playable_game
) -> list[Game]:
    """Return the games in `rows`. A damaged one is logged and skipped, so the rest still work."""
    found = []
    for row in rows:
        try:
            found.append(read(row))
        except ValueError:
            log.exception("Game %s can't be read, and was passed over.", row["id"])
    return found
