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
from tictactoe_bot.core.search.alphabeta import sound_moves

Player = Callable[[Sequence[int]], int]  # it takes the moves so far, and gives the next

OPENSPIEL_GAMES = {
    "classic": "tic_tac_toe",
    "five": "mnk(m=5,n=5,k=4)",
    "ultimate": "ultimate_tic_tac_toe",
}


class Computer:
    """One of our levels, with a stopwatch."""

    def __init__(self, mode: str, level: str, rng: random.Random, seconds: float) -> None:
        self.mode, self.level, self.rng, self.seconds = mode, level, rng, seconds
        self.times: list[float] = []

    def __call__(self, moves: Sequence[int]) -> int:
        board = replay(self.mode, moves)
        start = time.process_time()
        square = choose_move(board, self.level, self.rng, self.seconds)
        self.times.append(time.process_time() - start)
        return square


def novice(mode: str, rng: random.Random) -> Player:
    """Return a player who takes a win, blocks one, and otherwise moves at random."""
    return lambda moves: rng.choice(sound_moves(replay(mode, moves).node()))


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

        # OpenSpiel's action is a cell, and a free move is two actions: the board, then the cell.
        def is_free() -> bool:
            return "Forced board: any" in str(state)

        for small, cell in (divmod(square, 9) for square in moves):
            if is_free():
                state.apply_action(small)
            state.apply_action(cell)
        if is_free():
            state.apply_action(small := bot.step(state))
        else:
            small = moves[-1] % 9
        return int(9 * small + bot.step(state))

    return choose


def play(mode: str, first: Player, second: Player) -> int:
    """Play one game. Return 1 if `first` wins, -1 if `second` does, and 0 for a tie."""
    moves: list[int] = []
    while not (board := replay(mode, moves)).is_over():
        square = (first, second)[len(moves) % 2](moves)
        if not board.is_legal(square):
            raise ValueError(f"{square} is not legal after {moves}")
        moves.append(square)
    return board.is_win(1) - board.is_win(2)


def match(ours: Computer, theirs: Player, their_name: str, games: int) -> None:
    """Play `games` with seats alternating, and print the running score."""
    tally: Counter[int] = Counter()
    for game in range(games):
        tally[-play(ours.mode, theirs, ours) if game % 2 else play(ours.mode, ours, theirs)] += 1
        print(
            f"{ours.mode}: {ours.level} against {their_name}:",
            f"{tally[1]} won, {tally[0]} tied, {tally[-1]} lost,",
            f"{(tally[1] + tally[0] / 2) / tally.total():.1%};",
            f"CPU a move {mean(ours.times):.3f} s, at most {max(ours.times):.3f} s",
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
