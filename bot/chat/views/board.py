"""The message on which a game is played."""

from collections.abc import Iterator

from discord import ButtonStyle, ui

from ...core.levels import LEVELS, next_level
from ...game import rematch
from ...game.clock import PACES
from ...game.ending import Reason
from ...game.game import Game
from ...game.seats import COMPUTER, OPEN
from ...locales import Language
from . import buttons, phrases
from .faces import Appearance
from .grid import Grid, Position
from .layout import Item, Layout, button, text
from .status import OTHER_MODE, Status
from .ultimate import UltimateGrid

GRIDS: dict[str, type[Grid]] = {"ultimate": UltimateGrid}

_WARNING_COLOUR = 0xF0B232


def board_view(game: Game, appearance: Appearance) -> Layout:
    """Return the whole message for a game as it stands."""
    language = phrases.language_of(game)
    position = Position(game.board, game.moves, game.picked_board, over=game.ending is not None)
    appearance = appearance.attaching(game.message.may_attach)
    grid = GRIDS.get(game.mode, Grid)(position, game.settings, appearance, language)
    status, members = Status(game, grid, language), game.seats.members
    if game.ending and not game.is_binding:
        note = [text(game.host_options.note)] if game.host_options.note else []
        return Layout(
            _one_line(game, status, language), *note, colour=game.settings.colour, members=members
        )
    # The computer replies faster than a second tap arrives, so its games are stamped too.
    stamp = len(game.moves) if game.board.reuses_buttons or game.seats.level else None
    overview, draw = grid.overview()
    rows = grid.rows(lambda action, square: buttons.make(action, game.id, square, stamp))
    parts = [text(*status.above()), *overview, *rows]
    if game.series.previous_id and not game.is_binding:
        # It takes the row that held Rematch, so that a double tap can't reach Cancel.
        review, _ = buttons.make("review", game.series.previous_id), language.gettext
        parts.append(ui.ActionRow(button(review, _("Review the last game"))))
    if controls := list((_after_the_end if game.ending else _controls)(game, language)):
        parts.append(ui.ActionRow(*controls))
    if below := list(status.below()):
        parts.append(text(*below))
    colour = _WARNING_COLOUR if game.clock.warned else game.settings.colour
    return Layout(*parts, colour=colour, draw=draw, members=members)


def _one_line(game: Game, status: Status, language: Language) -> Item:
    """Return all that is left of a challenge that came to nothing."""
    _, challenger = language.gettext, game.seats.of(game.seats.challenger)
    words = text(status.offer() if game.series.offer else status.in_one_line())
    lapsed = game.ending and game.ending.reason is Reason.LAPSED
    if rematch.is_possible(game):
        again = button(buttons.make("rematch", game.id), _("Rematch"), ButtonStyle.blurple)
    elif lapsed and challenger > 0 and game.host_options.rematch:
        pace = list(PACES).index(game.clock.pace or "normal")
        where, invited = int(game.message.bot_in_channel), max(game.seats.of(game.seats.invited), 0)
        custom_id = buttons.make(f"challenge-{game.mode}", challenger, pace, where, invited or None)
        # Translators: A button, which challenges the member whose own challenge expired.
        again = button(custom_id, _("Challenge back"), ButtonStyle.blurple)
    else:
        return words
    return ui.Section(words, accessory=again)


def _controls(game: Game, language: Language) -> Iterator[Item]:
    _ = language.gettext
    if game.seats.has(OPEN):
        yield button(buttons.make("computer", game.id), _("Play the computer"), ButtonStyle.blurple)
    if game.is_binding:
        # Translators: A button, which gives up the game.
        yield button(buttons.make("resign", game.id), _("Resign"))
    else:
        yield button(buttons.make("cancel", game.id), _("Cancel"))
    if game.picked_board is not None:  # last, so that nothing takes its place when it goes
        yield button(buttons.make("back", game.id, len(game.moves)), _("Back"))


def _after_the_end(game: Game, language: Language) -> Iterator[Item]:
    _, won = language.gettext, game.winner and game.seats.of(game.winner) != COMPUTER
    if rematch.is_possible(game):
        if harder := won and next_level(game.seats.level):
            label = _("Next level: {level}").format(level=_(LEVELS[harder]))
            yield button(buttons.make("harder", game.id), label, ButtonStyle.blurple)
        style = ButtonStyle.grey if harder else ButtonStyle.blurple
        yield button(buttons.make("rematch", game.id), _("Rematch"), style)
        if mode := rematch.other_mode(game):
            yield button(buttons.make(f"rematch-{mode}", game.id), _(OTHER_MODE), style)
    if game.has_result and game.moves:
        # Translators: A button and a heading, for the analysis of a finished game.
        yield button(buttons.make("review", game.id), _("Review"))
