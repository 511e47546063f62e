"""/ttt-settings."""

import pytest

from tests.databases import on_both, rows
from tests.standin.payloads import ADA, BOT, GUILD, HERE, LIN, MANAGER, SAM, UNJOINED, Place

CUSTOM = "<a:party_cat:123456789012345678>"


async def configure(chat, **options):
    """Use /ttt-settings as a manager, and return the text of the private answer."""
    return (await chat.command(ADA, "ttt-settings", MANAGER, **options)).private


@pytest.mark.parametrize(("place", "cause"), [(HERE, "Manage Server"), (UNJOINED, "only in a")])
async def test_only_a_manager_in_a_server_can_change_the_settings(chat, url, place, cause):
    assert cause in (await chat.command(ADA, "ttt-settings", place, mode="five")).private
    assert rows(url, "ttt_servers") == []


@on_both
async def test_settings_shape_new_games_and_can_be_reset(chat, clock, url):
    assert "**Move clock**: 120 seconds (default)" in await configure(chat)
    older = await chat.start(SAM, opponent=LIN)
    await configure(chat, move_seconds=15, invite_seconds=86400, mode="five", level="easy")
    text = await configure(chat, x_mark=" 🐱 ", o_mark=CUSTOM, colour="#000000")
    assert "**Move clock**: 15 seconds\n" in text

    board = await chat.start(ADA, opponent=LIN)
    assert f"<t:{clock() + 86400}:R>" in board.text
    await chat.play(board, ADA, LIN, "A1 E5")
    assert f"<t:{clock() + 15}:R>" in board.text
    assert board.text.startswith(f"🐱 **<@{ADA}> to move**\n{CUSTOM} <@{LIN}>")
    assert board.squares[24]["emoji"]["id"] == 123456789012345678
    assert board.components[0]["accent_color"] == 0
    assert "Easy" in (await chat.start(ADA, opponent=BOT)).text
    await chat.play(older, SAM, LIN, "A1 B2")
    assert f"<t:{clock() + 120}:R>" in older.text

    text = await configure(chat, reset="mode")
    assert "Classic (default)" in text
    assert "15 seconds" in text
    await configure(chat, reset="all")
    assert rows(url, "ttt_servers") == []


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"move_seconds": 14}, "15 to 86400"),
        ({"invite_seconds": 86401}, "15 to 86400"),
        ({"games_per_channel": 0}, "1 to 100"),
        ({"x_mark": "@everyone"}, "single emoji"),
        ({"x_mark": "🐱🐶"}, "single emoji"),
        ({"o_mark": "<:x:1>"}, "single emoji"),
        ({"x_mark": "❤", "o_mark": "❤️"}, "have to differ"),
        ({"colour": "blue"}, "hexadecimal"),
    ],
)
async def test_a_bad_value_is_refused_and_takes_the_others_with_it(chat, url, options, cause):
    assert cause in await configure(chat, mode="five", **options)
    assert rows(url, "ttt_servers") == []


@on_both
async def test_resetting_the_standings_needs_a_manager_s_confirmation(chat, url):
    await chat.win(ADA, LIN)
    await chat.win(ADA, LIN, Place(guild=GUILD + 1))
    question = await chat.show(ADA, "ttt-settings", MANAGER, reset="standings")
    assert "Manage Server" in (await chat.press(ADA, question, "Reset the standings", HERE)).private
    assert len(rows(url, "ttt_records")) == 4
    await chat.press(ADA, question, "Reset the standings")
    assert {row["guild_id"] for row in rows(url, "ttt_records") + rows(url, "ttt_rivals")} == {
        GUILD + 1
    }


async def test_an_emoji_that_discord_rejects_falls_back_to_x_and_o(world, discord):
    await configure(world, x_mark="🐱", o_mark=CUSTOM)
    board = await world.start(ADA, opponent=LIN)
    await world.press(ADA, board, "A1")
    assert board.grid == "🐱........"
    discord.rejected_emoji.add("party_cat")
    assert (await world.press(LIN, board, "B2")).private == ""
    assert board.grid == "X...O...."
    assert "**Mark for O**: O (default)" in await configure(world)
