"""Every sentence of a review is true by a separate solver, or says what was not found."""

import re
from random import Random

import pytest

from tests.core.reference import random_moves, sign, solve, state_after
from tests.core.test_five import truth
from tictactoe_bot.chat.views.faces import Appearance
from tictactoe_bot.chat.views.review import review_view
from tictactoe_bot.core.modes import replay
from tictactoe_bot.core.review import review
from tictactoe_bot.game.clock import GameClock
from tictactoe_bot.game.ending import Reason
from tictactoe_bot.game.game import Game
from tictactoe_bot.game.message import BoardMessage
from tictactoe_bot.game.seats import Seats
from tictactoe_bot.locales import language


def value(mode, moves):
    """The result for the player to move."""
    if outcome := replay(mode, moves).outcome():
        return -bool(outcome.winner)
    if mode == "five":  # the emptiest boards would take minutes; bench/five.c confirms those
        return truth(moves) if len(moves) > 4 else replay(mode, moves).forecast()
    scores = solve(mode)[state_after(mode, moves)][2].values()
    return max(sign(score) * (100 - abs(score) <= 60 - len(moves)) for score in scores)


def screens(mode, moves, winner=None):
    """The words of each step. With a `winner`, the other has resigned."""
    outcome = replay(mode, moves).outcome()
    game = Game(1, mode, Seats(1, 2, 1), GameClock(1, 1), BoardMessage(1, 1, 1, "en", True, True))
    game = game._replace(moves=tuple(moves)).ended(Reason.RESIGNED, 0, winner or outcome.winner)
    found = review(mode, moves, seconds=0)
    for number in range(1, len(moves) + 1):
        view = review_view(game, found, number, language("en"), True, Appearance({}))
        yield "\n".join(getattr(each, "content", "") for each in view.walk_children())


def wins_for(board, player, square):
    (board := board.copy()).move(player, square)
    return board.is_win(player)


def check_step(mode, moves, number, words, values, winner):
    board, player = replay(mode, moves[: number - 1]), 2 - number % 2
    after, best, got = board.after(moves[number - 1]), values[number - 1], -values[number]
    named = {board.square_name(square): square for square in range(len(board.cells))}
    wins = {each for each in board.legal_moves() if board.after(each).is_win(player)}
    slips = [str(n) for n in range(1, len(values)) if values[n - 1] > -values[n]]
    assert re.findall(r"\d+", "".join(re.findall("slip: (.*)", words))) == slips
    assert bool(re.search("no other move|also wins|already lost|This won", words)) == (got == best)
    assert ("already lost" in words) == (best == -1)
    assert ("This won" in words) == after.is_win(player)
    threats = {each for each in board.legal_moves() if wins_for(board, 3 - player, each)}
    left_open = {each for each in threats if wins_for(after, 3 - player, each)}
    found = re.search(r"missed the block at (\w\d)", words)
    assert bool(found) == (best == -1 and bool(left_open) and moves[number - 1] not in threats)
    assert not found or named[found[1]] in left_open
    found = re.search(r"winning reply is (\w\d)", words)
    assert bool(found) == ("allowed a" in words)
    if found:
        assert value(mode, [*moves[:number], named[found[1]]]) == -1
    if "a fork" in words:
        forked = after.after(named[found[1]])
        assert sum(wins_for(forked, 3 - player, each) for each in forked.legal_moves()) > 1
    assert ("also wins" in words) == (got == 1 and bool(wins) and not after.is_over())
    if found := re.search(r"(\w\d) would have (held|won)( at once)?", words):
        assert -value(mode, [*moves[: number - 1], named[found[1]]]) == best == (found[2] == "won")
        assert not found[3] or named[found[1]] in wins
    assert found or got == best
    assert ("passed up a win in one" in words) == (got < best and bool(wins))
    if found := re.search(r"let (.) win at once: (\w\d) completes the line (\S+)\.", words):
        line = {named[name] for name in found[3].split("-")}
        cells = after.after(named[found[2]]).cells
        assert {".XO"[cells[each]] for each in line} == {found[1]} != {".XO"[player]}
        assert line in map(set, board.lines)
    if re.search("allowed a|win at once:|This decided", words):
        assert got == -1 < best
    if "slip away" in words:
        assert (best, got) == (1, 0)
    if "This decided" in words:
        assert (winner, set(values[number::2])) == (3 - player, {1})
    assert "level from the first" not in words or set(values) == {0}
    assert "could have been won" not in words or any(values)


@pytest.mark.parametrize(("mode", "games"), [("classic", 40), ("vanishing", 20), ("five", 8)])
def test_every_claim_on_every_step_is_true(mode, games):
    rng = Random(20)
    for _ in range(games):
        moves = random_moves(mode, rng)
        values = [value(mode, moves[:count]) for count in range(len(moves) + 1)]
        played_out = len(moves), replay(mode, moves).outcome().winner
        for length, winner in played_out, (rng.randrange(2, len(moves)), rng.choice((1, 2))):
            for number, words in enumerate(screens(mode, moves[:length], winner), 1):
                check_step(mode, moves, number, words, values[: length + 1], winner)


def test_the_winner_of_a_resigned_game_is_told_of_a_slip_too():
    words = list(screens("classic", [0, 4, 1, 8, 7], winner=1))[4]
    assert ("C1 would have won" in words, "This decided" in words) == (True, False)


def test_a_slower_win_is_no_slip_but_the_quicker_one_is_named():
    words = list(screens("classic", [0, 4, 1, 8, 3, 2, 6]))[4]
    assert "This also wins, but more slowly.\n🟩 C1 would have won at once." in words


def test_ultimate_states_nothing_unproven_and_names_a_win_at_once():
    games = [random_moves("ultimate", Random(seed)) for seed in (*range(6), 7)]
    for moves in games:
        for number, words in enumerate(screens("ultimate", moves), 1):
            assert not re.search(
                "no other move|would have held|level from|slip away|This decided", words
            )
            if "gave away board" in words:
                board = replay("ultimate", moves[:number])
                assert not any(board.after(s).is_win(board.turn) for s in board.legal_moves())
    assert any("completes the line" in words for words in screens("ultimate", games[0]))


def boards_on_offer(board):
    """The small boards that the player to move could take."""
    squares = (
        each for each in board.legal_moves() if board.after(each).owners[each // 9] in (1, 2)
    )
    return {board.square_name(square)[:2] for square in squares}


def test_ultimate_names_a_board_that_was_given_away_only_if_the_better_move_gives_none():
    given = 0
    for seed in 1, 2, 7, 29, 34, 35:
        moves = random_moves("ultimate", Random(seed))
        for number, words in enumerate(screens("ultimate", moves), 1):
            if found := re.search(r"board (..)\.\nA winning reply is (..)/.*\n🟩 (\S+)", words):
                board = replay("ultimate", moves[: number - 1])
                (better,) = [s for s in board.legal_moves() if board.square_name(s) == found[3]]
                assert found[1] == found[2] in boards_on_offer(board.after(moves[number - 1]))
                assert boards_on_offer(board.after(better)) == set()
                given += 1
            assert bool(found) == ("gave away" in words)
    assert given >= 4
