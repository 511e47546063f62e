"""What a press on a board does to its game. A function that takes a game is given it locked."""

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
from . import limits, start
from .changes import Change, refresh, store_change

QUESTION_LIFE = 10 * MINUTE  # the board's token, which came with the question, lasts a bit longer


class Press(NamedTuple):
    """A press of one of a board's buttons."""

    id: int  # the interaction's, which becomes the id of any game that it begins
    member: int
    message_id: int
    channel_id: int
    may_attach: bool
    in_thread: bool
    action: str
    square: int | None = None  # for "pick", the small board
    moves_shown: int | None = None  # how many moves the pressed board showed
    mode: str | None = None  # for a rematch in another mode


def press(tx: Transaction, before: Game, now: int, press: Press, defaults: TimeLimits) -> Change:
    """Apply a press to a game, and store the result."""
    game = _apply(_with_message_details(before, press), press, defaults, now)
    change = _check_and_store(tx, before, game, press.member, now)
    if _joining_members(before, game, press.member):
        return change._replace(seat_taken_in=_game_being_joined(before, game, press, now))
    return change


def join(tx: Transaction, before: Game, now: int, member: int) -> Change | None:
    """Accept a challenge for a member who used /tictactoe. Return None if it has gone."""
    if not challenge.can_join(before, member):
        return None
    change = _check_and_store(tx, before, challenge.accept(before, member, now), member, now)
    return change._replace(pings=(), seat_taken_in=before)  # the command's answer is the ping


def ask_to_resign(tx: Transaction, before: Game, now: int, press: Press) -> Change:
    """Refuse a member who could not resign. The game goes on until they confirm."""
    game = _with_message_details(before, press)
    turns.resign(game, press.member, now)  # called only for its refusals
    return store_change(tx, before, game, now)


def resign(
    tx: Transaction, game: Game, now: int, member: int, moves_shown: int | None, asked_at: int
) -> Change:
    """Resign for a member who said yes to the question that they were asked at `asked_at`."""
    resigned = turns.resign(game, member, now, moves_shown)
    if now - asked_at > QUESTION_LIFE:
        raise Refused(Why.QUESTION_LAPSED)
    return store_change(tx, game, resigned, now, actor=member)


def computer_move(
    tx: Transaction, game: Game, now: int, after_moves: tuple[int, ...], square: int
) -> Change | None:
    """Play the computer's answer to `after_moves`, unless the game has changed meanwhile."""
    if not game.computer_to_move or game.moves != after_moves:
        return None
    return store_change(tx, game, turns.play(game, COMPUTER, square, now), now)


def game_on_message(tx: Transaction, game_id: int, message_id: int) -> Game | None:
    """Return the game that a message should show: the one with this id, or its latest rematch."""
    game = games.get(tx, game_id)
    while game and game.series.next_id:
        game = games.get(tx, game.series.next_id)
    if game is None or game.message.id not in (None, message_id):
        return None
    return game


def repair(tx: Transaction, game: Game, now: int, message_id: int) -> Change | None:
    """Have a game shown again, after a press found this message out of date."""
    return refresh(tx, game.with_message(id=game.message.id or message_id), now)


def game_to_review(tx: Transaction, game_id: int) -> Game:
    """Return a finished game, and refuse an open one, whose review would be a hint."""
    game = games.get(tx, game_id)
    if game is None:
        raise Refused(Why.NO_SUCH_GAME)
    if not game.has_result or not game.moves:
        raise Refused(Why.NO_REVIEW)
    return game


def _with_message_details(game: Game, press: Press) -> Game:
    """Return a game with what a press reveals about its message. Refuse a press on another."""
    message = game.message
    is_its_message = message.id in (None, press.message_id)
    was_its_message = message.has_moved_from(press.message_id)
    if press.channel_id != message.channel_id or not (is_its_message or was_its_message):
        raise Refused(Why.ELSEWHERE, boards=[message])
    if game.series.next_id:
        was_between_members = game.is_binding and not game.against_computer
        raise Refused(Why.REMATCH_BEGUN if was_between_members else Why.GAME_OVER)
    return game.with_message(
        id=message.id or press.message_id,
        may_attach=press.may_attach,
        in_thread=press.in_thread,
    )


def _apply(game: Game, press: Press, defaults: TimeLimits, now: int) -> Game:
    """Return the game after a press, by the rules alone. For a rematch, that is a new game."""
    member = press.member
    match press.action:
        case "move" | "pick" if challenge.can_only_accept(game, member):
            return challenge.accept(game, member, now)
        case "move" if press.square is not None:
            return turns.play(game, member, press.square, now, press.moves_shown)
        case "pick" if challenge.can_join(game, member):
            accepted = challenge.accept(game, member, now)
            return turns.pick_board(accepted, member, press.square, press.moves_shown)
        case "pick" | "back":
            return turns.pick_board(game, member, press.square, press.moves_shown)
        case "decline" | "cancel":
            return challenge.decline(game, member, now)
        case "computer":
            level = game.settings.level or DEFAULT_LEVEL
            return challenge.seat_computer(game, member, level, now)
        case "rematch":
            clock = game.settings.new_clock(defaults)
            return rematch.request(game, member, press.mode, press.id, clock, now)
        case "harder":
            return rematch.at_next_level(game, member, press.id, now)
    raise Refused(Why.UNKNOWN_BUTTON)


def _check_and_store(tx: Transaction, before: Game, game: Game, member: int, now: int) -> Change:
    """Store a member's change to a game, within the limits on anyone whom it commits to play."""
    ended_for_room: tuple[Change, ...] = ()
    if joining := _joining_members(before, game, member):
        ended_for_room = _check_joining(tx, game, joining, now)
    if game.id != before.id:
        limits.check_channel(tx, game, now)
        games.save(tx, rematch.replaced_by(before, game.id))
    change = store_change(tx, before, game, now, actor=member)
    return change._replace(others=change.others + ended_for_room)


def _joining_members(before: Game, after: Game, presser: int) -> list[int]:
    """Return the members whom a press commits to a game, with the presser first."""
    if after.id != before.id:
        return [presser] + [member for member in after.seats.members if member != presser]
    has_accepted = after.accepted and not before.accepted and not after.against_computer
    if has_accepted or after.series.offer:
        return [presser]
    return []


def _game_being_joined(before: Game, after: Game, press: Press, now: int) -> Game:
    """Return the game in which a press takes a seat, as the host's seat checks should see it."""
    if after.series.offer:
        return rematch.game_on_offer(after, press.id, after.clock, now)
    if after.id != before.id:
        return after
    return before


def _check_joining(tx: Transaction, game: Game, joining: list[int], now: int) -> tuple[Change, ...]:
    """Refuse if either player is banned, or if one of those `joining` has too many games.

    Return the games against the computer that were ended to make room.
    """
    locks.members(tx, *game.seats.members)
    presser = joining[0]
    opponent = game.seats.of(other(game.seats.player_of(presser)))
    limits.check_not_banned(tx, game.message.guild_id, presser, opponent)

    to_end = []
    for member in joining:
        open_games = limits.counted_games(tx, member)
        if practice := limits.game_to_end_for_room(
            open_games, member, for_opponent=member != presser
        ):
            to_end.append(practice)
    if game.series.offer:  # no room is needed until the offer is accepted
        return ()
    return start.end_to_make_room(tx, to_end, now)
