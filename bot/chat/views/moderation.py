"""The screens of /ttt-mod."""

from ...game.game import Game
from ...locales import Language
from ...service.limits import MAX_OPEN
from . import buttons, phrases
from .layout import Layout, text
from .notices import question

_MAX_BANS_SHOWN = 100


def ended_lines(ended_count: int, own_games: list[Game], language: Language) -> list[str]:
    """Return lines that tell a moderator how many games they ended, and which they could not.

    `own_games` are those that go on because the moderator plays in them.
    """
    _ = language.gettext
    lines = []
    if ended_count:
        lines.append(_("Games ended with no result: {count}.").format(count=ended_count))
    if own_games:
        links = [phrases.board_link(game.message) for game in own_games[:MAX_OPEN]]
        # Translators: A moderator reads this.
        template = _("You can't end games that you play in, so these go on: {boards}")
        lines.append(template.format(boards=" ".join(links)))
    return lines


def remove_question(member: int, language: Language) -> Layout:
    """Return the question that confirms removing a member from the standings."""
    _ = language.gettext
    warning = _("This erases the ratings and stats of {member} in this server. It can't be undone.")
    return question(
        language,
        buttons.make("remove", member),
        _("Remove"),
        warning.format(member=phrases.mention(member)),
        phrases.puzzles_remain(language),
    )


def removed_view(member: int, language: Language) -> Layout:
    """Return the screen that says that a member has been removed from the standings."""
    _ = language.gettext
    template = _("{member} is no longer in this server's standings.")
    line = template.format(member=phrases.mention(member))
    return Layout(text(line, phrases.puzzles_remain(language)), members=[member])


def bans_view(banned: list[int], language: Language) -> Layout:
    """Return the list of the members who may not play in a server."""
    _ = language.gettext
    shown = banned[:_MAX_BANS_SHOWN]
    lines = [_("Members who may not play here: {count}").format(count=len(banned))]
    lines += [phrases.mention(member) for member in shown]
    if len(banned) > len(shown):
        lines.append("…")
    return Layout(text(*lines), members=shown)
