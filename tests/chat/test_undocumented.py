"""What the bot uses of discord.py beyond its documented API is still there, and still works."""

import inspect

import discord
import pytest
from discord.backoff import ExponentialBackoff

from tests.databases import rows
from tests.snippets import ROOT
from tests.standin.payloads import ADA, LIN, TOKEN
from tests.standin.process import until
from tictactoe_bot.chat import undocumented


async def test_a_heartbeat_can_be_sent_and_its_answer_is_heard(world):
    before = undocumented.last_frame_time(world.bot, 0)
    await undocumented.send_heartbeat(world.bot, 0)
    await until(lambda: undocumented.last_frame_time(world.bot, 0) > before)


async def test_room_for_heartbeats_comes_out_of_what_the_host_may_send(world):
    assert undocumented.reserve_heartbeats(world.bot, 0)
    for _ in range(78):  # logging in took two
        assert not world.bot.is_ws_ratelimited()
        await world.bot.change_presence()
    assert world.bot.is_ws_ratelimited()


async def test_the_wait_before_reconnecting_can_be_capped(world):
    shard = world.bot.get_shard(0)
    undocumented.limit_backoff(shard, 3)
    backoff = shard._parent._backoff
    assert isinstance(backoff, ExponentialBackoff)
    assert max(backoff.delay() for _ in range(100)) <= 8


async def test_a_token_s_webhook_reaches_its_response_without_an_id(world):
    start = await world.command(ADA, "tictactoe", opponent=LIN)
    webhook = undocumented.webhook_for(world.bot, start.event["token"])
    assert (await webhook.fetch_message(undocumented.ORIGINAL)).id == start.original.id


async def test_a_token_s_webhook_has_the_client_s_proxy():
    async with discord.Client(intents=discord.Intents.none(), proxy="http://127.0.0.1:9") as client:
        client.http._HTTPClient__session = object()  # as after a login
        assert undocumented.webhook_for(client, "token").proxy == "http://127.0.0.1:9"
        client.http._HTTPClient__session = None


async def test_one_command_can_be_written_listed_and_deleted(world):
    command = {"type": 1, "name": "a", "description": "A", "name_localizations": {"de": "b"}}
    command_id = await undocumented.write_command(world.bot, command)
    assert (await undocumented.list_commands(world.bot))[0]["name_localizations"] == {"de": "b"}
    await undocumented.delete_command(world.bot, command_id)
    assert await undocumented.list_commands(world.bot) == []


async def test_the_gateway_advice_has_the_shards_and_the_logins(world, discord):
    shards, logins = await undocumented.gateway_advice(world.bot)
    assert shards == 1
    assert logins.remaining == 1000
    assert f":{discord.port}/" in undocumented.api_address()


def test_the_warnings_about_voice_still_go_by_their_flags():
    assert all(flag in inspect.getsource(discord.Client) for flag in ("warn_nacl", "warn_dave"))


async def test_the_servers_are_listed_with_their_permissions(world):
    assert await undocumented.list_servers(world.bot) == [("Games", discord.Permissions(8))]


async def test_a_failed_login_s_session_can_be_dropped_without_its_connector(world):
    async with discord.Client(intents=discord.Intents.none()) as client:
        undocumented.drop_session(client)  # there is none yet
        with pytest.raises(discord.LoginFailure):
            await client.login("wrong")
        failed = client.http._HTTPClient__session
        undocumented.drop_session(client)
        await client.login(TOKEN)
        assert failed.closed


async def test_a_bot_s_listeners_can_be_listed(world):
    async def listener():
        pass

    world.bot.add_listener(listener, "on_nothing")
    assert undocumented.listeners(world.bot, "on_nothing") == [listener]


def rename_last_recv(bot, monkeypatch):
    keep_alive = undocumented._keep_alive(bot, 0)
    monkeypatch.setattr(keep_alive, "tick", lambda: None)
    monkeypatch.delattr(keep_alive, "_last_recv")


def rename_keep_alive(bot, monkeypatch):
    monkeypatch.delattr(bot._get_websocket(shard_id=0), "_keep_alive")


def rename_get_websocket(bot, monkeypatch):
    monkeypatch.delattr(discord.AutoShardedClient, "_get_websocket")
    monkeypatch.delattr(discord.Client, "_get_websocket")


def rename_beat(bot, monkeypatch):
    monkeypatch.delattr(discord.gateway.KeepAliveHandler, "beat")


def rename_rate_limiter(bot, monkeypatch):
    monkeypatch.delattr(bot._get_websocket(shard_id=0), "_rate_limiter")


@pytest.mark.logs_errors
@pytest.mark.parametrize(
    "rename",
    [rename_last_recv, rename_keep_alive, rename_get_websocket, rename_beat, rename_rate_limiter],
)
async def test_if_discord_py_renames_what_guards_a_clock_that_is_logged_and_nobody_loses(
    world, caplog, url, rename
):
    await world.start_binding_game()
    with pytest.MonkeyPatch.context() as monkeypatch:
        rename(world.bot, monkeypatch)
        await world.wait(300)
    assert [game["ending"] for game in rows(url, "ttt_games")] == [None]
    (error,) = [record.getMessage() for record in caplog.records if record.levelname == "ERROR"]
    assert f"install discord.py=={undocumented.KNOWN_VERSION}" in error


async def test_limit_backoff_raises_if_discord_py_renames_the_attribute_that_it_sets(
    world, monkeypatch
):
    shard = world.bot.get_shard(0)
    monkeypatch.delattr(shard._parent._backoff, "_max")
    with pytest.raises(AttributeError):
        undocumented.limit_backoff(shard, 3)


def test_the_version_that_is_known_to_work_is_the_locked_one():
    locked = f'name = "discord-py"\nversion = "{undocumented.KNOWN_VERSION}"'
    assert locked in (ROOT / "uv.lock").read_text()
