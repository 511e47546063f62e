"""A simulated Discord server, for the demo, the screenshots and the tests of SimCord."""

import asyncio
from base64 import b64decode
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

import discord
import simcord
from simcord.backend.cdn import CDN_BASE  # undocumented, but a picture has to be given by its URL

Member = simcord.MemberActor

TOPIC = "A simulator, not Discord. Nothing is kept."

_BUSY_SECONDS = 0.05  # between two tries to use SimCord while the page is using it
_SETTLE_SECONDS = 20  # SimCord waits this long for the bot to finish its work


class Server:
    """A server in SimCord with a channel, in which members can use a bot.

    Attributes:
        env: SimCord itself.
        members: the members by their names, in the order in which they joined.
    """

    def __init__(self, env: simcord.Env) -> None:
        self.env = env
        self.guild = env.create_guild("Simulated server")
        self.channel = self.guild.create_text_channel("games", topic=TOPIC)
        self.members: dict[str, Member] = {}
        self._webhook = self.guild.create_webhook(self.channel, "Simulator")
        self._administrators = self.guild.create_role(
            "Administrators", permissions=discord.Permissions(administrator=True)
        )

    def add_member(self, name: str, *, administrator: bool = False) -> Member:
        """Create an account, add it to the server, and return the new member."""
        roles = [self._administrators] if administrator else []
        self.members[name] = self.guild.add_member(self.env.create_user(name), roles=roles)
        return self.members[name]

    async def start(self, bot: discord.Client) -> None:
        """Close the bot that is running, and start this one in its place."""
        await self.env.bot.close()
        await self.env.restart_bot(bot)

    async def say(self, text: str) -> None:
        """Post a message in the channel, as the simulator and not as the bot."""
        await self._webhook.send(text)

    async def wait_until_free(self) -> None:
        """Wait until SimCord can be used. It does one thing at a time, and refuses a second."""
        while True:
            try:
                await self.env.settle()
                return
            except simcord.SetupError:
                await asyncio.sleep(_BUSY_SECONDS)

    @asynccontextmanager
    async def page(self, viewers: list[Member], **options: Any) -> AsyncIterator[simcord.Preview]:
        """Serve the channel as a web page, on loopback. `options` are those of `Env.preview`."""
        pictures = await self._emoji_pictures()
        async with self.env.preview(
            self.channel, viewers=viewers, assets=pictures, **options
        ) as page:
            yield page

    async def _emoji_pictures(self) -> dict[str, tuple[str, bytes]]:
        """Map the URL of each of the bot's emoji to a file name and the picture that was uploaded.

        SimCord throws an emoji's picture away, but it logs the request that held it.
        """
        uploads = {
            request.json["name"]: request.json["image"]
            for request in self.env.http_requests
            if request.method == "POST" and request.path.endswith("/emojis") and request.json
        }
        pictures = {}
        for emoji in await self.env.bot.fetch_application_emojis():
            _, _, encoded = uploads[emoji.name].partition("base64,")
            pictures[f"{CDN_BASE}/emojis/{emoji.id}.png"] = (
                f"{emoji.name}.png",
                b64decode(encoded),
            )
        return pictures


@asynccontextmanager
async def simulated_server(*, raise_errors: bool = True) -> AsyncIterator[Server]:
    """Yield a new server, with no members and no bot. At the end, close its bot.

    `raise_errors`: at the end, raise whatever exceptions the bot has raised meanwhile.
    """
    idle_bot = discord.Client(intents=discord.Intents.default())  # SimCord can't start without one
    simulator = simcord.run(idle_bot, settle_timeout=_SETTLE_SECONDS, check_errors=raise_errors)
    async with simulator as env:
        try:
            yield Server(env)
        finally:
            await env.bot.close()


def buttons_of(message: discord.Message) -> list[discord.ui.Button[Any]]:
    """Return a message's buttons, row by row."""
    layout = discord.ui.LayoutView.from_message(message)
    return [item for item in layout.walk_children() if isinstance(item, discord.ui.Button)]
