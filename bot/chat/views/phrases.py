"""Pieces that many messages share."""

from ...core.levels import LEVELS
from ...game.clock import DAY, SECOND
from ...game.message import Message
from ...game.refusals import Refused
from ...game.seats import COMPUTER, OPEN
from ...locales import Language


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


def per_move(clock: int, language: Language) -> str:
    """Return the time for each move, as a sentence."""
    _, count = language.gettext, clock // SECOND
    if clock == DAY:
        return _("A day for each move.")
    return language.ngettext(
        "{count} second for each move.", "{count} seconds for each move.", count
    ).format(count=count)


def link(message: Message) -> str:
    """Return a link to a game's message, or to its channel while that is not known."""
    channel = f"https://discord.com/channels/{message.guild_id or '@me'}/{message.channel_id}"
    return f"{channel}/{message.id}" if message.id else channel


def refusal(refused: Refused, language: Language) -> str:
    """Return the private reason for a refusal."""
    return refused.words[:2000] or language.gettext(refused.why.value).format(
        member=f"<@{refused.member}>",
        when=when(refused.when),
        boards=" ".join(map(link, refused.boards)),
        **refused.numbers,
    )
