"""A host's checks and its names for the commands hold for cups too."""

from discord import app_commands

from tests.cups import open_cup
from tests.mocked import Chat
from tests.standin.payloads import ADA, EVENTS_MANAGER, LIN


async def test_a_seat_check_holds_at_join(world):
    asked = []

    @world.cog.seat_check
    def only_ada(interaction, game):
        asked.append((game.x_id, game.o_id, game.mode, game.state))
        if interaction.user.id != ADA:
            raise app_commands.CheckFailure("Only Ada.")

    cup = await open_cup(world, ADA, mode="five")
    assert (await world.press(LIN, cup, "Join")).private == "Only Ada."
    await world.wait(60)
    assert cup.listed == {ADA}
    assert asked == [(ADA, None, "five", "waiting"), (LIN, None, "five", "waiting")]


async def test_the_interaction_check_holds_at_join(world):
    world.app.config.interaction_check = lambda interaction: interaction.user.id != LIN
    cup = await open_cup(world, ADA)
    assert (await world.press(LIN, cup, "Join")).private == "You can't do that here."
    await world.wait(60)
    assert cup.listed == {ADA}


async def test_the_commands_can_be_renamed(url, clock):
    names = {"ttt-cup": "trophy", "ttt-cup new": "open", "ttt-cup remove": None}
    async with Chat(url, clock, names=names) as chat:
        group = chat.bot.tree.get_command("trophy")
        assert sorted(command.name for command in group.commands) == ["cancel", "open"]
        assert (await chat.command(ADA, "trophy cancel")).private.endswith("with /trophy open.")
        help_text = (await chat.show(ADA, "ttt help", EVENTS_MANAGER)).text
        assert "`/trophy open` `/trophy cancel`" in help_text
        assert "ttt-cup" not in help_text
