"""A message as members see it, and the limits that Discord puts on one."""

import re
from collections import Counter
from math import isqrt

from tests.standin import payloads
from tests.standin.payloads import EPHEMERAL, LOADING, V2

_MARKS = {"x": "X", "❌": "X", "✖️": "X", "o": "O", "⭕": "O", "🔘": "O", "▫️": "."}
_MARKS |= {"drawn": "-", "➖": "-"}


class Invalid(Exception):
    """A body that Discord would refuse with 50035."""


def require(condition, complaint):
    if not condition:
        raise Invalid(complaint)


def walk(components):
    for component in components:
        yield component
        yield from walk(component.get("components", []))
        if "accessory" in component:
            yield component["accessory"]


def _read(face):
    """Return X, O, a dash or a dot for a label or an emoji, or else a server's own mark."""
    name = re.sub("^ttt_|_(last|fading|text)$", "", face)
    if re.fullmatch(r"(?i)[a-e][1-5]", name):
        return "."
    return _MARKS.get(name, face)


class Message:
    def __init__(self, message_id, place, body, files=None):
        self.id, self.place = message_id, place
        self.flags, self.content, self.components, self.files = body.get("flags", 0), "", [], {}
        self.deleted = False
        self.edit(body, files)
        self.pinged = self.listed  # only a new message pings

    def edit(self, body, files=None):
        flags = self.flags & ~LOADING | (body.get("flags", 0) & V2)
        content = body.get("content", self.content) or ""
        components = body.get("components", self.components)
        files = (files or {}) if "attachments" in body else self.files | (files or {})
        check(flags, content, components, files)
        self.flags, self.content, self.components, self.files = flags, content, components, files
        mentioned = {int(member) for member in re.findall(r"<@(\d+)>", self.text)}
        allowed = body.get("allowed_mentions", {"parse": ["users"]})
        named = {int(member) for member in allowed.get("users", [])}
        self.listed = mentioned if "users" in allowed.get("parse", []) else mentioned & named
        for number, part in enumerate(walk(components), 1):
            part.setdefault("id", number)
            if part["type"] == 2:
                part.setdefault("disabled", False)

    @property
    def private(self):
        return bool(self.flags & EPHEMERAL)

    @property
    def text(self):
        texts = [part["content"] for part in walk(self.components) if part["type"] == 10]
        return "\n".join(filter(None, [self.content, *texts]))

    @property
    def buttons(self):
        return [part for part in walk(self.components) if part["type"] == 2]

    @property
    def squares(self):
        return [b for b in self.buttons if b["custom_id"].startswith(("ttt:move", "ttt:pick"))]

    @property
    def grid(self):
        """The squares as one string, with a dot for a free one: 'X...O....'."""
        return "".join(
            _read(square.get("label") or square["emoji"]["name"]) for square in self.squares
        )

    @property
    def free(self):
        """The ids of the squares that look free to take."""
        squares = zip(self.squares, self.grid, strict=True)
        return [each["custom_id"] for each, mark in squares if mark == "." and not each["disabled"]]

    @property
    def players(self):
        """The members at the top of a board, X first."""
        return [int(member) for member in re.findall(r"<@(\d+)>", self.text)[:2]]

    @property
    def warns(self):
        return "⚠️" in self.text

    @property
    def is_over(self):
        return not {"Resign", "Cancel", "Decline"} & set(self.controls)

    @property
    def controls(self):
        return [button["label"] for button in self.buttons[len(self.squares) :]]

    @property
    def alt_text(self):
        return next(
            part["items"][0]["description"] for part in walk(self.components) if "items" in part
        )

    def button_id(self, which):
        """The id behind a label or a square's name. An id is taken as it is."""
        if re.match(r"\w+:", which):
            return which
        if self.squares and re.fullmatch("[A-E][1-5]", which):
            side = isqrt(len(self.squares))
            return self.squares[side * (int(which[1]) - 1) + "ABCDE".index(which[0])]["custom_id"]
        (button,) = [b for b in self.buttons if b.get("label") == which and not b["disabled"]]
        return button["custom_id"]

    def payload(self):
        return {
            "id": str(self.id),
            "channel_id": str(self.place.channel),
            "type": 20,
            "author": payloads.user(payloads.BOT),
            "application_id": str(payloads.BOT),
            "webhook_id": str(payloads.BOT),
            "interaction_metadata": {
                "id": str(self.id - 1),
                "type": 2,
                "user": payloads.user(payloads.ADA),
                "authorizing_integration_owners": {"0": str(self.place.guild or 0)},
            },
            "content": self.content,
            "components": self.components,
            "flags": self.flags,
            "timestamp": payloads.STAMP,
            "edited_timestamp": None,
            **{key: [] for key in ("attachments", "embeds", "mentions", "mention_roles")},
            **dict.fromkeys(("mention_everyone", "pinned", "tts"), False),
        }


def length(text):
    return len(text.encode("utf-16-le")) // 2


def check(flags, content, components, files):
    parts = list(walk(components))
    require(length(content) <= 2000, "content over 2000 characters")
    if flags & V2:
        require(not content, "content on a V2 message")
        require(0 < len(parts) <= 40, "a V2 message needs 1 to 40 components")
    else:
        require(len(components) <= 5, "over five rows")
        require(all(part["type"] in (1, 2) for part in parts), "V2 components without the flag")
    require(sum(length(part.get("content", "")) for part in parts) <= 4000, "text over 4000")
    ids = Counter(part["custom_id"] for part in parts if "custom_id" in part)
    require(all(count == 1 for count in ids.values()), "a repeated custom_id")
    require(all(0 < len(custom_id) <= 100 for custom_id in ids), "a custom_id's length")
    for part in parts:
        if part["type"] == 1:
            require(0 < len(part["components"]) <= 5, "a row needs 1 to 5 buttons")
        elif part["type"] == 2:
            require(part.get("label", "").strip() or part.get("emoji"), "a button with no face")
            require(length(part.get("label", "")) <= 80, "a label over 80 characters")
        elif part["type"] == 10:
            require(part["content"].strip(), "empty text")
        for item in part.get("items", []):
            require(item["media"]["url"].removeprefix("attachment://") in files, "no such file")
            require(length(item.get("description", "")) <= 1024, "alt text over 1024")


def check_commands(commands):
    def names_and_descriptions(node):
        for key in ("name", "description"):
            for value in (node.get(key), *(node.get(f"{key}_localizations") or {}).values()):
                if value:
                    yield key, value

    def size(node, is_choice=False):
        longest = Counter()
        for key, value in names_and_descriptions(node):
            limit = 32 if key == "name" and not is_choice else 100
            require(length(value) <= limit, f"{value!r} is over {limit} characters")
            longest[key] = max(longest[key], length(value))
        options, choices = node.get("options", []), node.get("choices", [])
        require(len(options) <= 25 and len(choices) <= 25, "over 25 options or choices")
        return longest.total() + sum(map(size, options)) + sum(size(c, True) for c in choices)

    require(len({(c["type"], c["name"]) for c in commands}) == len(commands), "a repeated command")
    require(all(size(command) <= 8000 for command in commands), "a command over 8000 characters")
