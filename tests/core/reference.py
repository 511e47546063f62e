"""Plain solvers to check the product against, and a clock that ignores the machine's speed.

A value is for the player to move: 100 - n wins in n moves, n - 100 loses in n, and 0 is a tie.
"""

from functools import cache
from itertools import count
from random import Random

from tictactoe_bot.core.modes import replay
from tictactoe_bot.core.ultimate import DRAWN

LINES = [set(map(int, line)) for line in ("012", "345", "678", "036", "147", "258", "048", "246")]


def sign(value):
    return (value > 0) - (value < 0)


def before(value):
    """Turn a position's value into that of the move which led to it."""
    return sign(value) - value


def best_of(values):
    top = max(values.values())
    return {square for square, value in values.items() if value == top}


def state_after(mode, moves):
    """Return X's marks, O's marks, and 0 or 1 for whose turn it is."""
    xs, os = tuple(moves[0::2]), tuple(moves[1::2])
    if mode == "vanishing":
        return xs[-3:], os[-3:], len(moves) % 2
    return frozenset(xs), frozenset(os), len(moves) % 2


@cache
def solve(mode):
    """Solve classic, or vanishing without its cap, using no code from the product.

    Return, for each state: moves that reach it, its value, and the value of each square.
    """
    paths = {state_after(mode, ()): ()}
    children, values = {}, {}
    queue = list(paths)
    for state in queue:
        xs, os, turn = state
        last_mover = set(xs if turn else os)
        children[state] = {}
        if any(map(last_mover.issuperset, LINES)):
            values[state] = -100
            continue
        for square in set(range(9)).difference(xs, os):
            path = (*paths[state], square)
            child = children[state][square] = state_after(mode, path)
            if child not in paths:
                paths[child] = path
                queue.append(child)

    # Round n finds the states that end in exactly n moves. What is never found is a tie.
    unknown = {state: list(moves.values()) for state, moves in children.items() if moves}
    for length in count(1):
        if length % 2:
            found = [s for s, after in unknown.items() if length - 101 in map(values.get, after)]
        else:
            found = [s for s, after in unknown.items() if all(map(values.get, after))]
        if not found:
            break
        for state in found:
            values[state] = 100 - length if length % 2 else length - 100
            del unknown[state]

    return {
        state: (
            paths[state],
            values.get(state, 0),
            {square: before(values.get(child, 0)) for square, child in moves.items()},
        )
        for state, moves in children.items()
    }


def minimax(mode, moves, depth=99):
    """Return the value of each legal square, by trying every way on for `depth` moves."""
    board = replay(mode, moves)
    values = dict.fromkeys(board.legal_moves(), 0)
    for square in values:
        if replay(mode, [*moves, square]).is_win(board.turn):
            values[square] = 99
        elif depth > 1:
            replies = minimax(mode, [*moves, square], depth - 1)
            values[square] = before(max(replies.values(), default=0))
    return values


def random_moves(mode, rng):
    """Return the moves of a whole game of random play."""
    board, moves = replay(mode, []), []
    while legal := board.legal_moves():
        moves.append(rng.choice(legal))
        board.move(board.turn, moves[-1])
    return moves


def long_vanishing_game(rng, length):
    """Return `length` moves, none of which gives the opponent a forced win."""
    moves = [4]
    while len(moves) < length:
        _, _, values = solve("vanishing")[state_after("vanishing", moves)]
        moves.append(rng.choice(sorted(best_of(values))))
    return moves


def fake_clock(monkeypatch):
    """Make time pass only when it is read, a millisecond a reading. Return the clock."""
    clock = count(step=0.001).__next__
    monkeypatch.setattr("tictactoe_bot.core.search.alphabeta.monotonic", clock)
    monkeypatch.setattr("tictactoe_bot.core.review.monotonic", clock)
    return clock


@cache
def drawn_small_board():
    """Return the moves of a game of ultimate that has a small board full with no line."""
    games = (random_moves("ultimate", Random(seed)) for seed in range(99))
    return next(moves for moves in games if DRAWN in replay("ultimate", moves).owners)
