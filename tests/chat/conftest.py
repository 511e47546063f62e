import asyncio

import pytest
from discord import Interaction, User

from tests.standin.payloads import HERE
from tests.standin.server import Fault
from tictactoe_bot import Refused


@pytest.fixture
def duel(world):
    """Use a host's command that calls `challenge`. Return the exchange, and what the call gave."""
    calls = []

    @world.bot.tree.command()
    async def duel(interaction: Interaction, opponent: User | None = None):
        before, options, outcome = calls.pop()
        await before(interaction) if before else None
        try:
            outcome.set_result(await world.cog.challenge(interaction, opponent, **options))
        except (Refused, ValueError) as error:
            outcome.set_result(error)

    async def use(member, opponent=None, before=None, place=HERE, **options):
        calls.append((before, options, outcome := asyncio.Future()))
        given = {"opponent": opponent} if opponent else {}
        exchange = await world.command(member, "duel", place, **given)
        return exchange, await outcome

    return use


@pytest.fixture
def events(world):
    heard = []
    for name in ("start", "end", "cancel"):

        async def listener(game, name=name):
            heard.append((name, game.game_id if name == "end" else game.id))

        world.bot.add_listener(listener, f"on_tictactoe_{name}")
    return heard


@pytest.fixture
def held(discord):
    """Return a function that holds up the next call of a kind, until the event that it returns."""

    def hold(kind):
        discord.faults[kind].append(Fault(until=asyncio.Event()))
        return discord.faults[kind][-1].until

    return hold
