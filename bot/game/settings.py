"""A server's settings. Each is declared once, as a field of ServerSettings.

The option of /ttt-settings, its checks, the line on the settings screen and the column of a new
database are all made from that field.
"""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields
from typing import Any, NamedTuple, NewType, get_args

from ..core import N_
from ..core.levels import LEVELS
from ..core.modes import MODES
from .clock import DAY, SECOND, GameClock
from .refusals import Refused, Why

# A setting of one of these types is picked from Discord's own list of channels or roles.
ChannelId = NewType("ChannelId", int)
RoleId = NewType("RoleId", int)

BLURPLE = 0x5865F2
DEFAULT_MODE = "classic"
DEFAULT_LEVEL = "medium"
LONGEST_CLOCK = DAY // SECOND

# Besides Unicode's emoji, Discord's picker has a server's own, and the letters that make up flags.
_DISCORD_EMOJI = re.compile(r"<a?:\w{2,32}:\d{17,20}>|[\U0001F1E6-\U0001F1FF]", re.ASCII)
_LOOKS_LIKE_X = ("❌", "✖️", "❎")
_LOOKS_LIKE_O = ("⭕", "🅾️", "🔘")


class TimeLimits(NamedTuple):
    """The owner's time limits, for servers that have not set their own."""

    invite_seconds: int = 300
    move_seconds: int = 120


class Bounds(NamedTuple):
    """The lowest and highest values of a number, and the refusal for any other."""

    low: int
    high: int
    refusal: Why


class Setting(NamedTuple):
    """How one setting is asked for, checked and shown."""

    title: str  # on the settings screen
    description: str  # of the option of /ttt-settings
    shown_default: Any = None  # only for the settings screen: the field itself stays None
    choices: Mapping[str, str] = {}  # the only values allowed, each with its title
    bounds: Bounds | None = None
    parse: Callable[[str], Any] | None = None  # if given, the option is text, and this reads it
    show: Callable[[Any], str] = str

    def checked(self, value: Any) -> Any:
        """Return what to store for a value that a manager gave, or refuse it."""
        if self.parse:
            value = self.parse(value)
        if self.choices and value not in self.choices:
            raise Refused(Why.UNKNOWN_COMMAND)
        if self.bounds and not self.bounds.low <= value <= self.bounds.high:
            raise Refused(self.bounds.refusal, low=self.bounds.low, high=self.bounds.high)
        return value


def _declare(setting: Setting) -> Any:
    """Return the dataclass field for a setting."""
    return field(default=None, metadata={"setting": setting})


def _parse_mark(text: str) -> str:
    """Return the one emoji in a text, given as itself or by a name such as :cat:."""
    import emoji  # its table is large, and few servers ever need it

    text = text.strip()
    if _DISCORD_EMOJI.fullmatch(text):
        return text
    mark = emoji.emojize(text, language="alias")
    if not emoji.is_emoji(mark):
        raise Refused(Why.BAD_MARK)
    # Some emoji can be written in two ways. Keep one, so that equal marks compare equal.
    return emoji.emojize(emoji.demojize(mark))


def _parse_colour(text: str) -> int:
    """Return the number for a colour such as #5865F2."""
    match = re.fullmatch(r"(?:#|0x)?([0-9a-f]{6})", text.strip().lower())
    if not match:
        raise Refused(Why.BAD_COLOUR)
    return int(match[1], 16)


_CLOCK_BOUNDS = Bounds(15, LONGEST_CLOCK, Why.BAD_CLOCK)


@dataclass(frozen=True)
class ServerSettings:
    """What one server's managers have chosen. None means that they have left the default."""

    move_seconds: int | None = _declare(
        Setting(
            # Translators: The time allowed for each move.
            title=N_("Move clock"),
            description=N_("Seconds for each move"),
            bounds=_CLOCK_BOUNDS,
        )
    )
    invite_seconds: int | None = _declare(
        Setting(
            title=N_("Invite clock"),
            description=N_("Seconds to answer a challenge or a rematch offer"),
            bounds=_CLOCK_BOUNDS,
        )
    )
    mode: str | None = _declare(
        Setting(
            title=N_("Default mode"),
            description=N_("The mode of a game that names none"),
            shown_default=DEFAULT_MODE,
            choices={mode: board.title for mode, board in MODES.items()},
        )
    )
    level: str | None = _declare(
        Setting(
            title=N_("Default level"),
            description=N_("The computer's level in a game that names none"),
            shown_default=DEFAULT_LEVEL,
            choices=LEVELS,
        )
    )
    games_per_channel: int | None = _declare(
        Setting(
            title=N_("Games at once in a channel"),
            description=N_("How many games a channel may hold at once"),
            shown_default=N_("no limit"),
            bounds=Bounds(1, 100, Why.BAD_CAP),
        )
    )
    language: str | None = _declare(
        Setting(
            title=N_("Language"),
            description=N_("The language of the boards"),
            shown_default=N_("the server's language in Discord"),
        )
    )
    x_mark: str | None = _declare(
        Setting(
            title=N_("Mark for X"),
            description=N_("An emoji to show for X"),
            shown_default="X",
            parse=_parse_mark,
        )
    )
    o_mark: str | None = _declare(
        Setting(
            title=N_("Mark for O"),
            description=N_("An emoji to show for O"),
            shown_default="O",
            parse=_parse_mark,
        )
    )
    colour: int | None = _declare(
        Setting(
            title=N_("Accent colour"),
            description=N_("The boards' accent colour, such as #5865F2"),
            shown_default=BLURPLE,
            parse=_parse_colour,
            show="#{:06X}".format,
        )
    )
    channel: ChannelId | None = _declare(
        Setting(
            # Translators: The channel in which the bot posts the puzzle and the standings each day.
            title=N_("Games channel"),
            description=N_("A channel for a daily post, with the puzzle and the month's best"),
            shown_default=N_("off"),
            show="<#{}>".format,
        )
    )
    champion_role: RoleId | None = _declare(
        Setting(
            title=N_("Champion's role"),
            description=N_("A role for whoever led the last month"),
            shown_default=N_("off"),
            show="<@&{}>".format,
        )
    )

    @property
    def main_mode(self) -> str:
        """The mode of a game, a cup or a leaderboard that names none."""
        return self.mode or DEFAULT_MODE

    def check_marks(self) -> None:
        """Refuse two marks that look alike. A side with no mark of its own has the usual one."""
        x_marks = {self.x_mark} if self.x_mark else set(_LOOKS_LIKE_X)
        o_marks = {self.o_mark} if self.o_mark else set(_LOOKS_LIKE_O)
        if x_marks & o_marks:
            raise Refused(Why.SAME_MARKS)

    def new_clock(self, defaults: TimeLimits) -> GameClock:
        """Return the clock for a new game in this server, at the normal pace."""
        return GameClock(
            per_invite=(self.invite_seconds or defaults.invite_seconds) * SECOND,
            per_move=(self.move_seconds or defaults.move_seconds) * SECOND,
        )


SETTINGS: dict[str, Setting] = {
    declared.name: declared.metadata["setting"] for declared in fields(ServerSettings)
}

# What each setting is stored as: `int` for a field of `int | None`, and so on.
SETTING_TYPES: dict[str, type] = {
    declared.name: get_args(declared.type)[0] for declared in fields(ServerSettings)
}
