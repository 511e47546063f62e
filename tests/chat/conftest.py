import asyncio

import pytest
from discord import Interaction, User

from tests.standin.payloads import HERE
from tests.standin.server import Fault
from tictactoe_bot import Refused


@pytest.fixture
def duel(world):
    """Add `/duel`, a host's command that calls `challenge`, and return a function that uses it.

    That function returns the exchange, and the game or the error that `challenge` gave. The
    command first awaits `before(interaction)`, if that is given.
    """
    calls = []

    @world.bot.tree.command()
    async def duel(interaction: Interaction, opponent: User | None = None):
        before, options, outcome = calls.pop()
        if before:
            await before(interaction)
        try:
            outcome.set_result(await world.cog.challenge(interaction, opponent, **options))
        except (Refused, ValueError) as error:
            outcome.set_result(error)

    async def use(member, opponent=None, before=None, place=HERE, **options):
        outcome = asyncio.Future()
        calls.append((before, options, outcome))
        given = {"opponent": opponent} if opponent else {}
        exchange = await world.command(member, "duel", place, **given)
        return exchange, await outcome

    return use


@pytest.fixture
def events(world):
    """Return a list that gains (name, game id) for each event that the cog dispatches."""
    heard = []
    for name in ("start", "end", "cancel"):

        async def listener(game, name=name):
            heard.append((name, game.game_id if name == "end" else game.id))

        world.bot.add_listener(listener, f"on_tictactoe_{name}")
    return heard


@pytest.fixture
def held(discord):
    """Return a function that holds up the next call of a kind to Discord.

    That function returns an event. The call goes through when the event is set.
    """

    def hold(kind):
        discord.faults[kind].append(Fault(until=asyncio.Event()))
        return discord.faults[kind][-1].until

    return hold
