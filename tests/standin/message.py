"""A message as members see it, and the limits that Discord puts on one."""

import re
from collections import Counter
from math import isqrt

from tests.standin import payloads
from tests.standin.codes import ComponentType, InteractionType
from tests.standin.errors import require
from tests.standin.payloads import EPHEMERAL, LOADING, V2

_COMMAND_RESPONSE = 20  # the type of a message that answers a slash command
_SQUARE_ID_PREFIXES = ("ttt:move", "ttt:pick")

# What `Message.grid` shows for a square's label, or for the name of its emoji.
_MARKS = {
    "x": "X",
    "❌": "X",
    "✖️": "X",
    "o": "O",
    "⭕": "O",
    "🔘": "O",
    "▫️": ".",
    "drawn": "-",
    "➖": "-",
}


class Message:
    """A message from the bot. An edit changes it in place, so a test can keep looking at it.

    `listed` has the members who are mentioned in it now, and whom `allowed_mentions` permits.
    `pinged` has those who were listed when it was new, because an edit pings nobody.
    """

    def __init__(self, message_id, place, body, files=None):
        self.id = message_id
        self.place = place
        self.flags = body.get("flags", 0)
        self.content = ""
        self.components = []
        self.files = {}  # contents, by file name
        self.deleted = False
        self.edit(body, files)
        self.pinged = self.listed

    def edit(self, body, files=None):
        """Apply an edit. If Discord would reject it, raise `InvalidBody` and change nothing."""
        flags = (self.flags & ~LOADING) | (body.get("flags", 0) & V2)
        content = body.get("content", self.content) or ""
        components = body.get("components", self.components)
        files = files or {}
        if "attachments" not in body:
            files = self.files | files
        check(flags, content, components, files)
        self.flags = flags
        self.content = content
        self.components = components
        self.files = files
        self.listed = _permitted_mentions(self.text, body)
        _fill_in_defaults(components)

    @property
    def private(self):
        """Whether the message is ephemeral."""
        return bool(self.flags & EPHEMERAL)

    @property
    def text(self):
        """The content and the text of every text component, joined by newlines."""
        texts = [self.content]
        for component in walk(self.components):
            if component["type"] == ComponentType.TEXT:
                texts.append(component["content"])
        return "\n".join(text for text in texts if text)

    @property
    def buttons(self):
        """The JSON of every button, in order, except those that are links."""
        return [component for component in walk(self.components) if "custom_id" in component]

    @property
    def linked_ids(self):
        """The ids of the messages to which the text and then the buttons link."""
        urls = [component["url"] for component in walk(self.components) if "url" in component]
        links = re.findall(r"/channels/\d+/\d+/(\d+)", " ".join([self.text, *urls]))
        return [int(message_id) for message_id in links]

    @property
    def squares(self):
        """The buttons that make up the grid."""
        return [
            button for button in self.buttons if button["custom_id"].startswith(_SQUARE_ID_PREFIXES)
        ]

    @property
    def grid(self):
        """The squares as one string, with a dot for a free one: 'X...O....'."""
        return "".join(_mark_on(square) for square in self.squares)

    @property
    def free(self):
        """The ids of the squares that look free to take."""
        return [
            square["custom_id"]
            for square, mark in zip(self.squares, self.grid, strict=True)
            if mark == "." and not square["disabled"]
        ]

    @property
    def players(self):
        """The members at the top of a board, X first."""
        return _mentions(self.text)[:2]

    @property
    def warns(self):
        """Whether the message shows a warning, as a board does when time is running out."""
        return "⚠️" in self.text

    @property
    def is_over(self):
        """Whether the board has no button left with which to end its game."""
        return {"Resign", "Cancel", "Decline"}.isdisjoint(self.controls)

    @property
    def controls(self):
        """The labels of the buttons below the grid."""
        return [button["label"] for button in self.buttons[len(self.squares) :]]

    @property
    def alt_text(self):
        """The description of the first picture."""
        gallery = next(component for component in walk(self.components) if "items" in component)
        return gallery["items"][0]["description"]

    def button_id(self, name):
        """Return a button's id, given its label, a square's name such as "B2", or the id itself."""
        if re.match(r"\w+:", name):
            return name
        if self.squares and re.fullmatch("[A-E][1-5]", name):
            side = isqrt(len(self.squares))
            column = "ABCDE".index(name[0])
            row = int(name[1]) - 1
            return self.squares[side * row + column]["custom_id"]
        (button_id,) = [
            button["custom_id"]
            for button in self.buttons
            if button.get("label") == name and not button["disabled"]
        ]
        return button_id

    def payload(self):
        """Return the JSON that Discord sends about the message."""
        return {
            "id": str(self.id),
            "channel_id": str(self.place.channel),
            "type": _COMMAND_RESPONSE,
            "author": payloads.user(payloads.BOT),
            "application_id": str(payloads.BOT),
            "webhook_id": str(payloads.BOT),
            "interaction_metadata": {
                "id": str(self.id - 1),
                "type": InteractionType.COMMAND,
                "user": payloads.user(payloads.ADA),
                "authorizing_integration_owners": {"0": str(self.place.guild or 0)},
            },
            "content": self.content,
            "components": self.components,
            "flags": self.flags,
            "timestamp": payloads.TIMESTAMP,
            "edited_timestamp": None,
            "attachments": [],
            "embeds": [],
            "mentions": [],
            "mention_roles": [],
            "mention_everyone": False,
            "pinned": False,
            "tts": False,
        }


def walk(components):
    """Yield every component in a list, and every component inside those."""
    for component in components:
        yield component
        yield from walk(component.get("components", []))
        if "accessory" in component:
            yield component["accessory"]


def _mark_on(square):
    """Return X, O, a dash or a dot for a square's button, or else a server's own mark."""
    face = square.get("label") or square["emoji"]["name"]
    name = re.sub("^ttt_|_(last|fading|text)$", "", face)
    if re.fullmatch(r"(?i)[a-e][1-5]", name):  # a free square shows its own name
        return "."
    return _MARKS.get(name, face)


def _mentions(text):
    """Return the ids of the members whom a text mentions, in order."""
    return [int(member_id) for member_id in re.findall(r"<@(\d+)>", text)]


def _permitted_mentions(text, body):
    """Return the members whom a text mentions, and whom the body's `allowed_mentions` permits."""
    mentioned = set(_mentions(text))
    allowed = body.get("allowed_mentions", {"parse": ["users"]})
    named = {int(member_id) for member_id in allowed.get("users", [])}
    if "users" in allowed.get("parse", []):
        return mentioned
    return mentioned & named


def _fill_in_defaults(components):
    """Number the components and give every button a `disabled` field, as Discord does."""
    for number, component in enumerate(walk(components), 1):
        component.setdefault("id", number)
        if component["type"] == ComponentType.BUTTON:
            component.setdefault("disabled", False)


def length(text):
    """Return a text's length as Discord counts it, in UTF-16 code units."""
    return len(text.encode("utf-16-le")) // 2


def check(flags, content, components, files):
    """Raise `InvalidBody` if Discord would reject a message with these parts."""
    all_components = list(walk(components))
    require(length(content) <= 2000, "content over 2000 characters")
    if flags & V2:
        require(not content, "content on a V2 message")
        require(0 < len(all_components) <= 40, "a V2 message needs 1 to 40 components")
    else:
        require(len(components) <= 5, "over five rows")
        for component in all_components:
            is_classic = component["type"] in (ComponentType.ROW, ComponentType.BUTTON)
            require(is_classic, "V2 components without the flag")
    text_length = sum(length(component.get("content", "")) for component in all_components)
    require(text_length <= 4000, "text over 4000")
    _check_custom_ids(all_components)
    for component in all_components:
        _check_component(component, files)


def _check_custom_ids(components):
    counts = Counter(component["custom_id"] for component in components if "custom_id" in component)
    require(all(count == 1 for count in counts.values()), "a repeated custom_id")
    require(all(0 < len(custom_id) <= 100 for custom_id in counts), "a custom_id's length")


def _check_component(component, files):
    if component["type"] == ComponentType.ROW:
        require(0 < len(component["components"]) <= 5, "a row needs 1 to 5 buttons")
    elif component["type"] == ComponentType.BUTTON:
        label = component.get("label", "")
        require(label.strip() or component.get("emoji"), "a button with no face")
        require(length(label) <= 80, "a label over 80 characters")
    elif component["type"] == ComponentType.TEXT:
        require(component["content"].strip(), "empty text")
    for picture in component.get("items", []):
        require(picture["media"]["url"].removeprefix("attachment://") in files, "no such file")
        require(length(picture.get("description", "")) <= 1024, "alt text over 1024")
