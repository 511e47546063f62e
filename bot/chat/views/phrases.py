"""Pieces that many messages share."""

from babel.units import format_unit

from ... import locales
from ...core.levels import LEVELS
from ...game.clock import DAY, HOUR, MINUTE, SECOND
from ...game.game import Game
from ...game.message import BoardMessage
from ...game.refusals import Refused
from ...game.seats import COMPUTER, OPEN
from ...locales import Language


def language_of(game: Game) -> Language:
    """Return the language of what everyone sees of a game."""
    return locales.language(game.settings.language or game.message.locale)


def label(seat: int, language: Language, level: str) -> str:
    """Return who has a seat. It may be a phrase, so it stands alone and never in a sentence."""
    if seat > 0:
        return f"<@{seat}>"
    _ = language.gettext
    if seat == COMPUTER:
        return _("Computer") + f" · {_(LEVELS[level])}"
    return "?" if seat == OPEN else _("A former player")


def heading(*parts: str) -> str:
    """Return the first line of a screen."""
    return "### " + " · ".join(parts)


def small(words: str) -> str:
    """Return a line in small print, or nothing for no words."""
    return words and f"-# {words}"


def when(time: int) -> str:
    """Return a time that Discord's client counts down to by itself."""
    return f"<t:{time // SECOND}:R>"


def clock(game: Game, language: Language) -> str:
    """Return when the present turn, the challenge or the offer of a rematch runs out."""
    _ = language.gettext
    # Translators: A board line, about the time for this move.
    running = _("Time runs out {when}")
    # Translators: A board line, about a challenge.
    words = running if game.accepted and not game.ending else _("Expires {when}")
    return words.format(when=when(game.clock.deadline or 0))


def per_move(clock: int, language: Language) -> str:
    """Return the time for each move, as a sentence."""
    _, count = language.gettext, clock // SECOND
    if clock == DAY:
        return _("A day for each move.")
    return language.ngettext(
        "{count} second for each move.", "{count} seconds for each move.", count
    ).format(count=count)


def duration(time: int, language: Language) -> str:
    """Return a length of time: in seconds, as it is set, until it is an hour."""
    units = {"day": DAY, "hour": HOUR, "minute": MINUTE} if time >= HOUR else {}
    locale, parts = language.code.replace("-", "_"), []
    for unit, length in (units | {"second": SECOND}).items():
        count, time = divmod(time, length)
        if count:
            parts.append(format_unit(count, f"duration-{unit}", format="0", locale=locale))
    return " ".join(parts)


def puzzles_remain(language: Language) -> str:
    """Return the small print for anything that erases a server's standings."""
    _ = language.gettext
    return small(_("Puzzles belong to no server, so their counts and streaks remain."))


def link(message: BoardMessage) -> str:
    """Return a link to a game's message, or to its channel while that is not known."""
    channel = f"https://discord.com/channels/{message.guild_id or '@me'}/{message.channel_id}"
    return f"{channel}/{message.id}" if message.id else channel


def refusal(refused: Refused, language: Language) -> str:
    """Return the private reason for a refusal."""
    return refused.words[:2000] or language.gettext(refused.why.value).format(
        member=f"<@{refused.member}>",
        when=when(refused.when),
        boards=" ".join(map(link, refused.boards)),
        **refused.values,
    )
