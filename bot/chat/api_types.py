"""What a host is told. An id is None for the computer, an open seat or a forgotten member."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from typing import Literal, cast

from ..core.geometry import other
from ..core.levels import Level
from ..core.modes import Mode
from ..game.ending import Ending, Reason
from ..game.game import Game
from ..game.ratings import Record
from ..service.results import Change
from . import metrics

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
    """A game, as it stood when it was read."""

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


def info(game: Game) -> GameInfo:
    """Return what a host may know of a game."""
    shown = _without_ending(game)
    if game.has_result:
        return replace(shown, state="finished", result=result_of(game))
    if game.ending:
        return replace(shown, state="cancelled", cancel_reason=_cancel_reason(game.ending))
    return shown


def result_of(game: Game) -> Result:
    """Return the result of a stored game that was won or tied."""
    ending = game.ending
    assert ending and ending.cursor is not None
    shown = _without_ending(game)
    winner = ending.winner
    return Result(
        game_id=shown.id,
        guild_id=shown.guild_id,
        channel_id=shown.channel_id,
        message_id=shown.message_id,
        mode=shown.mode,
        level=shown.level,
        x_id=shown.x_id,
        o_id=shown.o_id,
        winner=cast(Literal[1, 2], winner) if winner else None,
        winner_id=_member(game, winner) if winner else None,
        loser_id=_member(game, other(winner)) if winner else None,
        reason=cast(EndReason, ending.reason.value),
        rated=ending.rated,
        moves=shown.moves,
        cursor=ending.cursor,
        ended_at=_EPOCH + timedelta(milliseconds=ending.at),
        note=shown.note,
        pace=None if shown.level else cast(Pace, game.clock.pace or "normal"),
        x_change=ending.x_change if ending.rated else None,
        o_change=ending.o_change if ending.rated else None,
        previous_id=game.series.previous_id,
    )


def stats_of(record: Record) -> ModeStats:
    """Return what a host may know of a member's record."""
    return ModeStats(
        mode=cast(Mode, record.mode),
        level=cast(Level, record.level) or None,
        wins=record.wins,
        losses=record.losses,
        ties=record.ties,
        streak=record.streak,
        rating=record.rating if record.rated else None,
    )


def announce(dispatch: Callable[[str, object], None], change: Change) -> None:
    """Count a game that began or ended, and send the host its event."""
    before, game = change.before, change.game
    if change.began:
        metrics.GAMES_STARTED.labels(game.mode).inc()
    if game.accepted and (change.began or (before and not before.accepted)):
        dispatch("tictactoe_start", info(game))
    if change.ended and game.ending:
        metrics.GAMES_ENDED.labels(game.mode, game.ending.reason).inc()
        if game.has_result:
            dispatch("tictactoe_end", result_of(game))
        else:
            dispatch("tictactoe_cancel", info(game))


def _member(game: Game, player: int) -> int | None:
    seat = game.seats.of(player)
    return seat if seat > 0 else None


def _without_ending(game: Game) -> GameInfo:
    return GameInfo(
        id=game.id,
        guild_id=game.message.guild_id or None,
        channel_id=game.message.channel_id,
        message_id=game.message.id,
        mode=cast(Mode, game.mode),
        level=cast(Level, game.seats.level) or None,
        x_id=_member(game, 1),
        o_id=_member(game, 2),
        note=game.host_options.note,
        state="playing" if game.accepted else "waiting",
        result=None,
        moves=game.moves,
        cancel_reason=None,
    )


def _cancel_reason(ending: Ending) -> CancelReason:
    if ending.reason is not Reason.VOID:
        return cast(CancelReason, ending.reason.value)
    return cast(CancelReason, str(ending.remark or "unknown"))  # 1.1.0 did not record why
