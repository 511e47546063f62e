"""`Layout`, the view that every screen is, and the items that screens are built from."""

import asyncio
import re
from collections.abc import Callable, Iterable
from concurrent.futures import Executor
from hashlib import blake2b
from io import BytesIO
from typing import Any

import discord
from discord import ButtonStyle, ui

from ...game.settings import BLURPLE
from . import buttons

Item = ui.Item[Any]
Draw = Callable[[], bytes]  # draws a picture, and returns it as a PNG

MAX_TEXT_LENGTH = 4000  # Discord's limit, for all of a layout's text together

_PICTURE_NAME = "board.png"

# A name in Hebrew or Arabic reverses the order of the numbers, times and names that follow it,
# unless a word comes between them. A left-to-right mark after the mention prevents that.
_MENTION_BEFORE_NUMBER = re.compile(r"<@\d+>(?=[^\w\n]*(\d|t:))")
_LEFT_TO_RIGHT_MARK = "\u200e"

# What `Layout.is_shown_by` compares, of each item.
_COMPARED_ATTRIBUTES = ("content", "custom_id", "url", "disabled")


class Layout(ui.LayoutView):
    """A message that consists of one container, which holds `items`.

    If one of the items is a `picture`, `draw` makes its PNG.

    `members` are those whom the text mentions. Discord may show a mention as a bare number
    unless the message allows it. An edit pings nobody, so every edit allows all of them.
    """

    def __init__(
        self,
        *items: Item,
        colour: int | None = None,
        draw: Draw | None = None,
        members: Iterable[int] = (),
    ) -> None:
        super().__init__(timeout=None)
        # Black has to be a Colour: discord.py would drop a plain 0.
        self._accent = discord.Colour(BLURPLE if colour is None else colour)
        self.add_item(ui.Container(*items, accent_colour=self._accent))
        # discord.py keeps every view that is not stopped. One listener of ours routes all presses.
        self.stop()
        self.draw = draw
        self.members = members

    async def files(self, executor: Executor) -> list[discord.File]:
        """Return the files to attach: the picture, if there is one, drawn in `executor`."""
        if self.draw is None:
            return []
        png = await asyncio.get_running_loop().run_in_executor(executor, self.draw)
        return [discord.File(BytesIO(png), _PICTURE_NAME)]

    async def edit_arguments(self, executor: Executor) -> dict[str, Any]:
        """Return the keyword arguments of an edit that makes a message show this layout."""
        return {
            "view": self,
            "attachments": await self.files(executor),
            "allowed_mentions": allow_mentions_of(*self.members),
        }

    def digest(self) -> str:
        """Return a hash of this layout's colour, text and buttons."""
        shown = repr((self._accent, _text_and_buttons(self)))
        return blake2b(shown.encode(), digest_size=16).hexdigest()

    def is_shown_by(self, message: discord.Message) -> bool:
        """Return whether `message` already has this layout's text and buttons."""
        return _text_and_buttons(ui.LayoutView.from_message(message)) == _text_and_buttons(self)


def allow_mentions_of(*members: int | None) -> discord.AllowedMentions:
    """Return allowed mentions of these members and no others, whatever the host's default is."""
    unique_members = dict.fromkeys(members)
    users = [discord.Object(member) for member in unique_members if member]
    return discord.AllowedMentions(everyone=False, users=users, roles=False, replied_user=False)


def text(*lines: str) -> Item:
    """Return a block of Markdown text. Empty lines are left out."""
    return ui.TextDisplay(joined(*lines))


def joined(*lines: str) -> str:
    """Return these lines as one text, without the empty ones. No name can reverse its order."""
    content = "\n".join([line for line in lines if line])
    return _MENTION_BEFORE_NUMBER.sub(rf"\g<0>{_LEFT_TO_RIGHT_MARK}", content)


def text_length(block: Item) -> int:
    """Return a text's length as Discord counts it, where most emoji are two characters."""
    assert isinstance(block, ui.TextDisplay)
    return len(block.content.encode("utf-16-le")) // 2


def button(
    custom_id: str, label: str, style: ButtonStyle = ButtonStyle.grey, *, disabled: bool = False
) -> Item:
    """Return a button with a text label."""
    return ui.Button(custom_id=custom_id, label=label, style=style, disabled=disabled)


def picture(alt_text: str) -> Item:
    """Return the item that shows the picture that a layout's `draw` makes."""
    image = discord.MediaGalleryItem(f"attachment://{_PICTURE_NAME}", description=alt_text)
    return ui.MediaGallery(image)


def is_placeholder(message: discord.Message) -> bool:
    """Return whether a message is still the empty "is thinking" of a deferred response."""
    return not (message.content or message.components or message.embeds or message.attachments)


def has_buttons_of(message: discord.Message, subject: int) -> bool:
    """Return whether a message has any button of the game or cup with this id."""
    for item in ui.LayoutView.from_message(message).walk_children():
        if isinstance(item, ui.Button) and buttons.is_about(item.custom_id or "", subject):
            return True
    return False


def _text_and_buttons(view: ui.View | ui.LayoutView) -> list[list[object]]:
    """Return the text and the buttons of a view, in a form that can be compared."""
    return [_compared_values(item) for item in view.walk_children()]


def _compared_values(item: Item) -> list[object]:
    return [getattr(item, attribute, None) for attribute in _COMPARED_ATTRIBUTES]
