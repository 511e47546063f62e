"""`tictactoe play`: one game in a terminal."""

import re
from random import Random

from ..core.board import MARKS, Board
from ..core.computer import choose_move
from ..core.levels import Level
from ..core.modes import Mode, new_board, replay
from ..errors import SetupError
from ..standalone import terminal

MAX_WRONG_ANSWERS = 100  # input that is wrong this many times in a row does not come from a person

_COMPUTER_PLAYER = 2
_MAX_NUMBER_LENGTH = 9  # `int` raises on thousands of digits


def play(mode: Mode, level: Level | None, *, compare_boards: bool) -> None:
    """Play one game. With a `level`, the computer is Player 2.

    With `compare_boards`, show afterwards how the final board compares with others by `==`.
    """
    terminal.replace_undecodable_input()
    board = new_board(mode)
    moves = []
    rng = Random()
    if mode != "classic":
        print(f"{board.title}: {board.rule}")

    outcome = board.outcome()
    while outcome is None:
        square: int | None
        if level and board.turn == _COMPUTER_PLAYER:
            square = choose_move(board, level, rng)
            print(f"Player 2 (the computer) takes {square}.")
        else:
            _print_position(board)
            square = _ask_for_square(board)
        if square is None:
            print("The game ends here.")
            return
        board.move(board.turn, square)
        moves.append(square)
        outcome = board.outcome()

    print()
    board.print_board()
    print(f"\nPlayer {outcome.winner} wins" if outcome.winner else "\nIt's a tie")
    if compare_boards:
        print(f"Final board == a replay of its moves: {board == replay(mode, moves)}")
        print(f"Final board == an empty board: {board == new_board(mode)}")


def _print_position(board: Board) -> None:
    """Print the board with its open squares numbered, and say which mark is about to vanish."""
    print(f"\n{board.text(numbered=True)}\n")
    if board.fading is not None:
        print(f"Your mark on {board.fading} vanishes with this move.")


def _ask_for_square(board: Board) -> int | None:
    """Ask until the player gives a legal square's number or name. Return None for `quit`."""
    squares = range(len(board.cells))
    number_by_name = {board.square_name(square): str(square) for square in squares}
    prompt = f"Player {board.turn} ({MARKS[board.turn]}), pick a square 0-{squares[-1]}: "
    for _ in range(MAX_WRONG_ANSWERS):
        answer = terminal.ask(prompt)
        if answer.lower() == "quit":
            return None
        answer = number_by_name.get(answer.upper(), answer)
        problem = _find_problem(board, answer)
        if problem is None:
            return int(answer)
        print(problem)
    raise SetupError(
        f"None of the last {MAX_WRONG_ANSWERS} answers was a move, so the game ends here."
    )


def _find_problem(board: Board, answer: str) -> str | None:
    """Return why `answer` is not the number of a legal square, or None if it is one."""
    last_square = len(board.cells) - 1
    if not answer:
        return f"That was empty. Type a number from 0 to {last_square}."
    if not re.fullmatch(r"[+-]?\d+", answer):
        return f"That is not a number. Type one from 0 to {last_square}."
    if len(answer) > _MAX_NUMBER_LENGTH or not 0 <= int(answer) <= last_square:
        return f"That is out of range. The squares are 0 to {last_square}."
    square = int(answer)
    if board.cells[square]:
        return f"Square {square} is taken."
    if not board.is_legal(square):
        return f"Square {square} is not in play this turn. Pick one that shows its number."
    return None
