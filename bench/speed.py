"""CPU, calls and memory for classic games, in turn with the baseline: `python -m bench.speed`."""

import argparse
import asyncio
import sys
from pathlib import Path
from random import Random
from statistics import median, quantiles

from bench.driver import Subject, running

BASELINE = (sys.executable, Path(__file__).with_name("baseline.py"))


async def cpu_per_game(subject: Subject, seed: int, games: int, at_once: int) -> float:
    """Return the CPU milliseconds that one whole game costs."""

    async def table(number: int) -> None:
        rng = Random(f"{seed} {number}")
        for _ in range(games // at_once):
            await subject.play_game(rng)

    before = subject.cpu()
    await asyncio.gather(*map(table, range(at_once)))
    await asyncio.sleep(0.05)
    return (subject.cpu() - before) * 1000 / (games // at_once * at_once)


async def bytes_per_open_game(subject: Subject, games: int) -> float:
    """Return how much the process grows for each game that is left open after two moves."""
    before = subject.memory()
    for _ in range(games):
        board, x = await subject.open_game()
        await subject.members.play(board, x, x + 1, "A1 B2")
    return (subject.memory() - before) / games


async def main(rounds: int, games: int, open_games: int) -> None:
    """Measure and print."""
    clocks = {"MOVE_SECONDS": 86400, "INVITE_SECONDS": 86400}
    async with running(**clocks) as bot, running(program=BASELINE) as baseline:
        both = (bot, baseline)
        for subject in both:
            await cpu_per_game(subject, -1, 100, 10)  # this warms it up
        for at_once in (1, 10):
            costs = [
                [await cpu_per_game(s, n, games, at_once) for s in both] for n in range(rounds)
            ]
            low, middle, high = quantiles(ours / theirs for ours, theirs in costs)
            ours, theirs = map(median, zip(*costs, strict=True))
            print(
                f"CPU for a game, {at_once} at a time: {ours:.1f} ms against {theirs:.1f} ms, "
                f"{middle:.2f}x (half of the rounds from {low:.2f} to {high:.2f})"
            )

        bot.discord.calls.clear()
        presses = sum([await bot.play_game(Random(seed)) for seed in range(games)])
        await asyncio.sleep(2)
        print(f"Calls: {len(bot.discord.calls)} for {games} commands and {presses} presses")

        ours, theirs = (subject.memory() / 1e6 for subject in both)
        print(f"Memory: {ours:.0f} MB against {theirs:.0f} MB, {ours / theirs:.2f}x")
        ours, theirs = [await bytes_per_open_game(subject, open_games) for subject in both]
        print(f"Memory for each of {open_games} open games: {ours:.0f} B against {theirs:.0f} B")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=60)
    parser.add_argument("--games", type=int, default=20, help="in each round")
    parser.add_argument("--open-games", type=int, default=5000)
    asyncio.run(main(**vars(parser.parse_args())))
