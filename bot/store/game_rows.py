"""Converts between a Game and its row in the table of games. Every column is mapped by name."""

from typing import Any

from sqlalchemy import RowMapping

from ..game.clock import GameClock
from ..game.ending import Ending, Reason
from ..game.game import CupRound, Game, HostOptions, Series
from ..game.message import BoardMessage, Token
from ..game.seats import Seats
from . import settings


def to_game(row: RowMapping) -> Game:
    """Return the game in a row that has the columns of games, and its server's settings."""
    return Game(
        id=row["id"],
        mode=row["mode"],
        seats=_seats(row),
        clock=_clock(row),
        message=_message(row),
        series=_series(row),
        host_options=_host_options(row),
        cup=_cup(row),
        variant=row["variant"],
        version=row["version"],
        moves=tuple(int(square) for square in row["moves"].split()),
        picked_board=row["chosen"],
        ending=_ending(row),
        ping_id=row["ping_id"],
        settings=settings.from_joined(row),
    )


def to_row(game: Game) -> dict[str, Any]:
    """Return the values to store for a game, by column. Its id is not among them."""
    return {
        "mode": game.mode,
        "variant": game.variant,
        "version": game.version,
        "moves": " ".join(str(square) for square in game.moves),
        "chosen": game.picked_board,
        "ping_id": game.ping_id,
        **_seats_columns(game.seats),
        **_clock_columns(game.clock),
        **message_columns(game.message),
        **_series_columns(game.series),
        **_host_options_columns(game.host_options),
        **_cup_columns(game.cup),
        **_ending_columns(game.ending),
    }


def _seats(row: RowMapping) -> Seats:
    return Seats(
        x=row["x_id"],
        o=row["o_id"],
        challenger=row["challenger"],
        level=row["level"],
        accepted_at=row["accepted_at"],
    )


def _seats_columns(seats: Seats) -> dict[str, Any]:
    return {
        "x_id": seats.x,
        "o_id": seats.o,
        "challenger": seats.challenger,
        "level": seats.level,
        "accepted_at": seats.accepted_at,
    }


def _clock(row: RowMapping) -> GameClock:
    return GameClock(
        per_invite=row["invite_clock"],
        per_move=row["move_clock"],
        pace=row["pace"],
        moved_at=row["moved_at"],
        deadline=row["deadline"],
        warned=row["warned"],
        reminded=row["reminded"],
    )


def _clock_columns(clock: GameClock) -> dict[str, Any]:
    return {
        "invite_clock": clock.per_invite,
        "move_clock": clock.per_move,
        "pace": clock.pace,
        "moved_at": clock.moved_at,
        "deadline": clock.deadline,
        "warned": clock.warned,
        "reminded": clock.reminded,
    }


def _message(row: RowMapping) -> BoardMessage:
    return BoardMessage(
        first_game_id=row["first_game_id"],
        guild_id=row["guild_id"],
        channel_id=row["channel_id"],
        locale=row["locale"],
        bot_in_channel=row["joined"],
        may_attach=row["pictures"],
        token=_token(row),
        id=row["message_id"],
        earlier_id=row["earlier_message_id"],
        last_press=row["last_press"],
        shown_version=row["shown_version"],
        out_of_reach=row["out_of_reach"],
        due_at=row["due_at"],
        in_thread=row["in_thread"],
    )


def message_columns(message: BoardMessage) -> dict[str, Any]:
    """Return the values to store for a game's message, by column."""
    return {
        "first_game_id": message.first_game_id,
        "guild_id": message.guild_id,
        "channel_id": message.channel_id,
        "locale": message.locale,
        "joined": message.bot_in_channel,
        "pictures": message.may_attach,
        "message_id": message.id,
        "earlier_message_id": message.earlier_id,
        "last_press": message.last_press,
        "shown_version": message.shown_version,
        "out_of_reach": message.out_of_reach,
        "due_at": message.due_at,
        "in_thread": message.in_thread,
        **_token_columns(message.token),
    }


def _token(row: RowMapping) -> Token | None:
    if not row["token"]:
        return None
    return Token(
        secret=row["token"],
        expires=row["token_expires"],
        follow_up=row["token_follow_up"],
    )


def _token_columns(token: Token | None) -> dict[str, Any]:
    if token is None:
        return {"token": None, "token_expires": None, "token_follow_up": False}
    return {
        "token": token.secret,
        "token_expires": token.expires,
        "token_follow_up": token.follow_up,
    }


def _series(row: RowMapping) -> Series:
    return Series(
        x_wins=row["x_score"],
        o_wins=row["o_score"],
        ties=row["tie_score"],
        offer=row["offer"],
        next_id=row["rematch_id"],
        previous_id=row["previous_id"],
        tie_run=row["tie_run"],
        offer_mode=row["offer_mode"],
        called_off=row["called_off"],
    )


def _series_columns(series: Series) -> dict[str, Any]:
    return {
        "x_score": series.x_wins,
        "o_score": series.o_wins,
        "tie_score": series.ties,
        "offer": series.offer,
        "rematch_id": series.next_id,
        "previous_id": series.previous_id,
        "tie_run": series.tie_run,
        "offer_mode": series.offer_mode,
        "called_off": series.called_off,
    }


def _host_options(row: RowMapping) -> HostOptions:
    return HostOptions(
        note=row["note"],
        rematch=row["rematch"],
        from_host=row["hosted"],
        prearranged=row["arranged"],
    )


def _host_options_columns(options: HostOptions) -> dict[str, Any]:
    return {
        "note": options.note,
        "rematch": options.rematch,
        "hosted": options.from_host,
        "arranged": options.prearranged,
    }


def _cup(row: RowMapping) -> CupRound | None:
    if not row["cup_id"]:
        return None
    return CupRound(
        cup_id=row["cup_id"],
        cup_name=row["cup_name"],
        size=row["cup_round"],
        ties=row["cup_ties"],
        bracket_id=row["cup_message_id"],
    )


def _cup_columns(cup: CupRound | None) -> dict[str, Any]:
    if cup is None:
        return {}
    return {
        "cup_id": cup.cup_id,
        "cup_name": cup.cup_name,
        "cup_round": cup.size,
        "cup_ties": cup.ties,
        "cup_message_id": cup.bracket_id,
    }


def _ending(row: RowMapping) -> Ending | None:
    if not row["ending"]:
        return None
    return Ending(
        reason=Reason(row["ending"]),
        at=row["ended_at"],
        winner=row["winner"],
        remark=row["remark"],
        x_rating=row["x_rating"],
        x_change=row["x_change"],
        o_rating=row["o_rating"],
        o_change=row["o_change"],
        rated=row["rated"],
        cursor=row["result_cursor"],
    )


def _ending_columns(ending: Ending | None) -> dict[str, Any]:
    if ending is None:
        return {"winner": 0, "rated": False}  # the other columns may be NULL
    return {
        "ending": ending.reason,
        "ended_at": ending.at,
        "winner": ending.winner,
        "remark": ending.remark,
        "x_rating": ending.x_rating,
        "x_change": ending.x_change,
        "o_rating": ending.o_rating,
        "o_change": ending.o_change,
        "rated": ending.rated,
        "result_cursor": ending.cursor,
    }
