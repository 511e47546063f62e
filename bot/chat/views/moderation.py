"""The answers of /ttt-mod."""

from ...game.game import Game
from ...locales import Language
from ...service.limits import MAX_OPEN
from . import buttons, phrases
from .layout import Layout, text
from .notices import question

_BANS_SHOWN = 100


def ended_lines(ended: int, own: list[Game], language: Language) -> list[str]:
    """Return a line for the games that a moderator ended, and one for their `own`, if any."""
    _ = language.gettext
    lines = []
    if ended:
        lines.append(_("Games ended with no result: {count}.").format(count=ended))
    if own:
        # Translators: A moderator reads this.
        words = _("You can't end games that you play in, so these go on: {boards}")
        links = (phrases.link(game.message) for game in own[:MAX_OPEN])
        lines.append(words.format(boards=" ".join(links)))
    return lines


def remove_question(member: int, language: Language) -> Layout:
    """Return the confirmation for taking one member off the standings."""
    _ = language.gettext
    words = _("This erases the ratings and stats of {member} in this server. It can't be undone.")
    words = words.format(member=f"<@{member}>")
    remain = phrases.puzzles_remain(language)
    return question(language, buttons.make("remove", member), _("Remove"), words, remain)


def removed_view(member: int, language: Language) -> Layout:
    """Return what replaces the question."""
    _ = language.gettext
    words = _("{member} is no longer in this server's standings.").format(member=f"<@{member}>")
    return Layout(text(words, phrases.puzzles_remain(language)), members=[member])


def bans_view(banned: list[int], language: Language) -> Layout:
    """Return the list of a server's bans."""
    _, shown = language.gettext, banned[:_BANS_SHOWN]
    count = _("Members who may not play here: {count}").format(count=len(banned))
    lines = [f"<@{member}>" for member in shown] + ["…"] * (shown != banned)
    return Layout(text(count, *lines), members=shown)
