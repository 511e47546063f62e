"""A host gets every result once, and as it happened."""

import asyncio
import shutil
import threading
from dataclasses import replace
from datetime import UTC, datetime

import pytest
from sqlalchemy import event

from tests.databases import on_both, run_sql, waiting_for_locks
from tests.mocked import Chat
from tests.standin.payloads import ADA, GUILD, HERE, KIM, LIN, MODERATOR, SAM
from tests.standin.process import until
from tests.standin.proxy import Proxy
from tictactoe_bot import Result
from tictactoe_bot.cli import main
from tictactoe_bot.service import members
from tictactoe_bot.store import games, purge
from tictactoe_bot.store.engine import sqlite_path

ELSEWHERE = replace(HERE, guild=GUILD + (2 << 22))


def winners(page):
    return [result.winner_id for result in page]


class Reader:
    """A host that keeps its cursor, and asks for small pages."""

    def __init__(self, cog, **options):
        self.cog = cog
        self.options = options
        self.results = []

    async def catch_up(self):
        """Fetch the results after the cursor, and return all that were read so far."""
        after = self.results[-1].cursor if self.results else None
        while page := await self.cog.fetch_results(after=after, limit=2, **self.options):
            assert len(page) <= 2
            self.results += page
            after = page[-1].cursor
        return self.results


@on_both
async def test_results_come_in_the_order_of_ending_whatever_the_clock_says(chat, clock):
    places = {1: HERE, 2: ELSEWHERE, 3: HERE, 4: HERE, 5: ELSEWHERE}
    boards = {x: await chat.start(x, place, opponent=x + 10) for x, place in places.items()}
    await chat.press(LIN, await chat.start(ADA, opponent=LIN), "Cancel")
    await chat.start(SAM, opponent=KIM)
    for x, error in (3, 0), (5, 0), (1, -100), (4, -100), (2, 0):
        clock.error = error
        await chat.play(boards[x], x, x + 10, "A1 A2 B1 B2 C1")
    assert winners(await Reader(chat.cog).catch_up()) == [3, 5, 1, 4, 2]
    assert winners(await Reader(chat.cog, guild_id=GUILD).catch_up()) == [3, 1, 4]


@on_both
async def test_a_result_is_the_same_in_its_event_its_game_and_its_page(world, duel, clock):
    heard = []

    @world.bot.listen()
    async def on_tictactoe_end(result):
        heard.append(result)

    exchange, game = await duel(ADA, LIN, pace="blitz", note="For coins")
    (board,) = exchange.messages
    await world.play(board, ADA, LIN, "A1 A2 B1 B2 C1")
    await world.play(board, ADA, LIN, "Rematch Rematch")
    await world.play(board, LIN, ADA, "A1 B2 B1 C1 A3 A2 C2 B3 C3")
    against_computer = await world.start(SAM, level="easy")
    await world.press(SAM, against_computer, "A1")
    await world.resign(SAM, against_computer)
    await world.win(SAM, KIM)

    first, rematch, practice, ordinary = await world.cog.fetch_results()
    assert heard == [first, rematch, practice, ordinary]
    assert (await world.cog.fetch_game(game.id)).result == first
    assert first == Result(
        game_id=game.id,
        guild_id=GUILD,
        channel_id=HERE.channel,
        message_id=board.id,
        mode="classic",
        level=None,
        x_id=ADA,
        o_id=LIN,
        winner=1,
        winner_id=ADA,
        loser_id=LIN,
        reason="line",
        rated=True,
        moves=(0, 3, 1, 4, 2),
        cursor=first.cursor,
        ended_at=datetime.fromtimestamp(clock(), UTC),
        note="For coins",
        pace="blitz",
        x_change=105,
        o_change=-105,
        previous_id=None,
    )
    assert rematch.previous_id == game.id
    assert rematch.note is None
    assert rematch.pace == "blitz"
    assert practice.pace is None
    assert practice.x_change is None
    assert ordinary.pace == "normal"


@pytest.mark.parametrize("url", ["postgres"], indirect=True)
async def test_a_result_whose_commit_is_slow_is_not_overtaken(chat, url, clock, postgres_server):
    def resign_slowly(tx):
        (game,) = games.open_of(tx, LIN)
        members.leave_game(tx, game, chat.app.clock.now(), LIN)
        stored.set()
        commit.wait(30)

    stored = threading.Event()
    commit = threading.Event()
    reader = Reader(chat.cog)
    await chat.play(await chat.start(ADA, opponent=LIN), ADA, LIN, "A1 B2")
    clock.seconds += 1
    async with Chat(url, clock) as other_process:
        slow = asyncio.create_task(chat.app.db.run(resign_slowly))
        await until(stored.is_set)
        quick = asyncio.create_task(other_process.win(SAM, KIM, ELSEWHERE))
        await until(lambda: quick.done() or waiting_for_locks(postgres_server, url))
        await reader.catch_up()
        commit.set()
        await asyncio.gather(slow, quick)
    assert sorted(winners(await reader.catch_up())) == sorted([ADA, SAM])


async def test_a_reader_misses_nothing_while_several_processes_write(postgres_url, clock):
    async def play(chat, first_member):
        for x in range(first_member, first_member + 8, 2):
            await chat.win(x, x + 1)

    async with (
        Proxy(postgres_url, 0.003) as proxy,
        Chat(proxy.url, clock) as far,
        Chat(postgres_url, clock) as near,
    ):
        near._ids = far._ids
        reader = Reader(near.cog)
        tables = [play((far, far, near)[n % 3], 100 * n + 1) for n in range(12)]
        playing = asyncio.gather(*tables)
        while not playing.done():
            await reader.catch_up()
        await playing
        results = await reader.catch_up()
    assert sorted(winners(results)) == [100 * n + x for n in range(12) for x in (1, 3, 5, 7)]


@on_both
async def test_no_cursor_is_used_again_after_a_purge(chat, url):
    reader = Reader(chat.cog)
    await chat.win(ADA, LIN)
    await reader.catch_up()
    purge.erase(url, GUILD)
    await chat.win(SAM, KIM)
    assert winners(await reader.catch_up()) == [ADA, SAM]


async def test_no_cursor_is_used_again_after_a_restore_or_a_move_to_postgres(
    url, clock, postgres_url, monkeypatch
):
    backup = shutil.copy(sqlite_path(url), sqlite_path(url).with_name("backup.db"))
    monkeypatch.setenv("DATABASE_URL", url)
    reader = Reader(None)
    for winner, database, command in [
        (ADA, url, ["restore", str(backup)]),
        (SAM, url, ["copy", postgres_url]),
        (KIM, postgres_url, None),
    ]:
        async with Chat(database, clock) as chat:
            reader.cog = chat.cog
            await chat.win(winner, LIN)
            await reader.catch_up()
        assert command is None or main(command) == 0
        clock.seconds += 1
    assert winners(reader.results) == [ADA, SAM, KIM]


@pytest.mark.logs_errors
async def test_a_removed_mode_loses_no_result_and_a_damaged_row_stops_no_reader(chat, url):
    for x in 1, 2, 3, 4:
        await chat.win(x, x + 10)
    run_sql(url, "UPDATE ttt_games SET moves = 'spoilt' WHERE x_id < 3")
    run_sql(url, "UPDATE ttt_games SET mode = 'removed' WHERE x_id = 3")
    assert winners(await Reader(chat.cog).catch_up()) == [3, 4]


@pytest.mark.parametrize("guild_id", [None, GUILD])
async def test_a_page_is_read_from_an_index_with_no_scan_and_no_sort(chat, url, guild_id):
    asked = []

    @event.listens_for(chat.app.db._engine, "before_cursor_execute")
    def record(_connection, _cursor, statement, parameters, *_):
        asked.append((statement, parameters))

    await chat.cog.fetch_results(guild_id=guild_id)
    statement, parameters = asked[-1]
    steps = await chat.app.db.run(
        lambda tx: tx.exec_driver_sql(f"EXPLAIN QUERY PLAN {statement}", parameters).all()
    )
    of_games, of_settings = [step.detail for step in steps]
    assert of_games.startswith("SEARCH ttt_games")
    assert ("guild_id=?" in of_games) == bool(guild_id)
    assert of_settings.startswith("SEARCH ttt_servers")


@pytest.mark.parametrize(
    "wrong",
    [
        {"after": "5"},
        {"after": -1},
        {"after": 2**63},
        {"limit": 0},
        {"limit": 1001},
        {"guild_id": 0},
    ],
)
async def test_a_wrong_argument_to_fetch_results_is_named(chat, wrong):
    with pytest.raises(ValueError, match=f"^{next(iter(wrong))} must"):
        await chat.cog.fetch_results(**wrong)


@on_both
@pytest.mark.parametrize("order", [(ADA, LIN), (LIN, ADA)])
async def test_forgetting_changes_only_the_member_s_own_id_and_rating(world, events, order):
    await world.win(ADA, LIN)
    game_id = events[-1][1]
    fields_of = {ADA: ["x_id", "x_change", "winner_id"], LIN: ["o_id", "o_change", "loser_id"]}
    expected = (await world.cog.fetch_game(game_id)).result
    for member in order:
        await world.cog.forget(member)
        expected = replace(expected, **dict.fromkeys(fields_of[member]))
        assert (await world.cog.fetch_game(game_id)).result == expected
        assert await world.cog.fetch_results() == (expected,)


async def test_a_host_s_game_against_the_computer_never_gives_up_its_place(world, duel, events):
    _, hosted = await duel(ADA, level="easy")
    for _ in range(10):
        await world.wait(10)
        await world.start(ADA, level="easy")
    assert (await world.cog.fetch_game(hosted.id)).state == "playing"
    (cancelled,) = [game_id for name, game_id in events if name == "cancel"]
    assert (await world.cog.fetch_game(cancelled)).cancel_reason == "made_room"
    for _ in range(9):
        await world.wait(10)
        await duel(ADA, level="easy")
    assert "limit on open games" in (await world.command(ADA, "tictactoe", level="easy")).private


async def test_every_cancelled_game_says_why(world, url):
    reasons = {}

    @world.bot.listen()
    async def on_tictactoe_cancel(game):
        reasons[game.x_id] = game.cancel_reason, game.moves

    await world.press(11, await world.start(1, opponent=11), "Cancel")
    await world.press(2, await world.start(2, opponent=12), "Cancel")
    await world.press(3, await world.start(3, opponent=13), "A1")
    await world.start(4, opponent=14)
    await world.command(ADA, "ttt-mod end", MODERATOR, member=4)
    arranged = await world.cog.start_game(HERE.channel, 5, 15)
    assert arranged.cancel_reason is None
    await world.cog.cancel_game(arranged.id)
    deleted = await world.start(6, opponent=16)
    await world.play(deleted, 6, 16, "A1 B2")
    deleted.deleted = True
    await world.start(7, level="easy")

    run_sql(url, f"UPDATE ttt_games SET remark = NULL WHERE id = {arranged.id}")  # as 1.1.0 left it
    assert (await world.cog.fetch_game(arranged.id)).cancel_reason == "unknown"
    await world.wait(86_410)
    await world.settle()
    assert reasons == {
        1: ("declined", ()),
        2: ("withdrawn", ()),
        3: ("lapsed", (0,)),
        4: ("moderator", ()),
        5: ("host", ()),
        6: ("no_board", (0, 4)),
        7: ("idle", ()),
    }
