"""What a games channel shows: its daily post, and the message that names a month's champion."""

from datetime import date
from functools import lru_cache, partial

from babel.dates import format_skeleton
from discord import ButtonStyle, ui

from ...core.board import MARKS, Board
from ...core.modes import MODES
from ...core.puzzle import Puzzle, puzzle_for_day
from ...game.refusals import Refused
from ...game.settings import ServerSettings
from ...locales import Language
from ...service.daily import Champions, Today
from ...service.puzzles import puzzles
from . import buttons, phrases, standings
from . import puzzle as puzzle_views
from .faces import Appearance
from .grid import Grid, Overview, Position
from .layout import Item, Layout, button, joined, picture, text
from .phrases import SEPARATOR, bold, heading, mention, small

CROWN = heading("👑")  # begins the message that names a champion, and no other
MAX_CHAMPIONS_NAMED = 30  # each may be named twice, and a message holds 2,000 characters


def daily_view(today: Today, language: Language, appearance: Appearance) -> Layout:
    """Return the daily post: today's puzzle, this month's leaders, and the buttons."""
    overview = _puzzle_overview(today.day, language, appearance)
    items: list[Item] = [*overview.items, ui.Separator(), _leaders(today, language)]
    if controls := _controls(today.post.id, language):
        items.append(ui.ActionRow(*controls))
    members = [entry.user_id for _place, entry in today.leaders]
    return Layout(*items, colour=today.settings.colour, draw=overview.draw, members=members)


def champions_text(
    champions: Champions, role_id: int | None, outcome: Refused | list[int], language: Language
) -> str:
    """Return the message that names a month's champions.

    `outcome` is why their role could not be given, or else those of them who have left the server.
    """
    _ = language.gettext
    named = champions.members[:MAX_CHAMPIONS_NAMED]
    title = _("Champion of the month") if len(named) == 1 else _("Champions of the month")
    month = _month_name(champions.leaderboard.month, language)
    mode = _(MODES[champions.leaderboard.mode].title)
    names = [mention(member) for member in named]
    if others := len(champions.members) - len(named):
        names.append(f"(+{others})")
    lines = [
        f"{CROWN} {title}",
        small(month + SEPARATOR + mode),
        " ".join(names) + SEPARATOR + standings.gain_phrase(champions.gain, language),
    ]

    if isinstance(outcome, Refused):
        lines += phrases.no_prize_lines(outcome, language)
    elif role_id:
        lines.append(phrases.prize_line(role_id, language))
        if departed := [mention(member) for member in named if member in outcome]:
            # Translators: {members} is one or more champions, who get no role as they have left.
            template = _("No longer in this server: {members}")
            lines.append(small(template.format(members=" ".join(departed))))
    return joined(*lines)


def _puzzle_overview(day: int, language: Language, appearance: Appearance) -> Overview:
    """Return a day's puzzle: its task, and its position as a picture or as text."""
    _ = language.gettext
    puzzle = puzzle_for_day(puzzles(), day)
    board = puzzle.board()
    position = Position(board, puzzle.moves, picked_board=None, is_over=False)
    grid = Grid(position, ServerSettings(), appearance, language)  # with the picture's X and O
    task = text(
        heading("🧩 " + puzzle_views.puzzle_name(puzzle, day, language)),
        small(_(board.rule)),
        bold(puzzle_views.task(puzzle.length, grid)),
        small(_("Last move: {square}").format(square=board.square_name(puzzle.moves[-1]))),
        *grid.vanishing_order(),
    )
    next_puzzle = text(puzzle_views.next_puzzle_line(day, language))
    if appearance.pictures:
        items = [task, picture(_alt_text(board, language)), next_puzzle]
        return Overview(items, draw=partial(_draw, puzzle))
    return Overview([task, text("```", board.text(), "```"), next_puzzle])


@lru_cache(maxsize=1)  # every server shows the same picture
def _draw(puzzle: Puzzle) -> bytes:
    from ...pictures import position  # imported here, so that Pillow loads only when needed

    return position.draw_puzzle(puzzle.mode, puzzle.board(), last_move=puzzle.moves[-1])


def _alt_text(board: Board, language: Language) -> str:
    """Return the picture's description: the squares of each player's marks."""
    _ = language.gettext
    sentences = []
    for player in (1, 2):
        squares = [square for square, content in enumerate(board.cells) if content == player]
        names = _(", ").join(board.square_name(square) for square in squares)
        sentences.append(f"{MARKS[player]}: {names}.")
    return " ".join(sentences)


def _leaders(today: Today, language: Language) -> Item:
    _ = language.gettext
    lines = [
        heading("🏅 " + _("Leaderboard"), _(MODES[today.settings.main_mode].title)),
        small(standings.period_title("month", language)),
    ]
    for place, entry in today.leaders:
        lines += standings.entry_lines(place, entry, language)
    if not today.leaders:
        lines.append(_("Nobody is ranked yet."))
    return text(*lines)


def _controls(post_id: int, language: Language) -> list[Item]:
    """Return the buttons, without any whose command the host has left out."""
    _ = language.gettext
    controls = []
    if language.names.full_name("ttt puzzle"):
        # Translators: A button that opens the puzzle. Keep it short.
        label = _("Today's puzzle")
        controls.append(button(buttons.make("today", post_id), label, ButtonStyle.blurple))
    if language.names.full_name("tictactoe"):
        # Translators: A button that starts a game. Keep it short.
        controls.append(button(buttons.make("play", post_id), _("Play")))
    return controls


def _month_name(month: int, language: Language) -> str:
    """Return a month with its year, such as "March 2027", given its number from `month_of`."""
    year, index = divmod(month, 12)
    return format_skeleton("yMMMM", date(year, index + 1, 1), locale=language.babel_locale)
