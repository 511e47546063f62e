"""Time the joining and the start of a cup of 64: `python -m bench.full_cup`."""

import argparse
import asyncio
import time
from contextlib import ExitStack

from bench.driver import RunningBot, run_bot
from tests.cups import ORGANISER, live_boards, open_cup
from tests.standin.message import Message
from tests.standin.payloads import ADA
from tests.standin.process import answer, until
from tests.standin.proxy import far_away
from tictactoe_bot.game.cup import MAX_PLAYERS

CHANNEL_RATE_LIMIT = (5, 5)  # five calls in five seconds
ROUND_TRIP_MS = 20


async def measure_joining(bot: RunningBot, cup: Message, seconds: float) -> None:
    """Have 64 members press Join, evenly over this many seconds, and print how that went."""
    discord = bot.discord
    discord.calls.clear()
    presses = []
    for number in range(MAX_PLAYERS):
        presses.append(await discord.press(ADA + number, cup, "Join"))
        await asyncio.sleep(seconds / MAX_PLAYERS)
    last_pressed_at = time.monotonic()
    await until(lambda: len(cup.listed) == MAX_PLAYERS)
    listed_after = time.monotonic() - last_pressed_at

    slowest = max([(await answer(press)).seconds for press in presses])
    edits = discord.calls.count("channel_edit")
    print(f"The slowest first answer took {slowest * 1000:.0f} ms.")
    print(f"All were listed {listed_after:.1f} s after the last press, in {edits} edits.")


async def measure_start(bot: RunningBot, cup: Message) -> None:
    """Press Start, and print how long the first round's boards take to appear."""
    started_at = time.monotonic()
    await bot.members.press(ORGANISER, cup, "Start")
    await until(lambda: len(live_boards(bot.discord)) == MAX_PLAYERS // 2, seconds=120)
    print(f"The first round's boards were posted in {time.monotonic() - started_at:.0f} s.")


async def main(args: argparse.Namespace) -> None:
    """Run the bot under Discord's limits for a channel, and fill and start one cup."""
    with ExitStack() as stack:
        url = None
        if args.postgres:
            url = stack.enter_context(far_away(args.postgres, ROUND_TRIP_MS))
        async with run_bot(DATABASE_URL=url) as bot:
            bot.discord.limits.per_channel = CHANNEL_RATE_LIMIT
            cup = await open_cup(bot.members)
            await measure_joining(bot, cup, args.seconds)
            await measure_start(bot, cup)
            print(f"{bot.discord.limits.rejected} calls were over the channel's limit.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=5, help="the time in which all join")
    parser.add_argument("--postgres", help="the URL of an empty database, which is put 20 ms away")
    asyncio.run(main(parser.parse_args()))
