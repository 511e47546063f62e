"""What was erased is gone: from every table, and from the bytes of SQLite's files."""

import random
import sqlite3
from contextlib import closing
from dataclasses import replace

import pytest

from tests.databases import count_in_files, everything, on_both
from tests.standin.payloads import ADA, GUILD, HERE, LIN, MANAGER, MODERATOR, SAM
from tictactoe_bot.service import members
from tictactoe_bot.store import games, purge
from tictactoe_bot.store.engine import make_engine, sqlite_path, transaction
from tictactoe_bot.store.tables import metadata

# A new table has to be reached by `forget` and `purge`, or be listed here and in docs/data.md.
KEPT_AFTER_FORGET = {"ttt_opt_outs", "ttt_bans"}
ABOUT_NO_SERVER = {"ttt_counters", "ttt_last_cursor", "ttt_opt_outs", "ttt_commands", "ttt_puzzles"}


def tables_with(url, number):
    """Return the names of the tables in which an id occurs."""
    return {name for name, rows in everything(url).items() if str(number) in str(rows)}


async def wait_a_minute(world):
    for _ in range(60):
        await world.wait(1)


async def confirm(world, member, command, place=HERE, /, **options):
    """Use a command that asks for confirmation, and press its first button."""
    question = await world.show(member, command, place, **options)
    await world.press(member, question, question.buttons[0]["label"], place)


@on_both
async def test_forget_reaches_every_table(world, in_use, url):
    await world.command(ADA, "ttt challenges", allow=False)
    await world.command(LIN, "ttt-mod ban", MODERATOR, member=ADA)
    about_no_member = {
        "ttt_counters",
        "ttt_last_cursor",
        "ttt_rungs",
        "ttt_servers",
        "ttt_commands",
        "ttt_posts",
        "ttt_games_channels",
    }
    assert tables_with(url, ADA) == metadata.tables.keys() - about_no_member
    await world.cog.forget(ADA)
    assert tables_with(url, ADA) == KEPT_AFTER_FORGET


@on_both
async def test_purge_reaches_every_table(in_use, url):
    assert tables_with(url, GUILD) == metadata.tables.keys() - ABOUT_NO_SERVER
    purge.erase(url, GUILD)
    assert tables_with(url, GUILD) == set()


async def test_a_forgotten_member_leaves_both_files_within_a_minute(world, in_use, url):
    assert count_in_files(url, ADA)
    await confirm(world, ADA, "ttt forget")
    await wait_a_minute(world)
    assert count_in_files(url, ADA) == 0
    assert "5 losses" in (await world.show(LIN, "ttt stats")).text


async def test_a_purged_server_leaves_both_files(in_use, url):
    assert count_in_files(url, GUILD)
    purge.erase(url, GUILD)
    assert count_in_files(url, GUILD) == 0
    assert count_in_files(url, LIN) == 0


async def test_an_undone_ban_opt_out_and_setting_leave_both_files(world, url):
    await world.command(ADA, "ttt-mod ban", MODERATOR, member=SAM)
    await world.command(LIN, "ttt challenges", allow=False)
    await world.command(ADA, "ttt-settings", MANAGER, colour="123456")
    assert count_in_files(url, SAM)
    assert count_in_files(url, LIN)
    assert count_in_files(url, GUILD)
    await world.command(ADA, "ttt-mod unban", MODERATOR, member=SAM)
    await world.command(LIN, "ttt challenges", allow=True)
    await world.command(ADA, "ttt-settings", MANAGER, reset="all")
    await wait_a_minute(world)
    assert count_in_files(url, SAM) == 0
    assert count_in_files(url, LIN) == 0
    assert count_in_files(url, GUILD) == 0


@pytest.mark.parametrize("erasure", ["remove", "reset"])
async def test_erased_standings_leave_both_files(world, url, erasure):
    await world.win(ADA, LIN)
    await world.wait(3600)
    (game_row,) = everything(url)["ttt_games"]
    await world.app.db.run(games.delete, game_row["id"])  # so that only the standings hold the id
    if erasure == "remove":
        await confirm(world, LIN, "ttt-mod remove", MODERATOR, member=ADA)
    else:
        await confirm(world, LIN, "ttt-settings", MANAGER, reset="standings")
    await wait_a_minute(world)
    assert count_in_files(url, ADA) == 0


@pytest.fixture
async def crowd(world, url):
    """The ids of 200 members, whose rows SQLite has moved between pages and left copies of."""
    rng = random.Random(1)
    ids = [rng.getrandbits(60) | 1 << 60 for _ in range(200)]
    await world.win(ADA, LIN)
    await world.wait(3600)
    (game_row,) = everything(url)["ttt_games"]
    game = await world.app.db.run(games.get, game_row["id"])
    with transaction(make_engine(url)) as tx:
        for number in range(1, 2001):
            x, o = rng.sample(ids, 2)
            games.insert(tx, game._replace(id=number, seats=game.seats._replace(x=x, o=o)))
    return ids


async def test_no_copy_is_left_in_unused_page_space_even_after_a_kill(world, url, crowd):
    for member in crowd[::2]:
        await world.app.db.run(members.forget, member)
    before = everything(url)
    await world.restart(killed=True)
    await wait_a_minute(world)
    assert [member for member in crowd if not count_in_files(url, member)] == crowd[::2]
    assert everything(url) | {"ttt_counters": []} == before | {"ttt_counters": []}


async def test_a_reader_delays_an_erasure_and_blocks_no_game(world, url):
    await world.win(ADA, LIN)
    with closing(sqlite3.connect(sqlite_path(url), isolation_level=None)) as reader:
        reader.execute("BEGIN")
        reader.execute("SELECT * FROM ttt_games").fetchall()
        await world.cog.forget(ADA)
        await wait_a_minute(world)
        assert count_in_files(url, ADA)
        assert "wins" in (await world.win(SAM, LIN, replace(HERE, channel=1))).text
    await wait_a_minute(world)
    assert count_in_files(url, ADA) == 0


async def test_host_tables_keep_their_row_ids(world, url):
    with closing(sqlite3.connect(sqlite_path(url))) as host:
        host.executescript(
            "CREATE TABLE quotes (words); INSERT INTO quotes (rowid, words) VALUES (7, 'hello');"
            "CREATE INDEX host_index ON ttt_games (guild_id);"
        )
        schema = host.execute("SELECT * FROM sqlite_master").fetchall()
        await world.win(ADA, LIN)
        await world.cog.forget(ADA)
        await wait_a_minute(world)
        assert count_in_files(url, ADA) == 0
        assert host.execute("SELECT rowid, words FROM quotes").fetchall() == [(7, "hello")]
        assert host.execute("SELECT * FROM sqlite_master").fetchall() == schema
        assert host.execute("PRAGMA integrity_check").fetchall() == [("ok",)]


async def test_an_erasure_that_cannot_be_finished_is_logged_once_and_tried_again(
    world, url, caplog
):
    await world.win(ADA, LIN)
    await world.wait(3600)
    await world.cog.forget(ADA)
    await world.app.db.run(lambda tx: tx.exec_driver_sql("PRAGMA busy_timeout = 0"))
    with closing(sqlite3.connect(sqlite_path(url), isolation_level=None)) as writer:
        writer.execute("BEGIN IMMEDIATE")
        await wait_a_minute(world)
    assert caplog.text.count("may still be in the database's files") == 1
    await wait_a_minute(world)
    assert count_in_files(url, ADA) == 0


async def test_an_idle_bot_finishes_an_erasure_that_another_process_left(world, url):
    await world.win(ADA, SAM)
    for _ in range(3):  # long enough for the bot to go idle
        await wait_a_minute(world)
    with transaction(make_engine(url)) as tx:
        members.forget(tx, SAM)
    assert count_in_files(url, SAM)
    await wait_a_minute(world)
    assert count_in_files(url, SAM) == 0
