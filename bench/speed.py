"""Compare the CPU and memory of classic games with the baseline's: `python -m bench.speed`.

The two bots are measured alternately, so that a change in the machine's speed affects both.
"""

import argparse
import asyncio
import sys
from pathlib import Path
from random import Random
from statistics import median, quantiles

from bench.driver import DAY_LONG_TIME_LIMITS, RunningBot, run_bot

BASELINE_COMMAND = (sys.executable, Path(__file__).with_name("baseline.py"))


async def cpu_ms_per_game(bot: RunningBot, *, seed: int, games: int, at_once: int) -> float:
    """Play games, `at_once` at a time, and return the CPU milliseconds that each cost."""
    games_per_table = games // at_once

    async def play_at_table(table_number: int) -> None:
        rng = Random(f"{seed} {table_number}")
        for _ in range(games_per_table):
            await bot.play_game(rng)

    cpu_before = bot.cpu_seconds()
    await asyncio.gather(*(play_at_table(number) for number in range(at_once)))
    await asyncio.sleep(0.05)
    return (bot.cpu_seconds() - cpu_before) * 1000 / (games_per_table * at_once)


async def bytes_per_open_game(bot: RunningBot, games: int) -> float:
    """Return how much the process grows for each game that is left open after two moves."""
    memory_before = bot.memory_bytes()
    for _ in range(games):
        game = await bot.open_game()
        await bot.members.play(game.board, game.x_id, game.o_id, "A1 B2")
    return (bot.memory_bytes() - memory_before) / games


async def compare_cpu(
    bot: RunningBot, baseline: RunningBot, *, rounds: int, games: int, at_once: int
) -> None:
    """Have both bots play the same games in each round, and print what a game costs them."""
    bot_costs = []
    baseline_costs = []
    ratios = []
    for seed in range(rounds):
        bot_ms = await cpu_ms_per_game(bot, seed=seed, games=games, at_once=at_once)
        baseline_ms = await cpu_ms_per_game(baseline, seed=seed, games=games, at_once=at_once)
        bot_costs.append(bot_ms)
        baseline_costs.append(baseline_ms)
        ratios.append(bot_ms / baseline_ms)
    lower_quartile, median_ratio, upper_quartile = quantiles(ratios)
    print(
        f"CPU for a game, {at_once} at a time: "
        f"{median(bot_costs):.1f} ms against {median(baseline_costs):.1f} ms, {median_ratio:.2f}x "
        f"(half of the rounds from {lower_quartile:.2f} to {upper_quartile:.2f})"
    )


async def count_calls(bot: RunningBot, games: int) -> None:
    """Play games, and print how many calls the bot made to Discord."""
    bot.discord.calls.clear()
    presses = 0
    for seed in range(games):
        presses += await bot.play_game(Random(seed))
    await asyncio.sleep(2)  # any call that follows an answer counts too
    print(f"Calls: {len(bot.discord.calls)} for {games} commands and {presses} presses")


async def compare_memory(bot: RunningBot, baseline: RunningBot, open_games: int) -> None:
    """Print the memory of both bots, and how much each open game adds to it."""
    bot_mb = bot.memory_bytes() / 1e6
    baseline_mb = baseline.memory_bytes() / 1e6
    print(f"Memory: {bot_mb:.0f} MB against {baseline_mb:.0f} MB, {bot_mb / baseline_mb:.2f}x")
    bot_bytes = await bytes_per_open_game(bot, open_games)
    baseline_bytes = await bytes_per_open_game(baseline, open_games)
    print(
        f"Memory for each of {open_games} open games: "
        f"{bot_bytes:.0f} B against {baseline_bytes:.0f} B"
    )


async def main(rounds: int, games: int, open_games: int) -> None:
    """Start both bots, warm them up, and print every measurement."""
    async with (
        run_bot(**DAY_LONG_TIME_LIMITS) as bot,
        run_bot(program=BASELINE_COMMAND) as baseline,
    ):
        for cold_bot in (bot, baseline):
            await cpu_ms_per_game(cold_bot, seed=-1, games=100, at_once=10)
        for at_once in (1, 10):
            await compare_cpu(bot, baseline, rounds=rounds, games=games, at_once=at_once)
        await count_calls(bot, games)
        await compare_memory(bot, baseline, open_games)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=60)
    parser.add_argument("--games", type=int, default=20, help="games in each round")
    parser.add_argument("--open-games", type=int, default=5000)
    args = parser.parse_args()
    asyncio.run(main(rounds=args.rounds, games=args.games, open_games=args.open_games))
