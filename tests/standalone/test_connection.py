"""What ends the bot's connection to the gateway, and what doesn't."""

import pytest

from tests.standin.payloads import ADA, LIN
from tests.standin.process import BotProcess, Remote, until

CLOSING_EXTENSION = """
async def setup(bot):
    @bot.tree.command()
    async def shutdown(interaction):
        await interaction.response.send_message("Goodbye")
        await bot.close()
"""


@pytest.mark.logs_errors
async def test_after_an_event_that_cannot_be_parsed_it_connects_again(world, discord, caplog):
    board = await world.start(ADA, opponent=LIN)
    await discord.gateway.dispatch(0, "INTERACTION_CREATE", {})
    await until(lambda: discord.gateway.logins == 2 and world.app.gateway.is_up(0))
    assert "Connecting again" in caplog.text
    await world.play(board, ADA, LIN, "A1 A2 B1 B2 C1")
    assert f"<@{ADA}> wins" in board.text


async def test_an_extension_can_close_the_bot(discord, tmp_path):
    (tmp_path / "closer.py").write_text(CLOSING_EXTENSION)
    async with BotProcess(discord, tmp_path, EXTENSIONS="closer") as bot:
        await bot.settle()
        await Remote(discord).command(ADA, "shutdown")
        assert await bot.wait() == 0
    assert "Traceback" not in bot.log
