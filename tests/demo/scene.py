"""The demo's server in this process, with no page."""

from contextlib import asynccontextmanager

import discord

from tictactoe_bot.demo import opening
from tictactoe_bot.demo.server import buttons_of, simulated_server


def text_of(message):
    """Return all the text of a message, but not its buttons' labels."""
    parts = discord.ui.LayoutView.from_message(message).walk_children()
    texts = [part.content for part in parts if isinstance(part, discord.ui.TextDisplay)]
    return message.content + "\n".join(texts)


class Scene:
    """The server as a visitor finds it. `challenge` is the board that is waiting for `first`."""

    def __init__(self, server):
        self.server = server
        self.env = server.env
        self.first, self.second, self.third, self.administrator = opening.viewers(server)
        self.challenge = self.last_message(self.first)

    def last_message(self, viewer):
        """Return the newest message that a member can see."""
        return self.server.channel.history(viewer=viewer)[-1]

    def text(self, message):
        """Return a public message's text as it is now."""
        return text_of(self.server.find_message(message.id))

    async def slash(self, member, name, **options):
        """Use a command, and return the newest message after it."""
        await member.slash(self.server.channel, name, **options)
        return self.last_message(member)

    async def press(self, member, board, squares):
        """Press the buttons that show these squares' names, one after another."""
        for square in squares.split():
            buttons = buttons_of(self.server.find_message(board.id, member))
            by_emoji = {button.emoji.name: button for button in buttons if button.emoji}
            await member.click(board, custom_id=by_emoji[f"ttt_{square.lower()}"].custom_id)


@asynccontextmanager
async def opened(folder, extensions=()):
    """Set the demo up in `folder`, and yield its Scene.

    This can't be a fixture: SimCord has to be entered and left in the same context.
    """
    async with simulated_server(opening.ADMINISTRATOR_NAME) as server:
        await opening.set_up(server, folder, extensions)
        yield Scene(server)
