"""Starting a game."""

from collections.abc import Iterable
from typing import NamedTuple

from ..errors import RepeatedInteraction
from ..game.challenge import can_join
from ..game.ending import Reason, Remark
from ..game.game import Game, HostOptions
from ..game.message import BoardMessage
from ..game.seats import COMPUTER, OPEN, Seats
from ..game.settings import DEFAULT_LEVEL, DEFAULT_MODE, ServerSettings, TimeLimits
from ..store import games, locks, settings
from ..store.rows import Transaction
from . import limits
from .results import Change, store_change


class Options(NamedTuple):
    """What kind of game is wanted. None matches any that is waiting, or else is the default."""

    mode: str | None = None
    pace: str | None = None
    level: str | None = None
    first: str | None = None


class Challenge(NamedTuple):
    """A request for a game. The opponent is a member, OPEN or COMPUTER."""

    message: BoardMessage
    member: int
    opponent: int
    moves_first: bool = True
    options: Options = Options()
    host_options: HostOptions = HostOptions()


class SeatWanted(Exception):
    """A member is about to take a seat in this game, once the host's checks have passed."""

    def __init__(self, game: Game) -> None:
        self.game = game


class AlreadyAsked(Exception):
    """The game that a member asks for is already waiting for them."""

    def __init__(self, game_id: int) -> None:
        self.game_id = game_id


def challenge(
    tx: Transaction, now: int, asked: Challenge, clocks: TimeLimits, checked: bool
) -> Change:
    """Begin a game, within the limits on challenges."""
    locks.members(tx, asked.member, asked.opponent)
    if games.get(tx, asked.message.first_game_id):
        raise RepeatedInteraction
    chosen = settings.of_server(tx, asked.message.guild_id)
    game, theirs = _new(asked, chosen, clocks, now), limits.open_games(tx, asked.member)
    if waiting := _waiting_for(tx, asked, now):
        raise AlreadyAsked(waiting.id)
    ended = end_idle(tx, [limits.check_room(theirs, asked.member)], now)
    limits.check_challenge(tx, game, theirs, now)
    limits.check_channel(tx, game, chosen, now)
    if not checked:
        raise SeatWanted(game)
    return store_change(tx, None, game, now)._replace(others=ended)


def arranged(tx: Transaction, now: int, asked: Challenge, clocks: TimeLimits) -> Change:
    """Begin a game that a host has arranged. Only a ban can stop it."""
    guild_id = asked.message.guild_id
    locks.members(tx, asked.member, asked.opponent)
    limits.check_not_banned(tx, guild_id, asked.member, asked.opponent)
    return store_change(tx, None, _new(asked, settings.of_server(tx, guild_id), clocks, now), now)


def end_idle(tx: Transaction, idle: Iterable[Game | None], now: int) -> tuple[Change, ...]:
    """End the games against the computer that have to give up their places."""
    locked = (games.lock(tx, game.id, wait=False) for game in idle if game)
    return tuple(
        store_change(tx, game, game.ended(Reason.VOID, now, remark=Remark.MADE_ROOM), now)
        for game in locked
        if game and not game.ending
    )


def _waiting_for(tx: Transaction, asked: Challenge, now: int) -> Game | None:
    """Return the oldest challenge that a request would accept, and one to its member before any."""
    if asked.opponent == COMPUTER or asked.host_options != HostOptions():
        return None
    candidates = games.open_of(tx, asked.opponent)
    if asked.opponent == OPEN:
        candidates += games.open_of(tx, asked.member)
    matching = [
        game
        for game in candidates
        if can_join(game, asked.member) and _is_as_asked(game, asked)
        if limits.is_visible(game, now) and not game.message.out_of_reach
    ]
    return min(matching, key=lambda game: (game.seats.has(OPEN), game.id), default=None)


def _is_as_asked(game: Game, asked: Challenge) -> bool:
    """Tell whether a challenge fits every option that was given. A host's game fits none."""
    options = asked.options
    first = "me" if game.seats.invited == 1 else "opponent"
    return (
        game.message.channel_id == asked.message.channel_id
        and game.host_options == HostOptions()
        and options.mode in (None, game.mode)
        and options.pace in (None, game.clock.pace or "normal")
        and options.first in (None, "random", first)
    )


def _new(asked: Challenge, chosen: ServerSettings, clocks: TimeLimits, now: int) -> Game:
    message, member, opponent, moves_first, (mode, pace, level, _), host_options = asked
    level = level or chosen.level or DEFAULT_LEVEL if opponent == COMPUTER else ""
    seats = Seats(member, opponent, 1, level) if moves_first else Seats(opponent, member, 2, level)
    clock, mode = chosen.clock(clocks).at_pace(None if level else pace), mode or chosen.mode
    return Game(
        message.first_game_id,
        mode or DEFAULT_MODE,
        seats,
        clock,
        message,
        host_options=host_options,
        settings=chosen,
    ).begun(now)
