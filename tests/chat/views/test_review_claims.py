"""Every sentence of a review is true by a separate solver, or says what was not found."""

import re
from random import Random

import pytest

from tests.core.five_solver import result_after
from tests.core.reference import random_moves, result_within, solve, state_after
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


def true_result(mode, moves):
    """Return 1, 0 or -1 for the player to move after `moves`, by a separate solver."""
    if outcome := replay(mode, moves).outcome():
        return -1 if outcome.winner else 0
    if mode == "five":  # the emptiest boards would take minutes; bench/five.c confirms those
        return result_after(moves) if len(moves) > 4 else replay(mode, moves).forecast()
    _, _, values = solve(mode)[state_after(mode, moves)]
    return max(result_within(60 - len(moves), value) for value in values.values())


def screens(mode, moves, winner=None):
    """Yield the text of each step of a game's review. With a `winner`, the other has resigned."""
    outcome = replay(mode, moves).outcome()
    game = Game(1, mode, Seats(1, 2, 1), GameClock(1, 1), BoardMessage(1, 1, 1, "en", True, True))
    game = game._replace(moves=tuple(moves)).ended(Reason.RESIGNED, 0, winner or outcome.winner)
    game_review = review(mode, moves, seconds=0)
    for number in range(1, len(moves) + 1):
        view = review_view(game, game_review, number, language("en"), True, Appearance({}))
        yield "\n".join(getattr(item, "content", "") for item in view.walk_children())


def wins_for(board, player, square):
    """Return whether `player` would win by taking `square`, whoever is to move."""
    board = board.copy()
    board.move(player, square)
    return board.is_win(player)


def immediate_wins(board, player):
    """Return the squares on which `player` would win, whoever is to move."""
    return {square for square in board.legal_moves() if wins_for(board, player, square)}


def check_step(mode, moves, number, text, results, winner):
    """Check every claim in the `text` about move `number`.

    `results[n]` is the true result for the player to move after n moves.
    """
    board = replay(mode, moves[: number - 1])
    player = 2 - number % 2
    opponent = 3 - player
    played = moves[number - 1]
    after = board.after(played)
    best = results[number - 1]
    got = -results[number]
    square_named = {board.square_name(square): square for square in range(len(board.cells))}
    wins = immediate_wins(board, player)

    # Which moves are slips, and the verdict on one that is not.
    slips = [str(move) for move in range(1, len(results)) if results[move - 1] > -results[move]]
    assert re.findall(r"\d+", "".join(re.findall("slip: (.*)", text))) == slips
    assert bool(re.search("no other move|also wins|already lost|This won", text)) == (got == best)
    assert ("already lost" in text) == (best == -1)
    assert ("This won" in text) == after.is_win(player)
    assert ("also wins" in text) == (got == 1 and bool(wins) and not after.is_over())

    # A missed block.
    threats = immediate_wins(board, opponent)
    left_open = {square for square in threats if wins_for(after, opponent, square)}
    block = re.search(r"missed the block at (\w\d)", text)
    assert bool(block) == (best == -1 and bool(left_open) and played not in threats)
    if block:
        assert square_named[block[1]] in left_open

    # The opponent's winning reply.
    reply = re.search(r"winning reply is (\w\d)", text)
    assert bool(reply) == ("allowed a" in text)
    if reply:
        assert true_result(mode, [*moves[:number], square_named[reply[1]]]) == -1
    if "a fork" in text:
        assert len(immediate_wins(after.after(square_named[reply[1]]), opponent)) > 1
    open_line = re.search(r"let (.) win at once: (\w\d) completes the line (\S+)\.", text)
    if open_line:
        mark, last_square, line_names = open_line.groups()
        line = {square_named[name] for name in line_names.split("-")}
        cells = after.after(square_named[last_square]).cells
        assert {".XO"[cells[square]] for square in line} == {mark} != {".XO"[player]}
        assert line in map(set, board.lines)

    # The better square.
    better = re.search(r"(\w\d) would have (held|won)( at once)?", text)
    if better:
        name, verb, at_once = better.groups()
        claimed = 1 if verb == "won" else 0
        assert -true_result(mode, [*moves[: number - 1], square_named[name]]) == best == claimed
        if at_once:
            assert square_named[name] in wins
    else:
        assert got == best

    # What the slip cost, and the summary of the game.
    assert ("passed up a win in one" in text) == (got < best and bool(wins))
    if re.search("allowed a|win at once:|This decided", text):
        assert got == -1 < best
    if "slip away" in text:
        assert (best, got) == (1, 0)
    if "This decided" in text:
        assert (winner, set(results[number::2])) == (opponent, {1})
    if "level from the first" in text:
        assert set(results) == {0}
    if "could have been won" in text:
        assert any(results)


@pytest.mark.parametrize(("mode", "games"), [("classic", 40), ("vanishing", 20), ("five", 8)])
def test_every_claim_on_every_step_is_true(mode, games):
    rng = Random(20)
    for _ in range(games):
        moves = random_moves(mode, rng)
        results = [true_result(mode, moves[:count]) for count in range(len(moves) + 1)]
        played_out = len(moves), replay(mode, moves).outcome().winner
        resigned = rng.randrange(2, len(moves)), rng.choice((1, 2))
        for length, winner in played_out, resigned:
            for number, text in enumerate(screens(mode, moves[:length], winner), 1):
                check_step(mode, moves, number, text, results[: length + 1], winner)


def test_the_winner_of_a_resigned_game_is_told_of_a_slip_too():
    text = list(screens("classic", [0, 4, 1, 8, 7], winner=1))[4]
    assert ("C1 would have won" in text, "This decided" in text) == (True, False)


def test_a_slower_win_is_no_slip_but_the_quicker_one_is_named():
    text = list(screens("classic", [0, 4, 1, 8, 3, 2, 6]))[4]
    assert "This also wins, but more slowly.\n🟩 C1 would have won at once." in text


def test_ultimate_states_nothing_unproven_and_names_a_win_at_once():
    games = [random_moves("ultimate", Random(seed)) for seed in (*range(6), 7)]
    for moves in games:
        for number, text in enumerate(screens("ultimate", moves), 1):
            assert not re.search(
                "no other move|would have held|level from|slip away|This decided", text
            )
            if "gave away board" in text:
                board = replay("ultimate", moves[:number])
                assert not immediate_wins(board, board.turn)
    assert any("completes the line" in text for text in screens("ultimate", games[0]))


def boards_on_offer(board):
    """Return the names of the small boards that the player to move could win at once."""
    return {
        board.square_name(square)[:2]
        for square in board.legal_moves()
        if board.after(square).owners[square // 9] in (1, 2)
    }


def test_ultimate_names_a_board_that_was_given_away_only_if_the_better_move_gives_none():
    given = 0
    for seed in 1, 2, 7, 29, 34, 35:
        moves = random_moves("ultimate", Random(seed))
        for number, text in enumerate(screens("ultimate", moves), 1):
            claim = re.search(r"board (..)\.\nA winning reply is (..)/.*\n🟩 (\S+)", text)
            if claim:
                board = replay("ultimate", moves[: number - 1])
                (better,) = [
                    square
                    for square in board.legal_moves()
                    if board.square_name(square) == claim[3]
                ]
                assert claim[1] == claim[2] in boards_on_offer(board.after(moves[number - 1]))
                assert boards_on_offer(board.after(better)) == set()
                given += 1
            assert bool(claim) == ("gave away" in text)
    assert given >= 4
