"""Shortcuts for a games channel, with the bot in this process. Its clock starts on 15 January."""

from tests.cups import public_messages
from tests.standin.payloads import KIM, MANAGER
from tictactoe_bot.game.ratings import end_of_month, month_of

GAMES = 300_000_000_000_000_009  # the channel
MINUTE = 60
DAY = 24 * 60 * MINUTE


async def configure(members, place=MANAGER, **options):
    """Use /ttt-settings as Kim, a manager, and return the text of the answer."""
    return (await members.command(KIM, "ttt-settings", place, **options)).private


async def set_channel(world, channel=GAMES, **options):
    """Set the games channel, and return its post."""
    assert f"**Games channel**: <#{channel}>" in await configure(world, channel=channel, **options)
    return the_post(world.discord, channel)


def messages_in(discord, channel=GAMES):
    """Return the messages that a channel holds now, oldest first."""
    return [message for message in public_messages(discord) if message.place.channel == channel]


def daily_posts(discord, channel=GAMES):
    """Return the daily posts that a channel holds now."""
    return [message for message in messages_in(discord, channel) if "🧩" in message.text]


def the_post(discord, channel=GAMES):
    """Return a channel's daily post, and fail unless it has exactly one."""
    (post,) = daily_posts(discord, channel)
    return post


def champion_messages(discord, channel=GAMES):
    """Return the messages that have named a month's champions."""
    return [message for message in messages_in(discord, channel) if "👑" in message.content]


def seconds_to_midnight(clock):
    """Return the time that is left of the UTC day."""
    return DAY - clock.seconds % DAY


def seconds_to_month_end(clock):
    """Return the time that is left of the UTC month."""
    return end_of_month(month_of(clock.seconds * 1000)) // 1000 - clock.seconds


async def pass_midnight(world):
    """Let time pass until the next UTC day begins."""
    await world.wait(seconds_to_midnight(world.clock))


async def pass_minutes(world, minutes):
    """Let time pass, and run the loop once a minute. That is as often as a post is visited."""
    for _ in range(minutes):
        await world.skip(MINUTE)
        await world.tick()


async def skip_to_month_end(world):
    """Skip to the month's last day, and play in it. Then skip until the loop is due at its end."""
    await world.skip(seconds_to_month_end(world.clock) - 2 * MINUTE)
    await world.tick()
    await world.command(KIM, "ttt puzzle")
    await world.skip(2 * MINUTE)


async def pass_month_end(world):
    """Skip to the month's end, and let time pass until any champion has been named."""
    await skip_to_month_end(world)
    await world.tick()
    await pass_minutes(world, 1)
