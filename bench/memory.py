"""Measure the memory of all the bot's processes under a mixed load: `python -m bench.memory`.

It runs only on Linux.
"""

import argparse
import asyncio
import itertools
import os
import time
from contextlib import suppress
from dataclasses import replace
from random import Random

import psutil
from discord import Locale

from bench.driver import RunningBot, cancel_all, run_bot
from tests.standin.payloads import HERE, MANAGER
from tests.standin.process import search_workers
from tictactoe_bot.core.levels import LEVELS
from tictactoe_bot.core.modes import MODES
from tictactoe_bot.workers.worker import IDLE_SECONDS

CORES = 2  # with this many, the bot starts one search worker
CLASSIC_TABLES = 4
COMPUTER_GAMES_PER_MODE = 2


def process_sizes(bot: RunningBot) -> list[float]:
    """Return the proportional set size (PSS) of the bot and each of its children, in MB."""
    parent = psutil.Process(bot.pid)
    sizes = []
    for process in [parent, *parent.children(recursive=True)]:
        with suppress(psutil.Error):  # a child may have exited since it was listed
            sizes.append(process.memory_full_info().pss / 1e6)
    return sizes


def describe(sizes: list[float]) -> str:
    """Return the total of these sizes in MB, followed by each of them."""
    parts = " + ".join(f"{size:.1f}" for size in sizes)
    return f"{sum(sizes):5.1f} MB ({parts})"


async def play_classic_games(bot: RunningBot, seed: int) -> None:
    """Play classic games between members without a pause, until cancelled."""
    rng = Random(seed)
    while True:
        await bot.play_game(rng)


async def play_the_computer(bot: RunningBot, member: int, mode: str, locale: str) -> None:
    """Play each level from master down, until cancelled.

    After each game, look at its review, the stats, the leaderboard and the puzzle.
    """
    rng = Random(member)
    place = replace(HERE, locale=locale)
    for level in itertools.cycle(reversed(LEVELS)):
        board = await bot.members.start(member, place, mode=mode, level=level)
        while free_squares := board.free:
            await asyncio.sleep(0.2)
            await bot.members.press(member, board, rng.choice(free_squares))
        review_button = board.buttons[-1]["custom_id"]
        await bot.members.press(member, board, review_button)
        for command in ("ttt stats", "ttt leaderboard", "ttt puzzle"):
            await bot.members.command(member, command, place)


def start_load(bot: RunningBot) -> list[asyncio.Task[None]]:
    """Start games between members, and games against the computer in every mode."""
    tasks = [asyncio.create_task(play_classic_games(bot, seed)) for seed in range(CLASSIC_TABLES)]
    modes = list(MODES) * COMPUTER_GAMES_PER_MODE
    locales = Random(1).sample([locale.value for locale in Locale], len(modes))
    for member, (mode, locale) in enumerate(zip(modes, locales, strict=True), start=1):
        tasks.append(asyncio.create_task(play_the_computer(bot, member, mode, locale)))
    return tasks


async def watch_for_peak(bot: RunningBot, seconds: float) -> list[float]:
    """Watch the bot's processes, and return their sizes when the total was greatest."""
    peak: list[float] = []
    end = time.monotonic() + seconds
    while time.monotonic() < end:
        await asyncio.sleep(0.25)
        peak = max(peak, process_sizes(bot), key=sum)
    return peak


async def main(seconds: float) -> None:
    """Print the memory after a start, at its peak under load, and once the bot is idle again."""
    available_cores = sorted(os.sched_getaffinity(0))
    os.sched_setaffinity(0, available_cores[:CORES])  # the bot's process inherits this
    async with run_bot() as bot:
        print(f"After a first start:  {describe(process_sizes(bot))}")

        await bot.members.command(1, "ttt-settings", MANAGER, x_mark="🐱")
        tasks = start_load(bot)
        peak = await watch_for_peak(bot, seconds)
        cancel_all(tasks)
        assert len(search_workers(bot.pid)) == 1
        interactions = len(bot.discord.exchanges)
        print(f"At the peak:          {describe(peak)}, in {interactions} interactions")

        await asyncio.sleep(IDLE_SECONDS + 5)
        print(f"After an idle minute: {describe(process_sizes(bot))}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=120, help="how long the load lasts")
    asyncio.run(main(parser.parse_args().seconds))
