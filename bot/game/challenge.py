"""What can happen to a challenge: it is accepted, given to the computer, or declined."""

from .ending import Reason
from .game import Game
from .refusals import Refused, Why
from .seats import COMPUTER, OPEN
from .turns import check_open


def can_join(game: Game, member: int) -> bool:
    """Return whether the game is a challenge that `member` could accept."""
    if game.ending or game.accepted:
        return False
    if game.seats.has(OPEN):
        return not game.seats.has(member)
    return game.seats.opponent_id == member


def can_only_accept(game: Game, member: int) -> bool:
    """Return whether `member` could accept the challenge, but the challenger has the next move."""
    return can_join(game, member) and game.turn == game.seats.challenger


def accept(game: Game, member: int, now: int) -> Game:
    """Return the game after `member` accepts it, or takes its open seat, without making a move."""
    seats = game.seats.with_seat(game.seats.invited, member)._replace(accepted_at=now)
    return game._replace(seats=seats).with_new_turn(now)


def seat_computer(game: Game, member: int, level: str, now: int) -> Game:
    """Return the game after its challenger gives the open seat to the computer."""
    check_open(game)
    game.seats.check_seated(member)
    if not game.seats.has(OPEN):
        raise Refused(Why.SEAT_TAKEN)
    seats = game.seats.with_seat(game.seats.invited, COMPUTER)._replace(level=level)
    return game._replace(seats=seats).with_clock(pace=None).with_new_turn(now)


def decline(game: Game, member: int, now: int) -> Game:
    """Return the game after `member` declines the challenge, or withdraws their own."""
    check_open(game)
    game.seats.check_seated(member)
    if game.is_binding:
        raise Refused(Why.UNDER_WAY)
    if member == game.seats.challenger_id:
        return game.ended(Reason.WITHDRAWN, now)
    return game.ended(Reason.DECLINED, now)
