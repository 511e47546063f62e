"""Everything that the bot sends fits Discord's own description of its API."""

import json
import os
from pathlib import Path

import pytest
from jsonschema import Draft202012Validator

from tests.cups import ORGANISER, start_cup
from tests.standin.payloads import ADA, LIN, MANAGER, SAM, THREAD
from tictactoe_bot.core.modes import MODES
from tictactoe_bot.standalone import registration

WEBHOOK = "/webhooks/{webhook_id}/{webhook_token}"
# The method and route in the description, for each kind of call that the stand-in records.
OPERATIONS = {
    "register": ("post", "/applications/{application_id}/commands"),
    "add_emoji": ("post", "/applications/{application_id}/emojis"),
    "callback": ("post", "/interactions/{interaction_id}/{interaction_token}/callback"),
    "follow_up": ("post", WEBHOOK),
    "token_edit": ("patch", WEBHOOK + "/messages/@original"),
    "post": ("post", "/channels/{channel_id}/messages"),
    "channel_edit": ("patch", "/channels/{channel_id}/messages/{message_id}"),
}


@pytest.fixture
def validators():
    """A validator of the request's body, for each kind of call in OPERATIONS."""
    path = os.environ.get("DISCORD_OPENAPI")
    if not path:
        pytest.skip("set DISCORD_OPENAPI to openapi.json from discord/discord-api-spec")
    spec = json.loads(Path(path).read_text("utf-8"))
    # The description types ids as strings, but Discord also takes the integers of discord.py.
    spec["components"]["schemas"]["SnowflakeType"]["type"] = ["string", "integer"]
    schemas = {
        kind: spec["paths"][route][method]["requestBody"]["content"]["application/json"]["schema"]
        for kind, (method, route) in OPERATIONS.items()
    }
    return {
        kind: Draft202012Validator(schema | {"components": spec["components"]})
        for kind, schema in schemas.items()
    }


async def test_every_payload_fits_discord_s_own_description(validators, world, discord, clock):
    discord.bodies = []
    await registration.register(world.bot)
    world.app.emoji.uploaded = await world.app.emoji._upload()
    await world.command(
        ADA,
        "ttt-settings",
        MANAGER,
        x_mark="🐱",
        o_mark="<:oh:123456789012345678>",
        move_seconds=3600,
    )
    for mode in MODES:
        board = await world.start(ADA, opponent=LIN, mode=mode)
        if mode == "ultimate":
            await world.press(ADA, board, "C3")
        clock.seconds += 61
        await world.play(board, ADA, LIN, "A1 B2")
        await world.press(SAM, board, "A3")
    await world.start(SAM)
    await world.wait(303)
    await world.wait(3600)
    await world.press(SAM, board, "Review")
    await world.play(board, ADA, LIN, "Rematch Rematch")
    for name in (
        "board",
        "puzzle",
        "stats",
        "leaderboard",
        "games",
        "help",
        "challenges",
        "forget",
    ):
        await world.command(ADA, f"ttt {name}")
    await start_cup(world, *range(ADA + 100, ADA + 164))  # so large that some links are buttons
    await start_cup(world, ADA, LIN, place=THREAD)
    await world.command(ORGANISER, "ttt-cup remove", THREAD, member=LIN)

    assert {kind for kind, _ in discord.bodies} == OPERATIONS.keys()
    for kind, body in discord.bodies:
        validators[kind].validate(body)
    broken = {"components": [{"type": 10, "content": 5}]}
    assert not validators["token_edit"].is_valid(broken)
