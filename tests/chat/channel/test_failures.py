"""A games channel under refusals, lost answers, kills and wrong clocks. It holds one post."""

import asyncio

import pytest

from tests.channels import (
    DAY,
    GAMES,
    MINUTE,
    configure,
    daily_posts,
    pass_midnight,
    seconds_to_midnight,
    set_channel,
    the_post,
)
from tests.cups import public_messages
from tests.databases import on_both, rows
from tests.standin.payloads import ADA, KIM, LIN, MANAGER
from tests.standin.process import until
from tests.standin.server import Fault

OTHER_CHANNEL = GAMES + 1
LOSSES = [
    ("hidden_channels", f"**View Channel** to post in <#{GAMES}>"),
    ("read_only_channels", f"**Send Messages** to post in <#{GAMES}>"),
    ("deleted_channels", "has been deleted"),
]


@on_both
@pytest.mark.parametrize(("loss", "cause"), LOSSES)
async def test_a_channel_is_refused_with_the_cause_and_nothing_changes(world, url, loss, cause):
    earlier = await set_channel(world, OTHER_CHANNEL)
    before = [rows(url, name) for name in ("ttt_servers", "ttt_posts", "ttt_games_channels")]
    getattr(world.discord, loss).add(GAMES)
    assert cause in await configure(world, channel=GAMES, mode="five")
    await world.wait(2 * MINUTE)
    assert public_messages(world.discord) == [earlier]
    assert [
        rows(url, name) for name in ("ttt_servers", "ttt_posts", "ttt_games_channels")
    ] == before


async def test_nothing_is_posted_if_another_option_is_refused(world, discord):
    assert "have to differ" in await configure(world, channel=GAMES, x_mark="⭕")
    assert discord.calls.count("post") == 0


@on_both
@pytest.mark.parametrize(("loss", "cause"), LOSSES)
async def test_a_lost_channel_is_reported_and_not_asked_again_that_day(world, discord, loss, cause):
    await set_channel(world)
    await world.win(ADA, LIN)
    await world.wait(MINUTE)
    assert "⚠️" not in await configure(world)
    getattr(discord, loss).add(GAMES)
    await pass_midnight(world)
    assert cause in await configure(world)

    await world.win(ADA, LIN)
    await configure(world, mode="five")
    await world.restart(after=MINUTE)
    discord.calls.clear()
    await world.wait(seconds_to_midnight(world.clock) - 1)
    assert discord.calls == []


@pytest.mark.parametrize(("loss", "cause"), [LOSSES[0], LOSSES[2]])
async def test_a_channel_that_is_hidden_or_deleted_is_reported_at_once(world, discord, loss, cause):
    await set_channel(world)
    getattr(discord, loss).add(GAMES)
    assert cause in await configure(world)


@pytest.mark.parametrize("loss", ["hidden_channels", "read_only_channels"])
@pytest.mark.parametrize("is_set_again", [False, True])
async def test_a_channel_that_comes_back_has_one_post(world, discord, loss, is_set_again):
    first = await set_channel(world)
    await world.win(ADA, LIN)
    getattr(discord, loss).add(GAMES)
    await world.wait(3 * DAY)
    getattr(discord, loss).clear()
    if is_set_again:
        await configure(world, channel=GAMES)
        await world.tick()
    else:
        await pass_midnight(world)
    assert the_post(discord) is not first
    assert "⚠️" not in await configure(world)


async def test_a_hidden_channel_costs_one_call_a_day(world, discord):
    await set_channel(world)
    discord.hidden_channels.add(GAMES)
    discord.calls.clear()
    await world.wait(3 * DAY)
    assert len(discord.calls) == 3


async def test_where_it_may_no_longer_send_the_old_post_is_edited_each_day(world, discord):
    post = await set_channel(world)
    await world.win(ADA, LIN)
    discord.read_only_channels.add(GAMES)
    await pass_midnight(world)
    await world.cog.forget(ADA)
    await pass_midnight(world)
    assert the_post(discord) is post
    assert "Puzzle 385 " in post.text
    assert post.listed == {LIN}


async def test_a_deleted_channel_is_never_asked_again(world, discord, url):
    await set_channel(world)
    discord.deleted_channels.add(GAMES)
    await pass_midnight(world)
    discord.calls.clear()
    await world.wait(3 * DAY)
    assert discord.calls == []
    assert rows(url, "ttt_posts") == []
    await set_channel(world, OTHER_CHANNEL)


async def test_reset_gives_up_on_a_post_that_it_cannot_reach(world, discord, url):
    await set_channel(world)
    discord.hidden_channels.add(GAMES)
    await configure(world, reset="channel")
    await world.tick()
    assert rows(url, "ttt_posts") == []


async def test_a_post_that_somebody_deleted_comes_back_at_its_next_change(world, discord):
    (await set_channel(world)).deleted = True
    await world.win(ADA, LIN)
    await world.wait(MINUTE)
    assert the_post(discord).listed == {ADA, LIN}


@pytest.fixture
async def at_midnight(world, clock):
    """A post that is about to be replaced, as the day has just turned. The loop has not run yet."""
    post = await set_channel(world)
    await world.win(ADA, LIN)
    await world.wait(seconds_to_midnight(clock) - 1)
    await world.skip(1)
    return post


@pytest.mark.parametrize("kind", ["post", "channel_edit", "channel_delete"])
@pytest.mark.parametrize("applied", [False, True])
async def test_a_call_with_no_clear_answer_is_repeated(world, discord, at_midnight, kind, applied):
    discord.faults[kind].append(Fault(503, applied=applied))
    await world.wait(MINUTE)
    assert not discord.faults[kind]
    assert at_midnight.deleted
    assert the_post(discord).listed == {ADA, LIN}


@on_both
async def test_a_bot_that_was_stopped_for_a_week_posts_once(world, discord, at_midnight):
    discord.calls.clear()
    await world.restart(after=7 * DAY)
    await world.wait(5 * MINUTE)
    assert "Puzzle 391 " in the_post(discord).text
    assert discord.calls.count("post") == 1


async def test_a_first_post_with_no_clear_answer_is_found(world, discord):
    discord.faults["post"].append(Fault(503, applied=True))
    assert f"<#{GAMES}>" in await configure(world, channel=GAMES)
    await world.restart(after=10 * MINUTE)
    await configure(world, reset="channel")
    await world.wait(MINUTE)
    assert daily_posts(discord) == []


async def test_a_kill_while_it_is_being_set_leaves_no_post_behind(world, discord, url):
    stall = Fault(until=asyncio.Event())
    discord.faults["post"].append(stall)
    await discord.command(KIM, "ttt-settings", MANAGER, channel=GAMES)
    await until(lambda: not discord.faults["post"])
    await world.restart(killed=True)
    stall.until.set()
    await until(lambda: daily_posts(discord))

    second = await configure(world, channel=GAMES)
    await world.wait(MINUTE)
    assert f"<#{GAMES}>" in second
    assert the_post(discord).id == rows(url, "ttt_posts")[0]["message_id"]


async def test_a_first_post_that_takes_minutes_is_not_lost(world, discord, clock, held):
    sending = held("post")
    command = await discord.command(KIM, "ttt-settings", MANAGER, channel=GAMES)
    await until(lambda: not discord.faults["post"])
    clock.fire_timers(within=3)  # so the command is deferred
    await command.answered.wait()
    searching = held("history")
    await world.skip(2 * MINUTE)
    await world.app.loop.tick()  # which finds a post that is not the server's
    await until(lambda: not discord.faults["history"])
    sending.set()
    await until(lambda: command.private)
    searching.set()
    await world.settle()
    await world.wait(3 * MINUTE)
    assert len(daily_posts(discord)) == 1


async def test_a_clock_that_is_set_back_over_midnight_posts_nothing_twice(
    world, discord, clock, at_midnight
):
    await world.wait(MINUTE)
    post = the_post(discord)
    clock.error = -3 * MINUTE
    await world.wait(10 * MINUTE)
    assert the_post(discord) is post
    assert "Puzzle 384 " in post.text


async def test_a_clock_that_was_a_year_ahead_stalls_nothing(world, discord, clock, url):
    await set_channel(world)
    (before,) = rows(url, "ttt_games_channels")
    clock.error = 365 * DAY
    await world.wait(5 * MINUTE)
    clock.error = 0
    await world.wait(5 * MINUTE)
    assert "Puzzle 383 " in the_post(discord).text
    assert rows(url, "ttt_games_channels") == [before]
