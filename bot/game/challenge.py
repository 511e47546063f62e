"""Answering a challenge."""

from .ending import Reason
from .game import Game
from .refusals import Refused, Why
from .seats import COMPUTER, OPEN
from .turns import check_open


def is_early(game: Game, member: int) -> bool:
    """Tell whether `member` could accept the challenge, but does not have the next move."""
    return can_join(game, member) and game.turn == game.seats.challenger


def can_join(game: Game, member: int) -> bool:
    """Tell whether the game is a challenge that `member` could accept."""
    seats = game.seats
    is_invited = seats.of(seats.invited) == member or (seats.has(OPEN) and not seats.has(member))
    return is_invited and not (game.ending or game.accepted)


def accept(game: Game, member: int, now: int) -> Game:
    """Accept the challenge, or take the open seat, without a move."""
    seats = game.seats.given(game.seats.invited, member)._replace(accepted_at=now)
    return game._replace(seats=seats).with_new_turn(now)


def seat_computer(game: Game, member: int, level: str, now: int) -> Game:
    """Give the open seat to the computer."""
    check_open(game)
    game.seats.player_of(member)
    if not game.seats.has(OPEN):
        raise Refused(Why.SEAT_TAKEN)
    seats = game.seats.given(game.seats.invited, COMPUTER)._replace(level=level)
    return game._replace(seats=seats).with_clock(pace=None).with_new_turn(now)


def decline(game: Game, member: int, now: int) -> Game:
    """Decline the challenge, or withdraw one's own."""
    check_open(game)
    withdraws = game.seats.player_of(member) == game.seats.challenger
    if game.is_binding:
        raise Refused(Why.UNDER_WAY)
    return game.ended(Reason.WITHDRAWN if withdraws else Reason.DECLINED, now)
