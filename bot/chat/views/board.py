"""The board: the message on which a game is played."""

from discord import ButtonStyle, ui

from ...core.levels import LEVELS, next_level
from ...game import rematch
from ...game.clock import PACES
from ...game.ending import Reason
from ...game.game import Game
from ...game.seats import COMPUTER, OPEN, is_member
from ...locales import Language
from . import buttons, phrases
from .faces import Appearance
from .grid import Grid, Position
from .layout import Item, Layout, button, text
from .status import OTHER_MODE_LABEL, Status
from .ultimate import UltimateGrid

_GRID_CLASSES: dict[str, type[Grid]] = {"ultimate": UltimateGrid}

_WARNING_COLOUR = 0xF0B232


def grid_class(mode: str) -> type[Grid]:
    """Return the class that lays out the squares of a mode."""
    return _GRID_CLASSES.get(mode, Grid)


def board_view(game: Game, appearance: Appearance) -> Layout:
    """Return the whole board for a game as it stands."""
    language = phrases.language_of(game)
    position = Position(
        board=game.board,
        moves=game.moves,
        picked_board=game.picked_board,
        is_over=game.ending is not None,
    )
    appearance = appearance.limited_by(may_attach=game.message.may_attach)
    grid = grid_class(game.mode)(position, game.settings, appearance, language)
    status = Status(game, grid, language)
    if game.ending and not game.is_binding:
        return _unplayed_view(game, status, language)

    moves_shown = _moves_for_ids(game)

    def make_id(action: str, index: int) -> str:
        return buttons.make(action, game.id, index, moves_shown)

    overview = grid.overview()
    items = [
        text(*status.lines_above()),
        *overview.items,
        *grid.rows(make_id),
        *_control_rows(game, language),
    ]
    if lines_below := status.lines_below():
        items.append(text(*lines_below))
    colour = _WARNING_COLOUR if game.clock.warned else game.settings.colour
    return Layout(*items, colour=colour, draw=overview.draw, members=game.seats.members)


def _moves_for_ids(game: Game) -> int | None:
    """Return the number of moves to put in the squares' ids, or None if they don't need it.

    With it, the second press of a double tap is not taken for a second move. That could happen
    in a mode that reuses its buttons, and against the computer, which replies faster than the
    second press arrives.
    """
    if game.board.reuses_buttons or game.against_computer:
        return len(game.moves)
    return None


def _unplayed_view(game: Game, status: Status, language: Language) -> Layout:
    """Return the one-line board of a game that ended before it was binding."""
    line = text(status.rematch_offer() if game.series.offer else status.one_line_summary())
    if play_again := _play_again_button(game, language):
        line = ui.Section(line, accessory=play_again)
    items = [line]
    if game.host_options.note:
        items.append(text(game.host_options.note))
    return Layout(*items, colour=game.settings.colour, members=game.seats.members)


def _play_again_button(game: Game, language: Language) -> Item | None:
    """Return the Rematch or Challenge back button of an unplayed game, if it gets either."""
    _ = language.gettext
    if rematch.is_possible(game):
        return button(buttons.make("rematch", game.id), _("Rematch"), ButtonStyle.blurple)
    expired = game.ending is not None and game.ending.reason is Reason.LAPSED
    challenger_is_member = is_member(game.seats.challenger_id)
    if expired and challenger_is_member and game.host_options.rematch:
        # Translators: A button, which challenges the member whose own challenge expired.
        return button(_challenge_back_id(game), _("Challenge back"), ButtonStyle.blurple)
    return None


def _challenge_back_id(game: Game) -> str:
    """Return the id of Challenge back, which holds all that the new challenge needs."""
    challenger = game.seats.challenger_id
    pace_index = list(PACES).index(game.clock.pace or "normal")
    bot_in_channel = int(game.message.bot_in_channel)
    invited_seat = game.seats.opponent_id
    invited = invited_seat if is_member(invited_seat) else None
    return buttons.make(f"challenge-{game.mode}", challenger, pace_index, bot_in_channel, invited)


def _control_rows(game: Game, language: Language) -> list[Item]:
    """Return the rows of buttons below the grid."""
    _ = language.gettext
    rows: list[Item] = []
    if game.series.previous_id and not game.is_binding:
        # This takes the row that held Rematch, so that a double tap there can't land on Cancel.
        review_id = buttons.make("review", game.series.previous_id)
        rows.append(ui.ActionRow(button(review_id, _("Review the last game"))))
    if game.ending:
        controls = _controls_after_game(game, language)
    else:
        controls = _controls_during_game(game, language)
    if controls:
        rows.append(ui.ActionRow(*controls))
    return rows


def _controls_during_game(game: Game, language: Language) -> list[Item]:
    _ = language.gettext
    controls = []
    if game.seats.has(OPEN):
        computer_id = buttons.make("computer", game.id)
        controls.append(button(computer_id, _("Play the computer"), ButtonStyle.blurple))
    if game.is_binding:
        # Translators: A button, which gives up the game.
        controls.append(button(buttons.make("resign", game.id), _("Resign")))
    else:
        controls.append(button(buttons.make("cancel", game.id), _("Cancel")))
    if game.picked_board is not None:
        # Back comes last, so that no other button moves into its place when it disappears.
        controls.append(button(buttons.make("back", game.id, len(game.moves)), _("Back")))
    return controls


def _controls_after_game(game: Game, language: Language) -> list[Item]:
    _ = language.gettext
    controls = []
    if rematch.is_possible(game):
        controls += _rematch_buttons(game, language)
    if game.has_result and game.moves:
        # Translators: A button and a heading, for the analysis of a finished game.
        controls.append(button(buttons.make("review", game.id), _("Review")))
    return controls


def _rematch_buttons(game: Game, language: Language) -> list[Item]:
    """Return the buttons that lead to another game. If Next level is one, only it is coloured."""
    _ = language.gettext
    controls = []
    rematch_style = ButtonStyle.blurple
    if harder_level := _level_to_offer(game):
        label = _("Next level: {level}").format(level=_(LEVELS[harder_level]))
        controls.append(button(buttons.make("harder", game.id), label, ButtonStyle.blurple))
        rematch_style = ButtonStyle.grey
    controls.append(button(buttons.make("rematch", game.id), _("Rematch"), rematch_style))
    if other_mode := rematch.other_mode(game):
        other_mode_id = buttons.make(f"rematch-{other_mode}", game.id)
        controls.append(button(other_mode_id, _(OTHER_MODE_LABEL), rematch_style))
    return controls


def _level_to_offer(game: Game) -> str | None:
    """Return the computer's next level, if a member has just beaten it and there is one."""
    if not game.winner or game.seats.of(game.winner) == COMPUTER:
        return None
    return next_level(game.seats.level)
