"""Solves puzzles by trying every move, with rules of its own and no code from the product."""

from functools import cache
from itertools import product

DIRECTIONS = ((0, 1), (1, 0), (1, 1), (1, -1))


def lines(side, length):
    """List every straight run of `length` squares on a grid, each as a set."""
    runs = []
    for row, column, (down, across) in product(range(side), range(side), DIRECTIONS):
        places = [(row + down * step, column + across * step) for step in range(length)]
        if all(0 <= y < side and 0 <= x < side for y, x in places):
            runs.append(frozenset(y * side + x for y, x in places))
    return runs


THREES = lines(3, 3)
FOURS = lines(5, 4)


@cache
def has_three(cells):
    """Return whether a frozenset of places on a grid of three by three contains a line."""
    return any(line <= cells for line in THREES)


def cells_in(squares, board):
    """Return the cells that `squares` take in one small board of ultimate."""
    return frozenset(square % 9 for square in squares if square // 9 == board)


def boards_won(squares):
    """Return the small boards of ultimate that one player's `squares` have won."""
    return frozenset(board for board in range(9) if has_three(cells_in(squares, board)))


def last_mover_won(mode, moves):
    """Return whether the last of `moves` won the game."""
    newest_first = moves[::-2]
    if mode == "five":
        return any(line.issubset(newest_first) for line in FOURS)
    if mode == "vanishing":
        return has_three(frozenset(newest_first[:3]))
    return has_three(boards_won(newest_first))


def legal_moves(mode, moves):
    """Return the squares that may follow `moves`, in a game that nobody has won."""
    if mode == "five":
        return set(range(25)).difference(moves)
    if mode == "vanishing":
        return set(range(9)).difference(moves[-6:])
    won = boards_won(moves[0::2]) | boards_won(moves[1::2])
    free = {square for square in range(81) if square // 9 not in won}.difference(moves)
    free_in_next_board = {square for square in free if square // 9 == moves[-1] % 9}
    return free_in_next_board or free


def wins_with(mode, moves, square, length):
    """Return whether the player to move wins within `length` moves by starting with `square`."""
    moves = (*moves, square)
    if last_mover_won(mode, moves):
        return True
    if length <= 1:
        return False
    answers = legal_moves(mode, moves)
    for answer in answers:
        answered = (*moves, answer)
        if last_mover_won(mode, answered):
            return False
        follow_ups = legal_moves(mode, answered)
        if not any(wins_with(mode, answered, follow_up, length - 1) for follow_up in follow_ups):
            return False
    return bool(answers)


def winning_first_moves(mode, moves, length):
    """Return every move with which the player to move wins within `length` of their own."""
    if not length:
        return set()
    squares = legal_moves(mode, moves)
    return {square for square in squares if wins_with(mode, tuple(moves), square, length)}
