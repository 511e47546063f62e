"""The memory of all the bot's processes under a mixed load: `python -m bench.memory` (Linux)."""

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

from bench.driver import Subject, running
from tests.standin.payloads import HERE, MANAGER
from tests.standin.process import search_workers
from tictactoe_bot.core.levels import LEVELS
from tictactoe_bot.core.modes import MODES
from tictactoe_bot.workers.worker import IDLE_SECONDS


def in_all(subject: Subject) -> str:
    """Return the PSS of the bot and its children, in MB."""
    bot, sizes = psutil.Process(subject.bot.process.pid), []
    for process in (bot, *bot.children(recursive=True)):
        with suppress(psutil.Error):
            sizes.append(process.memory_full_info().pss / 1e6)
    return f"{sum(sizes):5.1f} MB ({' + '.join(f'{size:.1f}' for size in sizes)})"


async def play_people(subject: Subject, seed: int) -> None:
    """Play classic games without a pause."""
    rng = Random(seed)
    while True:
        await subject.play_game(rng)


async def play_the_computer(subject: Subject, member: int, mode: str, locale: str) -> None:
    """Play each level from master down, and look at the review, the stats and the puzzle."""
    rng, members, place = Random(member), subject.members, replace(HERE, locale=locale)
    for level in itertools.cycle(reversed(LEVELS)):
        board = await members.start(member, place, mode=mode, level=level)
        while free := board.free:
            await asyncio.sleep(0.2)
            await members.press(member, board, rng.choice(free))
        await members.press(member, board, board.buttons[-1]["custom_id"])
        for command in ("ttt stats", "ttt leaderboard", "ttt puzzle"):
            await members.command(member, command, place)


async def main(seconds: float) -> None:
    """Measure and print."""
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:2])  # two cores make one worker
    async with running() as subject:
        print(f"After a first start:  {in_all(subject)}")
        await subject.members.command(1, "ttt-settings", MANAGER, x_mark="🐱")
        locales = Random(1).sample([locale.value for locale in Locale], 2 * len(MODES))
        tables = [play_people(subject, seed) for seed in range(4)] + [
            play_the_computer(subject, member, mode, locale)
            for member, (mode, locale) in enumerate(zip([*MODES] * 2, locales, strict=True), 1)
        ]
        tasks, peak, end = list(map(asyncio.create_task, tables)), "", time.monotonic() + seconds
        while time.monotonic() < end:
            await asyncio.sleep(0.25)
            peak = max(peak, in_all(subject))
        for task in tasks:
            assert task.cancel(), task.exception()
        assert len(search_workers(subject.bot.process.pid)) == 1
        print(f"At the peak:          {peak}, in {len(subject.discord.exchanges)} interactions")
        await asyncio.sleep(IDLE_SECONDS + 5)
        print(f"After an idle minute: {in_all(subject)}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=120)
    asyncio.run(main(**vars(parser.parse_args())))
