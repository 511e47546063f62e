"""Simple solvers to check the product against, and a clock that ignores the machine's speed.

A value is for the player to move: 100 - n wins in n moves, n - 100 loses in n, and 0 is a tie.
"""

from functools import cache
from itertools import count
from random import Random

from tictactoe_bot.core.modes import replay
from tictactoe_bot.core.ultimate import DRAWN

LINES = [set(map(int, line)) for line in ("012", "345", "678", "036", "147", "258", "048", "246")]


def sign(value):
    """Return 1, 0 or -1."""
    if value == 0:
        return 0
    return 1 if value > 0 else -1


def move_value(position_value):
    """Convert a position's value into the value of the move that led to it."""
    return sign(position_value) - position_value


def result_within(moves_left, value):
    """Return 1, 0 or -1 for a value, counting a win or loss that comes too late as a tie."""
    moves_to_end = 100 - abs(value)
    return sign(value) if moves_to_end <= moves_left else 0


def best_of(values):
    """Return the squares that have the highest value."""
    highest = max(values.values())
    return {square for square, value in values.items() if value == highest}


def state_after(mode, moves):
    """Return X's marks, O's marks, and 0 if X is to move or 1 if O is."""
    x_marks = tuple(moves[0::2])
    o_marks = tuple(moves[1::2])
    if mode == "vanishing":
        return x_marks[-3:], o_marks[-3:], len(moves) % 2
    return frozenset(x_marks), frozenset(o_marks), len(moves) % 2


@cache
def solve(mode):
    """Solve classic, or vanishing without its move limit, using no code from the product.

    Return, for each state: moves that reach it, its value, and the value of each square.
    """
    paths, children, lost_states = explore(mode)
    values = dict.fromkeys(lost_states, -100)

    # Round n finds the states that end in exactly n moves. A state that is never found is a tie.
    unknown = {state: list(moves.values()) for state, moves in children.items() if moves}
    for length in count(1):
        if length % 2:  # a win needs one move to a state that is lost a move sooner
            value = 100 - length
            child_value = length - 1 - 100
            decided = [state for state in unknown if child_value in map(values.get, unknown[state])]
        else:  # a loss has only moves to states that are known to be won
            value = length - 100
            decided = [state for state in unknown if all(map(values.get, unknown[state]))]
        if not decided:
            break
        for state in decided:
            values[state] = value
            del unknown[state]

    solution = {}
    for state, moves in children.items():
        by_square = {square: move_value(values.get(child, 0)) for square, child in moves.items()}
        solution[state] = (paths[state], values.get(state, 0), by_square)
    return solution


def explore(mode):
    """Visit every state. Return moves to each, each one's children by square, and the lost ones."""
    paths = {state_after(mode, ()): ()}
    children = {}
    lost_states = []
    queue = list(paths)
    for state in queue:
        x_marks, o_marks, o_to_move = state
        last_mover_marks = set(x_marks if o_to_move else o_marks)
        children[state] = {}
        if any(map(last_mover_marks.issuperset, LINES)):
            lost_states.append(state)
            continue
        for square in set(range(9)).difference(x_marks, o_marks):
            path = (*paths[state], square)
            child = state_after(mode, path)
            children[state][square] = child
            if child not in paths:
                paths[child] = path
                queue.append(child)
    return paths, children, lost_states


def minimax(mode, moves, depth=99):
    """Return the value of each legal square, by trying every continuation for `depth` moves."""
    board = replay(mode, moves)
    values = dict.fromkeys(board.legal_moves(), 0)
    for square in values:
        if replay(mode, [*moves, square]).is_win(board.turn):
            values[square] = 99
        elif depth > 1:
            replies = minimax(mode, [*moves, square], depth - 1)
            values[square] = move_value(max(replies.values(), default=0))
    return values


def random_moves(mode, rng):
    """Return the moves of a whole game of random play."""
    board = replay(mode, [])
    moves = []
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
    """Return the moves of a game of ultimate in which a small board fills up with no line."""
    games = (random_moves("ultimate", Random(seed)) for seed in range(99))
    return next(moves for moves in games if DRAWN in replay("ultimate", moves).owners)
