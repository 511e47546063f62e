"""Short messages apart from the board: pings, links to a board, and yes-or-no questions."""

from discord import ButtonStyle, ui

from ...game.ending import Reason
from ...game.game import Game
from ...locales import Language
from . import buttons, phrases
from .layout import Layout, button, text


def moved_view(game: Game) -> Layout:
    """Return the link that replaces a board once it is posted again further down the channel."""
    _ = phrases.language_of(game).gettext
    label = _("This game has moved down the channel")
    link = phrases.board_link(game.message)
    return Layout(text(f"[{label}]({link})"), colour=game.settings.colour)


def ping_text(game: Game, member: int) -> str:
    """Return the text that calls a member, who has probably looked away, back to their game."""
    return _ping_template(game, member).format(
        member=phrases.mention(member),
        board=phrases.board_link(game.message),
        when=phrases.relative_time(game.clock.deadline or 0),
    )


def _ping_template(game: Game, member: int) -> str:
    """Return the translated sentence that tells a member what has happened in their game."""
    _ = phrases.language_of(game).gettext
    if game.series.offer:
        return _("{member}, you've been offered a rematch: {board}")
    if game.ending:
        if game.ending.reason is Reason.TIME and member == game.seat_to_move:
            return _("{member}, you ran out of time and lost: {board}")
        return _("{member}, your game is over: {board}")
    if not game.accepted and not game.moves:
        return _("{member}, you've been challenged: {board}")
    if game.clock.reminded:
        return _("{member}, your time to move runs out {when}: {board}")
    if game.is_rematch and not game.moves:
        return _("{member}, your rematch has begun: {board}")
    return _("{member}, it's your move: {board}")


def accepted_view(game: Game) -> Layout:
    """Return the response to a command that accepted a waiting challenge. It links to the board."""
    _ = phrases.language_of(game).gettext
    seats = game.seats
    line = _("{member} accepted the challenge from {challenger}. Play here: {board}").format(
        member=phrases.mention(seats.opponent_id),
        challenger=phrases.mention(seats.challenger_id),
        board=phrases.board_link(game.message),
    )
    return Layout(text(line), colour=game.settings.colour, members=seats.members)


def question(
    language: Language, yes_id: str, yes_label: str, *lines: str, no_name: str = "no"
) -> Layout:
    """Return a private yes-or-no question about something that can't be undone.

    `yes_id` is the whole id of the red button that confirms. `no_name` is the name in the id of No.
    """
    _ = language.gettext
    yes_button = button(yes_id, yes_label, ButtonStyle.red)
    no_button = button(buttons.make(no_name, 0), _("No"))
    return Layout(text(*lines), ui.ActionRow(yes_button, no_button))


def resign_question(game: Game, language: Language) -> Layout:
    """Return the question that confirms a press of Resign."""
    _ = language.gettext
    yes_id = buttons.make("concede", game.id, len(game.moves))
    return question(language, yes_id, _("Yes, resign"), _("Resign this game? It counts as a loss."))
