"""The values that the cog's API gives a host, and their conversion from our own types.

A member's id is None for the computer, an open seat, or a member who has erased their data.
"""

from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from typing import Literal, cast

from ..core.geometry import other
from ..core.levels import Level
from ..core.modes import Mode
from ..game.ending import Ending, Reason
from ..game.game import Game
from ..game.ratings import Record
from ..game.seats import is_member
from ..store.leaderboards import Entry

Pace = Literal["blitz", "normal", "daily"]
First = Literal["me", "opponent", "random"]
Period = Literal["all", "month", "last-month"]
State = Literal["waiting", "playing", "finished", "cancelled"]
EndReason = Literal["line", "tie", "time", "resigned"]
CancelReason = Literal[
    "declined",
    "withdrawn",
    "lapsed",
    "moderator",
    "host",
    "no_board",
    "overdue",
    "idle",
    "made_room",
    "walkover",
    "cup_called_off",
    "unknown",
]

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)


@dataclass(frozen=True)
class Result:
    """How a game was won or tied."""

    game_id: int
    guild_id: int | None
    channel_id: int
    message_id: int | None
    mode: Mode
    level: Level | None  # None between people
    x_id: int | None
    o_id: int | None
    winner: Literal[1, 2] | None  # 1 for X, 2 for O, None for a tie
    winner_id: int | None
    loser_id: int | None
    reason: EndReason
    rated: bool
    moves: tuple[int, ...]
    cursor: int  # pass it to `fetch_results` as `after`
    ended_at: datetime
    note: str | None
    pace: Pace | None  # None against the computer
    x_change: int | None  # in X's rating, if the game was rated
    o_change: int | None
    previous_id: int | None  # the game before it on the same board


@dataclass(frozen=True)
class GameInfo:
    """A game, as it was at the moment when it was read."""

    id: int
    guild_id: int | None
    channel_id: int
    message_id: int | None
    mode: Mode
    level: Level | None  # None between people
    x_id: int | None
    o_id: int | None
    note: str | None
    state: State
    result: Result | None
    moves: tuple[int, ...]
    cancel_reason: CancelReason | None


@dataclass(frozen=True)
class ModeStats:
    """A member's results in one mode, against people or against one level of the computer."""

    mode: Mode
    level: Level | None
    wins: int
    losses: int
    ties: int
    streak: int
    rating: int | None  # None before the first rated game


@dataclass(frozen=True)
class Standing:
    """A line of a leaderboard."""

    place: int
    user_id: int
    rating: int
    wins: int
    losses: int
    ties: int
    gain: int | None = None  # in a month's leaderboard


def info_of(game: Game) -> GameInfo:
    """Return a game, for a host."""
    basics = _info_without_ending(game)
    if game.has_result:
        return replace(basics, state="finished", result=result_of(game))
    if game.ending:
        return replace(basics, state="cancelled", cancel_reason=_cancel_reason(game.ending))
    return basics


def result_of(game: Game) -> Result:
    """Return the result of a stored game that was won or tied."""
    ending = game.ending
    assert ending and ending.cursor is not None
    basics = _info_without_ending(game)
    winner = ending.winner
    return Result(
        game_id=basics.id,
        guild_id=basics.guild_id,
        channel_id=basics.channel_id,
        message_id=basics.message_id,
        mode=basics.mode,
        level=basics.level,
        x_id=basics.x_id,
        o_id=basics.o_id,
        winner=cast(Literal[1, 2], winner) if winner else None,
        winner_id=_member_id(game, winner) if winner else None,
        loser_id=_member_id(game, other(winner)) if winner else None,
        reason=cast(EndReason, ending.reason.value),
        rated=ending.rated,
        moves=basics.moves,
        cursor=ending.cursor,
        ended_at=_EPOCH + timedelta(milliseconds=ending.at),
        note=basics.note,
        pace=None if basics.level else cast(Pace, game.clock.pace or "normal"),
        x_change=ending.x_change if ending.rated else None,
        o_change=ending.o_change if ending.rated else None,
        previous_id=game.series.previous_id,
    )


def stats_of(record: Record) -> ModeStats:
    """Return a member's record in one mode, for a host."""
    return ModeStats(
        mode=cast(Mode, record.mode),
        level=cast(Level, record.level) or None,
        wins=record.wins,
        losses=record.losses,
        ties=record.ties,
        streak=record.streak,
        rating=record.rating if record.rated else None,
    )


def standing_of(place: int, entry: Entry) -> Standing:
    """Return a line of a leaderboard, for a host."""
    return Standing(
        place=place,
        user_id=entry.user_id,
        rating=entry.rating,
        wins=entry.wins,
        losses=entry.losses,
        ties=entry.ties,
        gain=entry.gain,
    )


def _member_id(game: Game, player: int) -> int | None:
    seat = game.seats.of(player)
    return seat if is_member(seat) else None


def _info_without_ending(game: Game) -> GameInfo:
    return GameInfo(
        id=game.id,
        guild_id=game.message.guild_id or None,
        channel_id=game.message.channel_id,
        message_id=game.message.id,
        mode=cast(Mode, game.mode),
        level=cast(Level, game.seats.level) or None,
        x_id=_member_id(game, 1),
        o_id=_member_id(game, 2),
        note=game.host_options.note,
        state="playing" if game.accepted else "waiting",
        result=None,
        moves=game.moves,
        cancel_reason=None,
    )


def _cancel_reason(ending: Ending) -> CancelReason:
    if ending.reason is not Reason.VOID:
        return cast(CancelReason, ending.reason.value)
    return cast(CancelReason, str(ending.remark or "unknown"))  # release 1.1.0 stored none
