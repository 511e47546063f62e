"""A bracket ends with one winner, whatever its size and whatever happens in its games."""

from collections import Counter
from itertools import count
from random import Random

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from tictactoe_bot.game.bracket import UNKNOWN, WonBy, draw

X_WINS, O_WINS, TIE, NO_RESULT = 1, 2, 0, None
SIZES = range(2, 65)


def begin_games(bracket, ids):
    for pairing in bracket.pairings():
        bracket = bracket.with_game(pairing.match_number, next(ids))
    return bracket


def losers_of(bracket):
    return {
        seed
        for number, match in enumerate(bracket.matches)
        for seed in bracket.seeds_in(number)
        if match.winner not in (UNKNOWN, seed)
    }


def one_match(*results):
    """Play a cup of two. Return the seeds of X and O in each game, and the match."""
    bracket = draw(2)
    sides = []
    for game_id, result in enumerate(results, 1):
        (pairing,) = bracket.pairings()
        sides.append((pairing.x, pairing.o))
        bracket = bracket.with_game(0, game_id).after_game(0, result)
    assert bracket.pairings() == []
    return sides, bracket.matches[0]


@settings(derandomize=True, max_examples=200, deadline=None, database=None)
@given(
    size=st.sampled_from(SIZES),
    seed=st.integers(),
    results=st.lists(st.sampled_from([X_WINS, O_WINS, TIE, NO_RESULT]), min_size=1, max_size=6),
    leave_chance=st.sampled_from([0, 0.1, 0.9]),
)
@example(size=64, seed=0, results=[TIE], leave_chance=0)
@example(size=33, seed=0, results=[NO_RESULT], leave_chance=0)
@example(size=64, seed=0, results=[TIE], leave_chance=1)
def test_it_ends_with_one_winner_and_nobody_is_in_two_games(size, seed, results, leave_chance):
    rng = Random(seed)
    ids = count(1)
    bracket = begin_games(draw(size), ids)
    still_in = set(range(1, size + 1))
    games_counted = Counter()
    for _ in range(6 * size):  # a match has at most five games, and a player leaves once
        if bracket.winner:
            break
        playing = [seed for number in bracket.game_ids for seed in bracket.seeds_in(number)]
        assert playing, "a cup that has not ended has a game in progress"
        assert len(playing) == len(set(playing))

        if rng.random() < leave_chance:
            bracket = bracket.without(rng.choice(sorted(still_in)))
        else:
            number = rng.choice(list(bracket.game_ids))
            result = rng.choice(results)
            games_counted[number, result is NO_RESULT] += 1
            bracket = bracket.after_game(number, result)

        now_in = still_in - bracket.withdrawn - losers_of(bracket)
        assert len(still_in - now_in) <= 1, "one event puts at most one player out"
        still_in = now_in
        assert all({pairing.x, pairing.o} <= still_in for pairing in bracket.pairings())
        bracket = begin_games(bracket, ids)

    assert still_in == {bracket.winner}
    assert [seed for seed in range(1, size + 1) if bracket.is_still_in(seed)] == [bracket.winner]
    assert all(match.winner for match in bracket.matches)
    assert max(games_counted.values(), default=0) <= 3


@pytest.mark.parametrize("size", SIZES)
def test_byes_go_to_the_top_seeds_and_only_in_the_first_round(size):
    bracket = draw(size)
    places = bracket.round_size(0)
    assert places // 2 < size <= places
    ids = count(1)
    while not bracket.winner:  # the better seed wins every game
        bracket = begin_games(bracket, ids)
        bracket = bracket.after_game(min(bracket.game_ids), X_WINS)

    byes = {
        match.winner: bracket.round_size(number)
        for number, match in enumerate(bracket.matches)
        if match.won_by is WonBy.BYE
    }
    assert byes == dict.fromkeys(range(1, places - size + 1), places)
    for number in range(len(bracket.matches)):  # in each round the best left meets the worst left
        assert sum(bracket.seeds_in(number)) == bracket.round_size(number) + 1


def test_a_match_begins_as_soon_as_both_its_players_are_known():
    bracket = draw(5)
    assert [(pairing.x, pairing.o) for pairing in bracket.pairings()] == [(4, 5), (2, 3)]
    assert bracket.seeds_in(4) == (1, UNKNOWN)


@pytest.mark.parametrize(("decider", "winner"), [(X_WINS, 1), (O_WINS, 2), (TIE, 2)])
def test_each_tie_swaps_the_sides_and_a_third_goes_to_o(decider, winner):
    sides, match = one_match(TIE, TIE, decider)
    assert sides == [(1, 2), (2, 1), (1, 2)]
    assert (match.winner, match.won_by) == (winner, WonBy.PLAY)


def test_a_game_with_no_result_is_repeated_until_the_third():
    sides, match = one_match(NO_RESULT, TIE, NO_RESULT, NO_RESULT)
    assert sides == [(1, 2), (1, 2), (2, 1), (2, 1)]
    assert (match.winner, match.won_by) == (1, WonBy.SEED)


def test_a_game_that_outlasts_a_walkover_delays_the_next_and_changes_nothing():
    bracket = draw(3).with_game(1, game_id=7).without(2)
    assert bracket.seeds_in(2) == (1, 3)
    assert bracket.pairings() == []
    bracket = bracket.after_game(1, X_WINS)
    assert [(pairing.x, pairing.o) for pairing in bracket.pairings()] == [(1, 3)]
