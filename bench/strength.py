"""Measures the computer, against its lower levels, a novice and OpenSpiel's tree search.

python -m bench.strength ladder ultimate --games 40
python -m bench.strength novice five --games 1000
python -m bench.strength mcts ultimate --games 60 --simulations 20000
"""

import argparse
import random
import time
from collections import Counter
from collections.abc import Callable, Sequence
from itertools import pairwise
from statistics import mean

from tictactoe_bot import choose_move
from tictactoe_bot.core.computer import SKILLS
from tictactoe_bot.core.modes import MODES, replay
from tictactoe_bot.core.search.alphabeta import safe_moves

Player = Callable[[Sequence[int]], int]  # takes the moves so far, and returns the next

OPENSPIEL_GAMES = {
    "classic": "tic_tac_toe",
    "five": "mnk(m=5,n=5,k=4)",
    "ultimate": "ultimate_tic_tac_toe",
}


class Computer:
    """A player at one of the computer's levels, which records the CPU time of each move."""

    def __init__(self, mode: str, level: str, rng: random.Random, seconds: float) -> None:
        self.mode = mode
        self.level = level
        self.rng = rng
        self.seconds = seconds
        self.cpu_times: list[float] = []

    def __call__(self, moves: Sequence[int]) -> int:
        board = replay(self.mode, moves)
        start = time.process_time()
        square = choose_move(board, self.level, self.rng, self.seconds)
        self.cpu_times.append(time.process_time() - start)
        return square


def novice(mode: str, rng: random.Random) -> Player:
    """Return a player who takes a win, blocks one, and otherwise moves at random."""
    return lambda moves: rng.choice(safe_moves(replay(mode, moves).node()))


def openspiel_mcts(mode: str, simulations: int, seed: int) -> Player:
    """Return OpenSpiel's C++ MCTSBot as a player."""
    import pyspiel  # type: ignore[import-not-found]

    game = pyspiel.load_game(OPENSPIEL_GAMES[mode])
    bot = pyspiel.MCTSBot(
        game,
        pyspiel.RandomRolloutEvaluator(n_rollouts=1, seed=seed),
        uct_c=2,
        max_simulations=simulations,
        max_memory_mb=1000,
        solve=True,
        seed=seed,
        verbose=False,
    )

    def choose(moves: Sequence[int]) -> int:
        state = game.new_initial_state()
        if mode != "ultimate":
            for square in moves:
                state.apply_action(square)
            return int(bot.step(state))

        # OpenSpiel's action is a cell, and a free choice is two actions: the board, then the cell.
        def has_free_choice() -> bool:
            return "Forced board: any" in str(state)

        for square in moves:
            small_board, cell = divmod(square, 9)
            if has_free_choice():
                state.apply_action(small_board)
            state.apply_action(cell)
        if has_free_choice():
            small_board = bot.step(state)
            state.apply_action(small_board)
        else:
            small_board = moves[-1] % 9
        return int(9 * small_board + bot.step(state))

    return choose


def play(mode: str, first: Player, second: Player) -> int:
    """Play one game. Return 1 if `first` wins, -1 if `second` does, and 0 for a tie."""
    moves: list[int] = []
    board = replay(mode, moves)
    while not board.is_over():
        player = first if board.turn == 1 else second
        square = player(moves)
        if not board.is_legal(square):
            raise ValueError(f"{square} is not legal after {moves}")
        moves.append(square)
        board.move(board.turn, square)
    if board.is_tie():
        return 0
    return 1 if board.is_win(1) else -1


def match(computer: Computer, opponent: Player, opponent_name: str, games: int) -> None:
    """Play `games` with seats alternating, and print the running score."""
    tally: Counter[int] = Counter()  # by the result for `computer`: 1, 0 or -1
    for game in range(games):
        if game % 2 == 0:
            result = play(computer.mode, first=computer, second=opponent)
        else:
            result = -play(computer.mode, first=opponent, second=computer)
        tally[result] += 1
        print(
            f"{computer.mode}: {computer.level} against {opponent_name}:",
            f"{tally[1]} won, {tally[0]} tied, {tally[-1]} lost,",
            f"{(tally[1] + tally[0] / 2) / tally.total():.1%};",
            f"CPU a move {mean(computer.cpu_times):.3f} s,",
            f"at most {max(computer.cpu_times):.3f} s",
            end="  \r",
            flush=True,
        )
    print()


def main() -> None:
    """Run the matches that the command line asks for."""
    parser = argparse.ArgumentParser(description="Measure the computer's strength.")
    parser.add_argument("opponent", choices=["ladder", "novice", "mcts"])
    parser.add_argument("mode", choices=MODES)
    parser.add_argument("--games", type=int, default=60)
    parser.add_argument("--simulations", type=int, default=20_000, help="for each MCTS action")
    parser.add_argument("--seconds", type=float, default=1.0, help="for each of our moves")
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    rng = random.Random(args.seed)

    def computer(level: str) -> Computer:
        return Computer(args.mode, level, rng, args.seconds)

    if args.opponent == "ladder":
        for lower, higher in pairwise(SKILLS):
            match(computer(higher), computer(lower), lower, args.games)
    elif args.opponent == "novice":
        match(computer("medium"), novice(args.mode, rng), "a novice", args.games)
    elif args.mode in OPENSPIEL_GAMES:
        mcts = openspiel_mcts(args.mode, args.simulations, args.seed)
        match(computer("master"), mcts, f"MCTS at {args.simulations:,}", args.games)
    else:
        parser.error(f"OpenSpiel has no {args.mode} mode")


if __name__ == "__main__":
    main()
