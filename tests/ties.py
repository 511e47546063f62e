"""The rules about ties in docs/playing.md, for the audit. No code comes from the product."""

from tests.core.solver import FOURS, THREES, cells_in, has_three

MODES = ("classic", "vanishing", "five", "ultimate")
VANISHING_MOVE_LIMIT = 60


def is_tie(mode, moves):
    """Return whether a game with these moves is a tie, whatever the clock does."""
    if can_make_line(mode, moves, 1) or can_make_line(mode, moves, 2):
        return False
    if mode == "classic":  # it is played to the last square
        return len(moves) == 9
    if mode == "vanishing":  # and this to the last move
        return len(moves) == VANISHING_MOVE_LIMIT
    return True


def can_make_line(mode, moves, player):
    """Return whether `player` has made a line, or still might if the opponent let them."""
    own_moves = moves[player - 1 :: 2]
    opponent_moves = moves[2 - player :: 2]
    if mode == "vanishing":
        return _can_line_up_in_time(list(moves), player)
    if mode == "ultimate":
        boards = [board for board in range(9) if _can_win_board(board, own_moves, opponent_moves)]
        return has_three(frozenset(boards))

    square_count, lines = {"classic": (9, THREES), "five": (25, FOURS)}[mode]
    moves_in_a_full_game = len(range(player - 1, square_count, 2))
    moves_left = moves_in_a_full_game - len(own_moves)
    return any(
        line.isdisjoint(opponent_moves) and len(line.difference(own_moves)) <= moves_left
        for line in lines
    )


def _can_line_up_in_time(moves, player):
    """Return whether any way of playing out a game of vanishing gives `player` a line."""
    if has_three(frozenset(moves[player - 1 :: 2][-3:])):
        return True
    if has_three(frozenset(moves[2 - player :: 2][-3:])) or len(moves) == VANISHING_MOVE_LIMIT:
        return False
    if len(moves) < VANISHING_MOVE_LIMIT - 12:  # no mark blocks a line for as long as that
        return True
    free_squares = set(range(9)) - set(moves[-6:])
    return any(_can_line_up_in_time([*moves, square], player) for square in free_squares)


def _can_win_board(board, own_moves, opponent_moves):
    """Return whether a player has won a small board of ultimate, or has a line open in it."""
    blocked_cells = cells_in(opponent_moves, board)
    if has_three(blocked_cells):
        return False
    return any(line.isdisjoint(blocked_cells) for line in THREES)
