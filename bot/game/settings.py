"""What a server's managers may choose, and the checks on their choices."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields
from typing import Any, NamedTuple

from ..core import N_
from ..core.levels import LEVELS
from ..core.modes import MODES
from .clock import DAY, SECOND, GameClock
from .refusals import Refused, Why

BLURPLE = 0x5865F2
DEFAULT_MODE, DEFAULT_LEVEL = "classic", "medium"
LONGEST_CLOCK = DAY // SECOND
CLOCK_RANGE = 15, LONGEST_CLOCK
CAP_RANGE = 1, 100

# Discord's picker has a server's emoji, and the letters that flags are made of, beside Unicode's.
_DISCORDS_OWN = re.compile(r"<a?:\w{2,32}:\d{17,20}>|[\U0001F1E6-\U0001F1FF]", re.ASCII)
_LIKE_X, _LIKE_O = ("❌", "✖️", "❎"), ("⭕", "🅾️", "🔘")


class TimeLimits(NamedTuple):
    """The owner's clocks, for servers that have not set their own."""

    invite_seconds: int = 300
    move_seconds: int = 120


class Setting(NamedTuple):
    """How one of the preferences is asked for, checked and shown."""

    title: str
    description: str
    default: Any = None  # shown while the setting has no value
    parse: Callable[[Any], Any] = str
    show: Callable[[Any], str] = str
    choices: Mapping[str, str] = {}  # each value has a title


def _setting(title: str, description: str, **details: Any) -> Any:
    return field(default=None, metadata={"setting": Setting(title, description, **details)})


def _between(low: int, high: int, why: Why) -> Callable[[int], int]:
    def parse(number: int) -> int:
        if not low <= number <= high:
            raise Refused(why, low=low, high=high)
        return number

    return parse


def _parse_mark(text: str) -> str:
    import emoji  # few servers ever need its large table

    if _DISCORDS_OWN.fullmatch(text.strip()):
        return text.strip()
    mark = emoji.emojize(text.strip(), language="alias")
    if not emoji.is_emoji(mark):
        raise Refused(Why.BAD_MARK)
    return emoji.emojize(emoji.demojize(mark))  # with one spelling for each, twins compare equal


def _parse_colour(text: str) -> int:
    match = re.fullmatch(r"(?:#|0x)?([0-9a-f]{6})", text.strip().lower())
    if not match:
        raise Refused(Why.BAD_COLOUR)
    return int(match[1], 16)


@dataclass(frozen=True)
class ServerSettings:
    """One server's settings. None stands for the bot's default.

    A new one is a field here, a parameter of /ttt-settings, and a column in a migration.
    """

    move_seconds: int | None = _setting(
        # Translators: The time allowed for each move.
        N_("Move clock"),
        N_("Seconds for each move"),
        parse=_between(*CLOCK_RANGE, Why.BAD_CLOCK),
    )
    invite_seconds: int | None = _setting(
        N_("Invite clock"),
        N_("Seconds to answer a challenge or a rematch offer"),
        parse=_between(*CLOCK_RANGE, Why.BAD_CLOCK),
    )
    mode: str | None = _setting(
        N_("Default mode"),
        N_("The mode of a game that names none"),
        default=DEFAULT_MODE,
        choices={mode: board.title for mode, board in MODES.items()},
    )
    level: str | None = _setting(
        N_("Default level"),
        N_("The computer's level in a game that names none"),
        default=DEFAULT_LEVEL,
        choices=LEVELS,
    )
    games_per_channel: int | None = _setting(
        N_("Games at once in a channel"),
        N_("How many games a channel may hold at once"),
        default=N_("no limit"),
        parse=_between(*CAP_RANGE, Why.BAD_CAP),
    )
    language: str | None = _setting(
        N_("Language"),
        N_("The language of the boards"),
        default=N_("the server's language in Discord"),
    )
    x_mark: str | None = _setting(
        N_("Mark for X"), N_("An emoji to show for X"), default="X", parse=_parse_mark
    )
    o_mark: str | None = _setting(
        N_("Mark for O"), N_("An emoji to show for O"), default="O", parse=_parse_mark
    )
    colour: int | None = _setting(
        N_("Accent colour"),
        N_("The boards' accent colour, such as #5865F2"),
        default=BLURPLE,
        parse=_parse_colour,
        show="#{:06X}".format,
    )

    def check_marks(self) -> None:
        """Refuse two marks that look alike, counting the usual one where a side has none."""
        xs = [self.x_mark] if self.x_mark else _LIKE_X
        if any(mark in xs for mark in ([self.o_mark] if self.o_mark else _LIKE_O)):
            raise Refused(Why.SAME_MARKS)

    def clock(self, defaults: TimeLimits) -> GameClock:
        """Return the clock of a new game."""
        return GameClock(
            (self.invite_seconds or defaults.invite_seconds) * SECOND,
            (self.move_seconds or defaults.move_seconds) * SECOND,
        )


SETTINGS: dict[str, Setting] = {
    each.name: each.metadata["setting"] for each in fields(ServerSettings)
}
