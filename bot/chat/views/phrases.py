"""Pieces of text that several screens share, and Discord's markup for them."""

import re

from babel.units import format_unit

from ... import locales
from ...core.levels import LEVELS
from ...game.clock import DAY, HOUR, MINUTE, SECOND
from ...game.game import Game
from ...game.message import BoardMessage
from ...game.refusals import Refused
from ...game.seats import COMPUTER, OPEN, is_member
from ...locales import Language

SEPARATOR = " · "  # between the parts of one line

_MAX_MESSAGE_LENGTH = 2000  # Discord's limit
_MARKUP = re.compile(r"[\\*_~|`<>\[\]@#:/]")  # what formatting, mentions, emoji and links need
_TIME_UNITS = {"day": DAY, "hour": HOUR, "minute": MINUTE, "second": SECOND}


def language_of(game: Game) -> Language:
    """Return the language of a game's public messages."""
    return locales.language(game.settings.language or game.message.locale)


def heading(*parts: str) -> str:
    """Return a screen's heading, with a dot between its parts."""
    return "### " + SEPARATOR.join(parts)


def small(line: str) -> str:
    """Return a line in small print. An empty line stays empty."""
    return f"-# {line}" if line else ""


def bold(phrase: str) -> str:
    """Return a phrase in bold."""
    return f"**{phrase}**"


def literal(typed: str) -> str:
    """Return markup that shows a member's text as they typed it. Don't begin a line with it."""
    return _MARKUP.sub(r"\\\g<0>", typed)


def mention(member: int) -> str:
    """Return the markup that Discord shows as a member's name."""
    return f"<@{member}>"


def relative_time(time: int) -> str:
    """Return the markup for a time like "in 2 minutes", which Discord's client keeps current."""
    return f"<t:{time // SECOND}:R>"


def board_link(message: BoardMessage) -> str:
    """Return the URL of a board, or of its channel while the message's id is not known."""
    channel_url = f"https://discord.com/channels/{message.guild_id or '@me'}/{message.channel_id}"
    return f"{channel_url}/{message.id}" if message.id else channel_url


def cup_title(name: str | None, language: Language) -> str:
    """Return a cup's name after a trophy, or a title for a cup that has no name."""
    _ = language.gettext
    # Translators: The name of a knock-out tournament whose organiser gave it none.
    return "🏆 " + (literal(name) if name else _("Tic-tac-toe cup"))


def round_name(size: int, language: Language) -> str:
    """Return the name of a cup's round that has this many places."""
    _ = language.gettext
    match size:
        case 2:
            # Translators: This and the next three are the rounds of a cup.
            return _("Final")
        case 4:
            return _("Semi-finals")
        case 8:
            return _("Quarter-finals")
    # Translators: The round in which 16, 32 or 64 players are left.
    return _("Round of {count}").format(count=size)


def bracket_link(message: BoardMessage, language: Language) -> str:
    """Return a link to a cup's message."""
    _ = language.gettext
    # Translators: A link to the list of a cup's matches.
    label = _("Bracket")
    return f"[{label}]({board_link(message)})"


def prize_line(role_id: int, language: Language) -> str:
    """Return the line that names the role for a winner."""
    _ = language.gettext
    return _("Prize: {role}").format(role=f"<@&{role_id}>")


def no_prize_lines(reason: Refused, language: Language) -> list[str]:
    """Return the lines that say why a winner did not get their role."""
    _ = language.gettext
    return [_("I could not give the prize."), refusal(reason, language)]


def seat_label(seat: int, language: Language, level: str) -> str:
    """Return who has a seat: a mention, the computer with its `level`, "?" or a former player.

    Not all of these read as a name, so never put the label inside a sentence.
    """
    if is_member(seat):
        return mention(seat)
    if seat == OPEN:
        return "?"
    _ = language.gettext
    if seat == COMPUTER:
        return _("Computer") + SEPARATOR + _(LEVELS[level])
    return _("A former player")


def deadline(game: Game, language: Language) -> str:
    """Return a line that says when the current turn, challenge or rematch offer runs out."""
    _ = language.gettext
    when = relative_time(game.clock.deadline or 0)
    if game.accepted and not game.ending:
        # Translators: A board line, about the time for this move.
        return _("Time runs out {when}").format(when=when)
    # Translators: A board line, about a challenge.
    return _("Expires {when}").format(when=when)


def time_per_move(length: int, language: Language) -> str:
    """Return a sentence that says how long each move may take."""
    _ = language.gettext
    if length == DAY:
        return _("A day for each move.")
    seconds = length // SECOND
    template = language.ngettext(
        "{count} second for each move.", "{count} seconds for each move.", seconds
    )
    return template.format(count=seconds)


def duration(length: int, language: Language) -> str:
    """Return a length of time in words, such as "90 seconds" or "1 hour 30 minutes".

    Less than an hour is given in seconds, because that is how the clocks are set.
    """
    units = _TIME_UNITS if length >= HOUR else {"second": SECOND}
    locale = language.babel_locale
    parts = []
    remaining = length
    for unit, unit_length in units.items():
        count, remaining = divmod(remaining, unit_length)
        if count:
            parts.append(format_unit(count, f"duration-{unit}", format="0", locale=locale))
    return " ".join(parts)


def puzzles_remain(language: Language) -> str:
    """Return the small print that says that erasing standings leaves the puzzle counts alone."""
    _ = language.gettext
    return small(_("Puzzles belong to no server, so their counts and streaks remain."))


def refusal(refused: Refused, language: Language) -> str:
    """Return the text that tells a member why they were refused."""
    if refused.words:
        return refused.words[:_MAX_MESSAGE_LENGTH]
    template = language.gettext(refused.why.value)
    return template.format(
        member=mention(refused.member),
        when=relative_time(refused.when),
        boards=" ".join(board_link(message) for message in refused.boards),
        **refused.values,
    )
