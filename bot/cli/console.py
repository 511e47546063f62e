"""The game in a terminal."""

import re
from random import Random

from ..core.board import MARKS, Board
from ..core.computer import choose_move
from ..core.levels import Level
from ..core.modes import Mode, new_board, replay
from ..errors import SetupError
from ..standalone import terminal

MOST_TRIES = 100  # an input that is wrong this often in a row is not a person


def play(mode: Mode, level: Level | None, equals: bool) -> None:
    """Play one game. With a `level`, the computer is Player 2."""
    terminal.accept_any_bytes()
    board, moves, rng = new_board(mode), [], Random()
    if mode != "classic":
        print(f"{board.title}: {board.rule}")
    while (outcome := board.outcome()) is None:
        player = board.turn
        if level and player == 2:
            square = choose_move(board, level, rng)
            print(f"Player 2 (the computer) takes {square}.")
        else:
            print(f"\n{board.text(numbered=True)}\n")
            if board.fading is not None:
                print(f"Your mark on {board.fading} vanishes with this move.")
            if (answer := _ask(board, player)) is None:
                print("The game ends here.")
                return
            square = answer
        board.move(player, square)
        moves.append(square)
    print()
    board.print_board()
    print(f"\nPlayer {outcome.winner} wins" if outcome.winner else "\nIt's a tie")
    if equals:
        print(f"Final board == a replay of its moves: {board == replay(mode, moves)}")
        print(f"Final board == an empty board: {board == new_board(mode)}")


def _ask(board: Board, player: int) -> int | None:
    """Return a legal square, given by its number or its name, or None for `quit`."""
    last = len(board.cells) - 1
    numbers = {board.square_name(square): str(square) for square in range(last + 1)}
    for _ in range(MOST_TRIES):
        answer = terminal.ask(f"Player {player} ({MARKS[player]}), pick a square 0-{last}: ")
        if answer.lower() == "quit":
            return None
        answer = numbers.get(answer.upper(), answer)
        if not answer:
            print(f"That was empty. Type a number from 0 to {last}.")
        elif not re.fullmatch(r"[+-]?\d+", answer):
            print(f"That is not a number. Type one from 0 to {last}.")
        elif len(answer) > 9 or not 0 <= (square := int(answer)) <= last:
            print(f"That is out of range. The squares are 0 to {last}.")
        elif board.cells[square]:
            print(f"Square {square} is taken.")
        elif not board.is_legal(square):
            print(f"Square {square} is not in play this turn. Pick one that shows its number.")
        else:
            return square
    raise SetupError(f"None of the last {MOST_TRIES} answers was a move, so the game ends here.")
