"""Starting a game."""

from collections.abc import Iterable
from typing import NamedTuple

from ..game.ending import Reason
from ..game.game import Game
from ..game.message import Message
from ..game.preferences import DEFAULT_LEVEL, DEFAULT_MODE, Clocks
from ..game.seats import COMPUTER, Seats
from ..store import games, locks, preferences
from ..store.rows import Transaction
from . import limits
from .results import Change, store_change


class Challenge(NamedTuple):
    """A use of /tictactoe. The opponent is a member, OPEN or COMPUTER."""

    message: Message
    member: int
    opponent: int
    moves_first: bool = True
    mode: str | None = None
    level: str | None = None
    pace: str | None = None


def challenge(tx: Transaction, now: int, asked: Challenge, clocks: Clocks) -> Change | None:
    """Begin a game, unless this challenge has been delivered before."""
    message, member, opponent = asked[:3]
    locks.members(tx, member, opponent)
    if games.get(tx, message.first_game_id):
        return None
    chosen = preferences.of_server(tx, message.guild_id)
    level = asked.level or chosen.level or DEFAULT_LEVEL if opponent == COMPUTER else ""
    seats = (
        Seats(member, opponent, 1, level)
        if asked.moves_first
        else Seats(opponent, member, 2, level)
    )
    clock = chosen.clock(clocks).at_pace(None if level else asked.pace)
    mode = asked.mode or chosen.mode or DEFAULT_MODE
    game = Game(message.first_game_id, mode, seats, clock, message).begun(now)
    theirs = limits.open_games(tx, member)
    ended = end_idle(tx, [limits.check_room(theirs, member)], now)
    limits.check_challenge(tx, game, theirs, now)
    limits.check_channel(tx, game, chosen, now)
    return store_change(tx, None, game, now)._replace(others=ended)


def end_idle(tx: Transaction, idle: Iterable[Game | None], now: int) -> tuple[Change, ...]:
    """End the games against the computer that have to give up their places."""
    locked = (games.lock(tx, game.id, wait=False) for game in idle if game)
    return tuple(
        store_change(tx, game, game.ended(Reason.VOID, now), now, wait=0)
        for game in locked
        if game and not game.ending
    )
