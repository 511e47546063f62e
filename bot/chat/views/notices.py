"""What is said about a game away from its board."""

from discord import ButtonStyle, ui

from ... import locales
from ...game.game import Game
from ...game.preferences import Preferences
from . import buttons, phrases
from .layout import Layout, button, text


def moved_view(game: Game, preferences: Preferences) -> Layout:
    """Return what replaces a board that has been brought down the channel."""
    _ = locales.language(preferences.language or game.message.locale).gettext
    words = _("This game has moved down the channel")
    return Layout(text(f"[{words}]({phrases.link(game.message)})"), colour=preferences.colour)


def ping(game: Game, preferences: Preferences, member: int) -> str:
    """Return the words for a player who has probably looked away."""
    _ = locales.language(preferences.language or game.message.locale).gettext
    if game.series.offer:
        words = _("{member}, you've been offered a rematch: {board}")
    elif game.ending:
        words = _("{member}, your game is over: {board}")
    elif game.is_rematch and not game.moves:
        words = _("{member}, your rematch has begun: {board}")
    else:
        words = _("{member}, it's your move: {board}")
    return words.format(member=f"<@{member}>", board=phrases.link(game.message))


def challenged(game: Game, member: int, language: locales.Language) -> str:
    """Return the ping for a challenge whose board could not ping."""
    _ = language.gettext
    words = _("{member}, you've been challenged: {board}")
    return words.format(member=f"<@{member}>", board=phrases.link(game.message))


def resign_question(game: Game, language: locales.Language) -> Layout:
    """Return the private question that Resign asks."""
    _ = language.gettext
    confirm = button(
        buttons.make("concede", game.id, len(game.moves)), _("Yes, resign"), ButtonStyle.red
    )
    return Layout(text(_("Resign this game? It counts as a loss.")), ui.ActionRow(confirm))
