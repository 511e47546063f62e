"""Gives the soak's server a games channel, and judges its post when all the games are over.

6. The channel holds one daily post, which has pinged nobody. It lists the same five members, with
   the same gains, as the month's leaderboard.
"""

import asyncio
import re

from bench.driver import RunningBot
from tests.channels import GAMES, configure, daily_posts
from tests.standin.message import Message
from tests.standin.payloads import KIM

CATCH_UP_SECONDS = 65


async def set_games_channel(bot: RunningBot) -> None:
    """Set the games channel. Call this before any disruption."""
    assert f"<#{GAMES}>" in await configure(bot.members, channel=GAMES)


async def daily_post_breaches(bot: RunningBot) -> list[str]:
    """Give the daily post time to show the last result, and return its breaches."""
    leaderboard = await bot.members.show(KIM, "ttt leaderboard", period="month", private=True)
    first_five = _entries_in(leaderboard)[:5]
    for _ in range(CATCH_UP_SECONDS):
        posts = daily_posts(bot.discord)
        if len(posts) == 1 and _entries_in(posts[0]) == first_five:
            break
        await asyncio.sleep(1)
    else:
        return [f"rule 6, not one post with the month's first five: {[p.text for p in posts]}"]
    if not first_five:
        return ["rule 6, no standings to compare: "]
    if posts[0].pinged:
        return ["rule 6, the post pinged: "]
    return []


def _entries_in(message: Message) -> list[str]:
    """Return the lines of a message that give a member's place and gain."""
    return re.findall(r"^\*\*\d+\.\*\* .*", message.text, flags=re.MULTILINE)
