"""Builds every screen of a games channel, with the longest values that it can hold."""

from dataclasses import replace

from tictactoe_bot.chat.views.daily import champions_text, daily_view
from tictactoe_bot.chat.views.settings import settings_view
from tictactoe_bot.core.puzzle import FIRST_DAY
from tictactoe_bot.game.post import Post
from tictactoe_bot.game.refusals import Refused, Why
from tictactoe_bot.game.settings import TimeLimits
from tictactoe_bot.service.daily import Champions, Today
from tictactoe_bot.store.leaderboards import Entry, MonthlyLeaderboard


def channel_screens(settings, appearance, reader):
    """Yield the screens in the language `reader`. The ids in `settings` are the longest."""
    long_id = settings.channel
    post = Post(long_id, "daily", long_id, long_id, in_thread=False, locale=reader.code)
    entry = Entry(long_id, rating=9999, wins=9999, losses=9999, ties=9999, gain=-9999)
    for day in range(FIRST_DAY, FIRST_DAY + 7):  # a week has a puzzle of each mode
        today = Today(post, settings, day, leaders=[(5, entry)] * 5)
        yield daily_view(today, reader, appearance)
        yield daily_view(today._replace(leaders=[]), reader, appearance._replace(pictures=False))

    leaderboard = MonthlyLeaderboard(long_id, "five", month=12 * 2027 + 8)
    no_prize = Refused(Why.ROLE_HAS_POWER_IN_CHANNEL, role=f"<@&{long_id}>", channel=long_id)
    for count in (1, 1000):
        champions = Champions(leaderboard, [long_id - number for number in range(count)], gain=9999)
        yield champions_text(champions, long_id, no_prize, reader)
        yield champions_text(champions, long_id, champions.members, reader)

    rejected = Refused(Why.POST_REJECTED, channel=f"<#{long_id}>")
    yield settings_view(settings, TimeLimits(), reader, cannot_post=rejected)
    yield settings_view(replace(settings, channel=None), TimeLimits(), reader)
