"""Components V2 messages, written as the plain data that Discord receives.

A tree of discord.ui items would be built only to be turned into the same data, and
none of its callbacks would be used: presses.py routes every press.
"""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from io import BytesIO
from typing import Any

import discord

Component = dict[str, Any]

BLUE, GREY, GREEN, RED = 1, 2, 3, 4  # Discord's button styles
BLURPLE = 0x5865F2

_PICTURE_NAME = "board.png"

# One thread, so that a rush of pictures can't take every core, or hold up asyncio's DNS look-ups.
_easel = ThreadPoolExecutor(1, "pictures")


class Layout(discord.ui.LayoutView):
    """A message: one container of components. `draw` makes the PNG that `picture` shows."""

    def __init__(
        self, *parts: Component, colour: int | None = None, draw: Callable[[], bytes] | None = None
    ) -> None:
        # No super().__init__(): that prepares a view for dispatching, which this never does.
        accent = BLURPLE if colour is None else colour
        self._data = [{"type": 17, "accent_color": accent, "components": list(parts)}]
        self.draw = draw

    def to_components(self) -> list[Component]:
        """Return the data to send."""
        return self._data

    def has_components_v2(self) -> bool:
        """Have discord.py set the message's V2 flag."""
        return True

    def is_finished(self) -> bool:
        """Keep discord.py from storing the view, as it does with every one that still runs."""
        return True

    def is_dispatchable(self) -> bool:
        """Tell discord.py that there are no callbacks."""
        return False

    async def files(self) -> list[discord.File]:
        """Draw the picture, if there is one, off the event loop."""
        if self.draw is None:
            return []
        png = await asyncio.get_running_loop().run_in_executor(_easel, self.draw)
        return [discord.File(BytesIO(png), _PICTURE_NAME)]

    def is_shown_by(self, message: Component) -> bool:
        """Tell whether `message` already has this text and these buttons."""
        return _outline(message) == _outline({"components": self._data})


def text(*lines: str) -> Component:
    """Return a block of Markdown."""
    return {"type": 10, "content": "\n".join(lines)}


def row(*buttons: Component) -> Component:
    """Return a row of up to five buttons."""
    return {"type": 1, "components": list(buttons)}


def beside(words: Component, accessory: Component) -> Component:
    """Return text with a button at its side."""
    return {"type": 9, "components": [words], "accessory": accessory}


def picture(alt_text: str) -> Component:
    """Return the place where a layout's picture appears."""
    item = {"media": {"url": f"attachment://{_PICTURE_NAME}"}, "description": alt_text}
    return {"type": 12, "items": [item]}


def button(
    custom_id: str, label: str, style: int = GREY, disabled: bool = False, emoji: str | None = None
) -> Component:
    """Return a button. An `emoji` takes the place of the label."""
    data = {"type": 2, "style": style, "custom_id": custom_id, "disabled": disabled}
    if emoji:
        data["emoji"] = discord.PartialEmoji.from_str(emoji).to_dict()
    else:
        data["label"] = label
    return data


def walk(holder: Component) -> list[Component]:
    """Return every component inside a message or another component, level by level."""
    found = list(holder.get("components", ()))
    for component in found:  # grows as it goes
        found += component.get("components", ())
    return found


def _outline(message: Component) -> list[object]:
    return [(c.get("content"), c.get("custom_id"), bool(c.get("disabled"))) for c in walk(message)]
