"""Begins a game."""

from collections.abc import Iterable
from typing import NamedTuple

from ..errors import RepeatedInteraction
from ..game.challenge import can_join
from ..game.ending import Reason, Remark
from ..game.game import Game, HostOptions
from ..game.message import BoardMessage
from ..game.seats import COMPUTER, OPEN, Seats
from ..game.settings import DEFAULT_LEVEL, TimeLimits
from ..store import games, locks, settings
from ..store.rows import Transaction
from . import limits
from .changes import Change, store_change


class Options(NamedTuple):
    """The options of /tictactoe. None matches any waiting challenge, or else is the default."""

    mode: str | None = None
    pace: str | None = None
    level: str | None = None
    first: str | None = None


class GameRequest(NamedTuple):
    """A member's request for a new game."""

    message: BoardMessage  # where its board will be
    member: int
    opponent: int  # a member, OPEN or COMPUTER
    moves_first: bool
    options: Options
    host_options: HostOptions


class MatchingChallenge(NamedTuple):
    """No game was begun, because a matching challenge is waiting for the member to accept it."""

    game_id: int


def challenge(
    tx: Transaction, now: int, request: GameRequest, defaults: TimeLimits
) -> Change | MatchingChallenge:
    """Begin a game, within the limits on challenges."""
    locks.members(tx, request.member, request.opponent)
    if games.get(tx, request.message.first_game_id):
        raise RepeatedInteraction
    if waiting := _matching_challenge(tx, request, now):
        return MatchingChallenge(waiting.id)

    game = _new_game(tx, request, defaults, now)
    open_games = limits.counted_games(tx, request.member)
    ended_for_room: tuple[Change, ...] = ()
    if practice := limits.game_to_end_for_room(open_games, request.member):
        ended_for_room = end_to_make_room(tx, [practice], now)
    limits.check_challenge(tx, game, open_games, now)
    limits.check_channel(tx, game, now)
    change = store_change(tx, None, game, now)
    return change._replace(others=ended_for_room, seat_taken_in=game)


def prearranged(tx: Transaction, now: int, request: GameRequest, defaults: TimeLimits) -> Change:
    """Begin a game that a host has arranged between two members. Only a ban can stop it."""
    locks.members(tx, request.member, request.opponent)
    limits.check_not_banned(tx, request.message.guild_id, request.member, request.opponent)
    return store_change(tx, None, _new_game(tx, request, defaults, now), now)


def end_to_make_room(tx: Transaction, practice: Iterable[Game], now: int) -> tuple[Change, ...]:
    """End these games against the computer with no result. Skip any that is in use right now."""
    changes = []
    for unlocked in practice:
        game = games.lock(tx, unlocked.id, wait=False)
        if game and not game.ending:
            ended = game.ended(Reason.VOID, now, remark=Remark.MADE_ROOM)
            changes.append(store_change(tx, game, ended, now))
    return tuple(changes)


def _matching_challenge(tx: Transaction, request: GameRequest, now: int) -> Game | None:
    """Return the waiting challenge that a request amounts to accepting, if there is one.

    A challenge to this very member comes before an open one, and an older before a newer.
    """
    if request.opponent == COMPUTER or request.host_options != HostOptions():
        return None
    candidates = games.open_of(tx, request.opponent)
    if request.opponent == OPEN:
        candidates += games.open_of(tx, request.member)
    matching = [game for game in candidates if _matches(game, request, now)]
    return min(matching, key=lambda game: (game.seats.has(OPEN), game.id), default=None)


def _matches(game: Game, request: GameRequest, now: int) -> bool:
    """Return whether the member could accept a challenge, and it fits every option they gave."""
    options = request.options
    first = "me" if game.seats.invited == 1 else "opponent"
    return (
        can_join(game, request.member)
        and game.message.channel_id == request.message.channel_id
        and game.host_options == HostOptions()
        and options.mode in (None, game.mode)
        and options.pace in (None, game.clock.pace or "normal")
        and options.first in (None, "random", first)
        and limits.is_visible(game, now)
        and not game.message.out_of_reach
    )


def _new_game(tx: Transaction, request: GameRequest, defaults: TimeLimits, now: int) -> Game:
    """Return the game that a request asks for, with the server's defaults for the rest."""
    server_settings = settings.of_server(tx, request.message.guild_id)
    clock = server_settings.new_clock(defaults)
    if request.opponent == COMPUTER:
        level = request.options.level or server_settings.level or DEFAULT_LEVEL
    else:
        level = ""
        clock = clock.at_pace(request.options.pace)

    if request.moves_first:
        seats = Seats(x=request.member, o=request.opponent, challenger=1, level=level)
    else:
        seats = Seats(x=request.opponent, o=request.member, challenger=2, level=level)

    game = Game(
        id=request.message.first_game_id,
        mode=request.options.mode or server_settings.main_mode,
        seats=seats,
        clock=clock,
        message=request.message,
        host_options=request.host_options,
        settings=server_settings,
    )
    return game.begun(now)
