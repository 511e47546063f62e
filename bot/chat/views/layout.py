"""The frame that every screen shares."""

import asyncio
import re
from collections.abc import Callable, Iterable
from concurrent.futures import Executor
from io import BytesIO
from typing import Any

import discord
from discord import ButtonStyle, ui

from ...game.settings import BLURPLE
from . import buttons

Item = ui.Item[Any]

_PICTURE_NAME = "board.png"

# A name in Hebrew or Arabic would turn round the numbers and names that follow it with no word
# between them. A left-to-right mark after it prevents that.
_NAME_BEFORE_A_NUMBER = re.compile(r"<@\d+>(?=[^\w\n]*(\d|t:))")
_LEFT_TO_RIGHT = "\u200e"


class Layout(ui.LayoutView):
    """A message of one container. `draw` makes the PNG that `picture` shows.

    Discord may draw a mention as a number unless the message lists its member. An edit pings
    nobody, so every edit lists `members`.
    """

    def __init__(
        self,
        *parts: Item,
        colour: int | None = None,
        draw: Callable[[], bytes] | None = None,
        members: Iterable[int] = (),
    ) -> None:
        super().__init__(timeout=None)
        accent = discord.Colour(BLURPLE if colour is None else colour)  # a bare 0 would be dropped
        self.add_item(ui.Container(*parts, accent_colour=accent))
        self.stop()  # or discord.py would keep it; presses.py routes every press
        self.draw = draw
        self.members = members

    async def files(self, pictures: Executor) -> list[discord.File]:
        """Draw the picture, if there is one, off the event loop."""
        if self.draw is None:
            return []
        png = await asyncio.get_running_loop().run_in_executor(pictures, self.draw)
        return [discord.File(BytesIO(png), _PICTURE_NAME)]

    async def as_edit(self, pictures: Executor) -> dict[str, Any]:
        """Return the arguments of an edit that turns a message into this one."""
        files = await self.files(pictures)
        return {"view": self, "attachments": files, "allowed_mentions": mentioning(*self.members)}

    def is_shown_by(self, message: discord.Message) -> bool:
        """Tell whether `message` already has this text and these buttons."""
        return _outline(ui.LayoutView.from_message(message)) == _outline(self)


def mentioning(*members: int | None) -> discord.AllowedMentions:
    """Allow these mentions and no others, whatever the host's default is."""
    users = [discord.Object(member) for member in dict.fromkeys(members) if member]
    return discord.AllowedMentions(everyone=False, users=users, roles=False, replied_user=False)


def text(*lines: str) -> Item:
    """Return a block of Markdown. An empty line is left out."""
    words = "\n".join(filter(None, lines))
    return ui.TextDisplay(_NAME_BEFORE_A_NUMBER.sub(rf"\g<0>{_LEFT_TO_RIGHT}", words))


def button(
    custom_id: str, label: str, style: ButtonStyle = ButtonStyle.grey, disabled: bool = False
) -> Item:
    """Return a button with words on it."""
    return ui.Button(custom_id=custom_id, label=label, style=style, disabled=disabled)


def picture(alt_text: str) -> Item:
    """Return the place where a layout's picture appears."""
    image = discord.MediaGalleryItem(f"attachment://{_PICTURE_NAME}", description=alt_text)
    return ui.MediaGallery(image)


def is_placeholder(message: discord.Message) -> bool:
    """Tell whether a message is the "thinking" of a deferred answer, with nothing in it yet."""
    return not (message.content or message.components or message.embeds or message.attachments)


def has_buttons_of(message: discord.Message, game_id: int) -> bool:
    """Tell whether a message has the buttons of this game."""
    items = ui.LayoutView.from_message(message).walk_children()
    ids = (item.custom_id or "" for item in items if isinstance(item, ui.Button))
    return any(buttons.is_about(custom_id, game_id) for custom_id in ids)


def _outline(view: ui.View | ui.LayoutView) -> list[object]:
    names = "content", "custom_id", "disabled"
    return [[getattr(item, name, None) for name in names] for item in view.walk_children()]
