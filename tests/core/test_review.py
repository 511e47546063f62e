"""The review of a game."""

import pickle
import random

import pytest

from tests.core import reference
from tests.core.reference import minimax, random_moves, result_within, solve, state_after
from tictactoe_bot.core.modes import MODES, replay
from tictactoe_bot.core.review import Review, Slip, SlipReason, review


@pytest.fixture(autouse=True)
def clock(monkeypatch):
    return reference.fake_clock(monkeypatch)


def test_it_names_the_deciding_move_and_the_square_that_held():
    slip = Slip(number=2, player=2, square=1, better=4, reason=SlipReason.FORCED_LOSS, reply=4)
    assert review("classic", [0, 1, 4, 8, 6, 3, 2]) == Review(
        exact=True, decider=slip, missed=(), slips=(slip,), already_lost=(4, 6)
    )


def test_one_move_can_both_miss_a_win_and_lose():
    slip = Slip(number=5, player=1, square=8, better=2, reason=SlipReason.MISSED_LINE, reply=None)
    verdict = review("classic", [0, 3, 1, 4, 8, 5])
    assert verdict.decider == verdict.missed[-1] == slip


def test_a_resigned_game_has_a_decider_only_if_it_was_lost():
    assert review("classic", [0, 1]).decider.number == 2
    assert review("classic", [0, 4]) == Review(
        exact=True, decider=None, missed=(), slips=(), already_lost=()
    )


def test_a_player_who_never_had_a_holding_move_made_no_deciding_one():
    assert review("vanishing", [1, 4]) == Review(
        exact=True, decider=None, missed=(), slips=(), already_lost=(2,)
    )


def results(mode, moves):
    """Map each legal square to 1, 0 or -1 for the player to move."""
    _, _, values = solve(mode)[state_after(mode, moves)]
    moves_left = 60 - len(moves)
    return {square: result_within(moves_left, value) for square, value in values.items()}


def check_exact(mode, moves):
    """Check a game's review against the separate solver."""
    options = [results(mode, moves[:index]) for index in range(len(moves))]
    best = [max(choices.values()) for choices in options]
    got = [choices[square] for choices, square in zip(options, moves, strict=True)]
    missed = [index for index in range(len(moves)) if best[index] == 1 > got[index]]
    deciders = []
    for index in range(len(moves)):
        lost_from_here_on = set(got[index::2]) == {-1} and set(got[index + 1 :: 2]) <= {1}
        if best[index] > -1 and lost_from_here_on:
            deciders.append(index)

    verdict = review(mode, moves, seconds=0)
    slips = list(verdict.missed)
    if verdict.decider:
        slips.append(verdict.decider)
    assert verdict.exact
    assert [slip.number - 1 for slip in verdict.missed] == missed, moves
    assert [slip.number - 1 for slip in slips[len(missed) :]] == deciders, moves
    for slip in slips:
        index = slip.number - 1
        assert (slip.player, slip.square) == (1 + index % 2, moves[index])
        assert options[index][slip.better] == best[index]


@pytest.mark.parametrize("mode", ["classic", "vanishing"])
def test_it_agrees_with_the_plain_solver(mode):
    rng = random.Random(0)
    for _ in range(100):
        moves = random_moves(mode, rng)
        check_exact(mode, moves)
        check_exact(mode, moves[: rng.randrange(2, len(moves))])


def test_it_honours_the_move_limit_in_vanishing():
    rng = random.Random(0)
    for length in range(45, 60):
        moves = reference.long_vanishing_game(rng, length)
        while legal := replay("vanishing", moves).legal_moves():
            moves.append(rng.choice(legal))
        check_exact("vanishing", moves)


@pytest.mark.parametrize("seconds", [0, 1])
def test_an_estimate_blames_the_loser_and_offers_a_sound_square(seconds):
    mode = "ultimate"
    rng = random.Random(0)
    for _ in range(8):
        moves = random_moves(mode, rng)
        end = replay(mode, moves)
        verdict = review(mode, moves, seconds)
        assert not verdict.exact
        assert (verdict.decider is None) == end.is_tie()
        if slip := verdict.decider:
            assert slip.player == end.turn
            assert slip.better != slip.square == moves[slip.number - 1]
            assert minimax(mode, moves[: slip.number - 1], depth=2)[slip.better] >= 0


def test_in_five_a_slower_win_is_not_a_missed_one():
    # X has B2 and C2. O stays away, so X makes three with both ends open, and then wanders off.
    assert review("five", [6, 24, 7, 20]).decider.player == 2
    missed = review("five", [6, 24, 7, 20, 8, 5, 0, 9]).missed
    assert missed == ()  # X still wins by force


def test_it_keeps_to_its_time(clock):
    moves = random_moves("ultimate", random.Random(0))[:30]
    start = clock()
    review("ultimate", moves, seconds=3)
    assert 1 < clock() - start < 3.05


@pytest.mark.parametrize("mode", MODES)
def test_a_review_can_cross_to_another_process(mode):
    verdict = review(mode, random_moves(mode, random.Random(1)), seconds=0)
    assert pickle.loads(pickle.dumps(verdict)) == verdict


@pytest.mark.parametrize("moves", [[4, 4], [4, 9], [0, 3, 1, 4, 2, 5]])
def test_an_illegal_move_is_refused(moves):
    with pytest.raises(ValueError, match=f"move {len(moves)}, on square {moves[-1]}, is not legal"):
        review("classic", moves)
