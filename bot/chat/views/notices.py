"""What is said about a game away from its board."""

from discord import ButtonStyle, ui

from ...game.ending import Reason
from ...game.game import Game
from ...locales import Language
from . import buttons, phrases
from .layout import Layout, button, text


def moved_view(game: Game) -> Layout:
    """Return what replaces a board that has been brought down the channel."""
    _ = phrases.language_of(game).gettext
    words = _("This game has moved down the channel")
    return Layout(text(f"[{words}]({phrases.link(game.message)})"), colour=game.settings.colour)


def ping(game: Game, member: int) -> str:
    """Return the words for a player who has probably looked away."""
    _ = phrases.language_of(game).gettext
    if game.series.offer:
        words = _("{member}, you've been offered a rematch: {board}")
    elif game.ending and game.ending.reason is Reason.TIME and member == game.seats.of(game.turn):
        words = _("{member}, you ran out of time and lost: {board}")
    elif game.ending:
        words = _("{member}, your game is over: {board}")
    elif not (game.accepted or game.moves):
        words = _("{member}, you've been challenged: {board}")
    elif game.clock.reminded:
        words = _("{member}, your time to move runs out {when}: {board}")
    elif game.is_rematch and not game.moves:
        words = _("{member}, your rematch has begun: {board}")
    else:
        words = _("{member}, it's your move: {board}")
    when = phrases.when(game.clock.deadline or 0)
    return words.format(member=f"<@{member}>", board=phrases.link(game.message), when=when)


def accepted(game: Game) -> Layout:
    """Return the answer to a command that has accepted a waiting challenge."""
    _, seats = phrases.language_of(game).gettext, game.seats
    words = _("{member} accepted the challenge from {challenger}. Play here: {board}").format(
        member=f"<@{seats.of(seats.invited)}>",
        challenger=f"<@{seats.of(seats.challenger)}>",
        board=phrases.link(game.message),
    )
    return Layout(text(words), colour=game.settings.colour, members=seats.members)


def question(language: Language, custom_id: str, yes: str, *lines: str, no: str = "no") -> Layout:
    """Return a private question about something that can't be undone. `no` is No's action."""
    _ = language.gettext
    answers = button(custom_id, yes, ButtonStyle.red), button(buttons.make(no, 0), _("No"))
    return Layout(text(*lines), ui.ActionRow(*answers))


def resign_question(game: Game, language: Language) -> Layout:
    """Return the question that Resign asks."""
    _, custom_id = language.gettext, buttons.make("concede", game.id, len(game.moves))
    return question(
        language, custom_id, _("Yes, resign"), _("Resign this game? It counts as a loss.")
    )
