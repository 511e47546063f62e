"""The cog for Red, in a host that imitates Red."""

import importlib

from tests.databases import rows
from tests.examples.conftest import EXAMPLES
from tests.standin import red
from tests.standin.payloads import ADA, LIN
from tests.standin.process import Remote, until


async def test_the_red_cog_plays_obeys_the_blocklist_and_erases_a_member(
    world, discord, tmp_path, monkeypatch
):
    blocked = set()

    async def is_allowed(user):
        return user.id not in blocked

    folder = tmp_path / "red"
    folder.mkdir()
    red.install(monkeypatch, folder)
    monkeypatch.syspath_prepend(EXAMPLES)
    example = importlib.import_module("red_tictactoe")
    members = Remote(discord)
    await world.bot.remove_cog("TicTacToe")
    world.bot.allowed_by_whitelist_blacklist = is_allowed
    await example.setup(world.bot)
    cog = world.bot.get_cog("TicTacToe")
    assert isinstance(cog, red.Cog)
    assert cog.initialised is True

    board = await members.win(ADA, LIN)
    blocked.add(LIN)
    assert "can't do that" in (await members.press(LIN, board, "Rematch")).private
    await cog.red_delete_data_for_user(requester="user", user_id=LIN)
    await until(lambda: "wins" in board.text)
    records = rows(f"sqlite:///{folder}/tictactoe.db", "ttt_records")
    assert [record["user_id"] for record in records] == [ADA]
    assert "/ttt forget" in example.__red_end_user_data_statement__
