"""A simulated Discord server, for the demo, the screenshots and the tests of SimCord."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

import discord
import simcord
from simcord.backend.cdn import CDN_BASE  # undocumented, but a picture has to be given by its URL

from ..chat.rest.emoji import PREFIX
from ..chat.views.faces import EMOJI_NAMES
from ..pictures import emoji

Member = simcord.MemberActor

TOPIC = "A simulator, not Discord. Nothing is kept."

_BUSY_SECONDS = 0.05  # between two tries to use SimCord while the page is using it
_SETTLE_SECONDS = 20  # SimCord waits this long for the bot to finish its work


class Server:
    """A server in SimCord with a channel, in which members can use a bot.

    Attributes:
        env: SimCord itself.
        administrator: the first member, who owns the server.
        members: all the members, by their names.
        roles: the administrators' role, and one that can be a cup's prize, by their names.
    """

    def __init__(self, env: simcord.Env, administrator_name: str) -> None:
        self.env = env
        owner = env.create_user(administrator_name)  # or SimCord would add an owner of its own
        self.guild = env.create_guild("Simulated server", owner=owner)
        self.channel = self.guild.create_text_channel("games", topic=TOPIC)
        self._webhook = self.guild.create_webhook(self.channel, "Simulator")
        self._administrators = self.guild.create_role(
            "Administrators", permissions=discord.Permissions(administrator=True)
        )
        champion = self.guild.create_role("Champion")
        self.roles = {role.name: role for role in (self._administrators, champion)}
        self.administrator = self.guild.add_member(owner, roles=[self._administrators])
        self.members = {administrator_name: self.administrator}
        self._pictures: dict[str, tuple[str, bytes]] = {}  # by URL: a file's name and its contents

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

    def find_message(self, message_id: int, viewer: Member | None = None) -> discord.Message:
        """Return a message of the channel as it is now. A private one needs its `viewer`."""
        history = self.channel.history(viewer=viewer)
        return next(message for message in history if message.id == message_id)

    async def wait_until_free(self) -> None:
        """Wait until SimCord can be used. It does one thing at a time, and refuses a second."""
        while True:
            try:
                await self.env.settle()
                return
            except simcord.SetupError:
                await asyncio.sleep(_BUSY_SECONDS)

    def page(self, viewers: list[Member], **options: Any) -> simcord.Preview:
        """Return the channel as a web page, which `async with` serves on loopback.

        `options` are those of SimCord's `Env.preview`.
        """
        return self.env.preview(self.channel, viewers=viewers, assets=self._pictures, **options)

    async def upload_emoji(self) -> None:
        """Create the game's emoji, and keep their pictures for the page.

        The cog would create them by itself. But SimCord throws an emoji's picture away, and gives
        a bot only five seconds to finish starting, which may be too few to draw them all.
        """
        for name in EMOJI_NAMES:
            picture = emoji.draw(name)
            created = await self.env.bot.create_application_emoji(name=PREFIX + name, image=picture)
            self._pictures[f"{CDN_BASE}/emojis/{created.id}.png"] = (f"{name}.png", picture)


@asynccontextmanager
async def simulated_server(
    administrator_name: str, *, raise_errors: bool = True
) -> AsyncIterator[Server]:
    """Yield a new server, with one member and no bot. At the end, close whichever bot it has.

    `raise_errors`: at the end, raise whatever exceptions the bot has raised meanwhile.
    """
    idle_bot = discord.Client(intents=discord.Intents.default())  # SimCord can't start without one
    simulator = simcord.run(idle_bot, settle_timeout=_SETTLE_SECONDS, check_errors=raise_errors)
    async with simulator as env:
        try:
            server = Server(env, administrator_name)
            await server.upload_emoji()
            yield server
        finally:
            await env.bot.close()


def buttons_of(message: discord.Message) -> list[discord.ui.Button[Any]]:
    """Return a message's buttons, row by row."""
    layout = discord.ui.LayoutView.from_message(message)
    return [item for item in layout.walk_children() if isinstance(item, discord.ui.Button)]
