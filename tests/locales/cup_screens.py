"""Builds every screen of a cup, with the longest values that it can hold."""

from tictactoe_bot.chat.views import cup as views
from tictactoe_bot.chat.views.board import board_view
from tictactoe_bot.game.bracket import draw
from tictactoe_bot.game.cup import Cup, CupEnding
from tictactoe_bot.game.game import CupRound
from tictactoe_bot.game.post import Post
from tictactoe_bot.game.refusals import Refused, Why
from tictactoe_bot.game.seats import FORGOTTEN
from tictactoe_bot.service.matches import CupState

LONGEST_NAME = "🎉" * 50  # to Discord each of these is two characters, as is an escaped one


def cup_screens(game, appearance, reader):
    """Yield the screens in the language of `game`, which is a new game with the longest ids."""
    long_id = game.message.id
    post = Post(
        long_id, "cup", long_id, long_id, in_thread=True, locale=reader.code, message_id=long_id
    )
    cup = Cup(
        post=post,
        name=LONGEST_NAME,
        mode="ultimate",
        pace="daily",
        organiser=long_id,
        starts_at=game.clock.deadline,
        role_id=long_id,
        players=tuple(long_id - number for number in range(64)),
    )
    yield views.cup_view(CupState(cup, []))
    for ending in (CupEnding.TOO_FEW, CupEnding.CANCELLED):
        yield views.cup_view(CupState(cup._replace(name=None, ending=ending), []))
    for state in states_of(cup, game):
        yield views.cup_view(state, cannot_post=True)

    won = state.cup._replace(ending=CupEnding.WON)
    no_prize = Refused(Why.ROLE_HAS_POWER_IN_CHANNEL, role=f"<@&{long_id}>", channel=long_id)
    yield views.winner_text(won, no_prize)
    for players in (won.players, (FORGOTTEN,) * 64):
        yield views.cup_view(CupState(won._replace(players=players), []))
        yield views.winner_text(won._replace(players=players), None)

    for ties in range(3):
        in_cup = CupRound(long_id, LONGEST_NAME, size=64, ties=ties, bracket_id=long_id)
        yield board_view(game._replace(cup=in_cup, mode="ultimate"), appearance)
    yield views.opened_text(post, reader)
    yield views.removed_text(long_id, reader)
    yield views.leave_question(long_id, reader)
    yield views.left_view(reader)
    yield views.cancel_question(long_id, reader)
    yield views.cancelled_view([], reader)
    views.cannot_view(reader)
    views.cannot_send(post._replace(in_thread=False), reader)


def states_of(cup, game):
    """Yield a cup with byes, and then a full one as it is played out, with every game begun."""
    yield _with_games(cup._replace(bracket=draw(33)), game)
    cup = cup._replace(bracket=draw(64))
    for number in range(63):
        state = _with_games(cup, game)
        if number % 8 == 0:
            yield state
        bracket = state.cup.bracket
        if number % 2:
            bracket = bracket.without(bracket.seeds_in(number)[1])
        for _ in range(3):  # with no walkover, that is enough for the better seed to go through
            bracket = bracket.after_game(number, None)
        cup = cup._replace(bracket=bracket)
    yield CupState(cup, [])


def _with_games(cup, game):
    bracket = cup.bracket
    for pairing in bracket.pairings():
        bracket = bracket.with_game(pairing.match_number, game_id=pairing.match_number + 1)
    games = [game._replace(id=game_id) for game_id in bracket.game_ids.values()]
    return CupState(cup._replace(bracket=bracket), games)
