"""Everything that can be pressed on a board. Each is handed its game, locked."""

from typing import NamedTuple

from ..core.geometry import other
from ..game import challenge, rematch, turns
from ..game.clock import MINUTE
from ..game.game import Game
from ..game.refusals import Refused, Why
from ..game.seats import COMPUTER
from ..game.settings import DEFAULT_LEVEL, TimeLimits
from ..store import games, locks
from ..store.rows import Transaction
from . import limits, start, sync
from .results import Change, store_change

QUESTION_LIFE = 10 * MINUTE  # the token that came with the question is good for a little longer


class Press(NamedTuple):
    """A press of one of a board's buttons."""

    id: int
    member: int
    message_id: int
    channel_id: int
    may_attach: bool
    in_thread: bool
    action: str
    square: int | None = None  # for a pick, the small board
    stamp: int | None = None  # how many moves the board showed
    mode: str | None = None  # of a rematch in another


def press(
    tx: Transaction, before: Game, now: int, press: Press, clocks: TimeLimits, checked: bool
) -> Change:
    """Judge a press, and store what it changes. `checked` says that the host lets them sit."""
    game = _judge(tx, _pressed(before, press), press, clocks, now)
    joining = _joining(before, game, press.member)
    ended = _admit(tx, game, joining, now) if joining else ()
    if joining and not checked:
        offered = game.series.offer and rematch.following(game, press.id, game.clock, now)
        raise start.SeatWanted(offered or (before if game.id == before.id else game))
    if game.id != before.id:
        limits.check_channel(tx, game, game.settings, now)
        games.save(tx, rematch.handed_over(before, game.id))
    change = store_change(tx, before, game, now, actor=press.member)
    return change._replace(others=change.others + ended)


def join(tx: Transaction, before: Game, now: int, member: int, checked: bool) -> Change | None:
    """Accept a challenge by a command, if it is still there. The command's answer is the ping."""
    if not challenge.can_join(before, member):
        return None
    game = challenge.accept(before, member, now)
    ended = _admit(tx, game, [member], now)
    if not checked:
        raise start.SeatWanted(before)
    return store_change(tx, before, game, now)._replace(pings=(), others=ended)


def ask_to_resign(tx: Transaction, before: Game, now: int, press: Press) -> Change:
    """Refuse a member who could not resign. The game stays as it is until they confirm."""
    game = _pressed(before, press)
    turns.resign(game, press.member, now)
    return store_change(tx, before, game, now)


def resign(tx: Transaction, game: Game, now: int, press: Press, asked_at: int) -> Change:
    """Resign, by the confirming press on the private question."""
    resigned = turns.resign(game, press.member, now, press.stamp)
    if now - asked_at > QUESTION_LIFE:
        raise Refused(Why.QUESTION_LAPSED)
    return store_change(tx, game, resigned, now, actor=press.member)


def computer_move(
    tx: Transaction, game: Game, now: int, seen: tuple[int, ...], square: int
) -> Change | None:
    """Play the square that the computer chose after the moves `seen`, unless there are more."""
    if not game.computer_to_move or game.moves != seen:
        return None
    return store_change(tx, game, turns.play(game, COMPUTER, square, now), now)


def on_message(tx: Transaction, game_id: int, message_id: int) -> Game | None:
    """Return the game that a message ought to show: this one of its games, or a later rematch."""
    game = games.get(tx, game_id)
    while game and game.series.next_id:
        game = games.get(tx, game.series.next_id)
    if game is None or game.message.id not in (None, message_id):
        return None
    return game


def repair(tx: Transaction, game: Game, now: int, message_id: int) -> Change | None:
    """Have a game shown again, after a press found its message out of date."""
    return sync.refresh(tx, game.with_message(id=game.message.id or message_id), now)


def finished(tx: Transaction, game_id: int) -> Game:
    """Return a game for its review, which would be a hint while it is still open."""
    game = games.get(tx, game_id)
    if game is None:
        raise Refused(Why.NO_SUCH_GAME)
    if not (game.has_result and game.moves):
        raise Refused(Why.NO_REVIEW)
    return game


def _pressed(game: Game, press: Press) -> Game:
    """Return the game, with what the press tells about its message."""
    message = game.message
    known = message.id in (None, press.message_id) or message.has_left(press.message_id)
    if press.channel_id != message.channel_id or not known:
        raise Refused(Why.ELSEWHERE, boards=[message])
    if game.series.next_id:
        was_between_people = game.is_binding and not game.seats.level
        raise Refused(Why.REMATCH_BEGUN if was_between_people else Why.GAME_OVER)
    return game.with_message(
        id=message.id or press.message_id, may_attach=press.may_attach, in_thread=press.in_thread
    )


def _judge(tx: Transaction, game: Game, press: Press, clocks: TimeLimits, now: int) -> Game:
    member = press.member
    match press.action:
        case "move" | "pick" if challenge.is_early(game, member):
            return challenge.accept(game, member, now)
        case "move" if press.square is not None:
            return turns.play(game, member, press.square, now, press.stamp)
        case "pick" if challenge.can_join(game, member):
            accepted = challenge.accept(game, member, now)
            return turns.choose(accepted, member, press.square, press.stamp)
        case "pick" | "back":
            return turns.choose(game, member, press.square, press.stamp)
        case "decline" | "cancel":
            return challenge.decline(game, member, now)
        case "computer":
            level = game.settings.level or DEFAULT_LEVEL
            return challenge.seat_computer(game, member, level, now)
        case "rematch":
            clock = game.settings.clock(clocks)
            return rematch.press(game, member, press.mode, press.id, clock, now)
        case "harder":
            return rematch.step_up(game, member, press.id, now)
    raise Refused(Why.UNKNOWN_BUTTON)


def _joining(old: Game, new: Game, member: int) -> list[int]:
    """Return who has just taken on a game or offered one, with `member` first."""
    if new.id != old.id:
        return sorted(new.seats.members, key=lambda each: each != member)
    accepts = new.accepted and not (old.accepted or new.seats.level)
    return [member] if accepts or new.series.offer else []


def _admit(tx: Transaction, game: Game, joining: list[int], now: int) -> tuple[Change, ...]:
    """See that both players may play here, and that those `joining` have room for another game."""
    locks.members(tx, *game.seats.members)
    opponent = game.seats.of(other(game.seats.player_of(joining[0])))
    limits.check_not_banned(tx, game.message.guild_id, joining[0], opponent)
    idle = [
        limits.check_room(limits.open_games(tx, each), each, each != joining[0]) for each in joining
    ]
    return () if game.series.offer else start.end_idle(tx, idle, now)
