"""The private screens of the daily puzzle, and the result that a member can share."""

from discord import ButtonStyle, ui

from ...core.board import Board
from ...core.modes import MODES
from ...core.puzzle import FIRST_DAY, Puzzle, Verdict
from ...game.clock import DAY
from ...locales import Language
from ...service.puzzles import PuzzleState
from . import buttons, phrases
from .board import grid_class
from .faces import Appearance
from .grid import Grid, MakeId, Position
from .layout import Item, Layout, button, text
from .phrases import SEPARATOR, bold, small

# A square's id holds the number of moves played, plus this much for each wrong try.
ADDED_PER_MISS = 100
_MAX_MISSES_IN_ID = 9999  # a number in an id has at most six digits
_MAX_MISSES_SHARED = 9  # the red squares in a shared result

# The member always plays X.
_SOLVER = 1
_DEFENDER = 2


class PuzzleScreen:
    """Builds the screens of one member's attempt at a puzzle, on the grid of the puzzle's mode."""

    def __init__(self, state: PuzzleState, language: Language, may_attach: bool) -> None:
        self._state = state
        self._language = language
        self._may_attach = may_attach
        self._day = state.progress.day
        self._played = state.progress.moves  # the member's right moves, and the answers to them

    def playing(self, appearance: Appearance, picked_board: int | None = None) -> Layout:
        """Return the screen for the position that the member has reached, solved or not.

        `picked_board` is the small board that they have picked, if they have picked one.
        """
        _ = self._language.gettext
        grid = self._grid(appearance, self._played, picked_board=picked_board)
        if self._state.progress.solved:
            return self._solved_layout(grid)
        controls = []
        if picked_board is not None:
            controls.append(button(buttons.make("puzzle", self._day), _("Back")))
        return self._layout(
            grid,
            make_id=self._move_id,
            title=task(self._state.puzzle.moves_left(self._played), grid),
            details=[self._last_move_line(grid), grid.hint()],
            controls=controls,
        )

    def wrong_move(self, appearance: Appearance, square: int, verdict: Verdict) -> Layout:
        """Return the screen for a wrong move on `square`, with the defender's answer to it.

        Every button on it, the squares included, goes back to the position before that move.
        """
        _ = self._language.gettext
        moves = (*self._played, square)
        if verdict.answer is not None:
            moves += (verdict.answer,)
        grid = self._grid(appearance, moves, picked_board=None)
        answer_line = self._answer_line(grid, verdict.answer)
        title = self._wrong_move_title(grid.board, square, verdict)
        try_again = button(buttons.make("puzzle", self._day), _("Try again"), ButtonStyle.blurple)
        return self._layout(
            grid,
            make_id=self._try_again_id,
            title=title,
            details=[answer_line],
            controls=[try_again],
        )

    def _solved_layout(self, grid: Grid) -> Layout:
        _ = self._language.gettext
        share = button(buttons.make("share", self._day), _("Share"), ButtonStyle.blurple)
        return self._layout(
            grid,
            make_id=self._move_id,
            title=_("Solved!"),
            details=[_tries_and_streak(self._state, self._language)],
            controls=[share],
        )

    def _move_id(self, action: str, index: int) -> str:
        """Return the id of a button that moves on a square, or picks a small board."""
        misses = min(self._state.progress.misses, _MAX_MISSES_IN_ID)
        progress = len(self._played) + ADDED_PER_MISS * misses
        return buttons.make(f"{action}-puzzle", self._day, index, progress)

    def _try_again_id(self, action: str, index: int) -> str:
        """Return the id of a square that acts as Try again. `index` only makes the id unique."""
        return buttons.make("puzzle", self._day, index)

    def _last_move_line(self, grid: Grid) -> str:
        """Return the line that names the defender's last move, and the right move it answered."""
        _ = self._language.gettext
        defender_move = grid.board.square_name(grid.moves[-1])
        if not self._played:
            return _("Last move: {square}").format(square=defender_move)
        solver_move = grid.board.square_name(grid.moves[-2])
        # Translators: A board line. The solver's move was right, and this is the answer to it.
        template = _("{square} is right. Answer: {answer}")
        return "✅ " + template.format(square=solver_move, answer=defender_move)

    def _answer_line(self, grid: Grid, answer: int | None) -> str:
        """Return the line that says what follows a wrong move: the defender's answer, or a tie."""
        _ = self._language.gettext
        outcome = grid.board.outcome()
        if outcome and outcome.winner:
            template = _("{mark} answers {square} and wins")
        elif outcome or answer is None:
            template = _("The game ends in a tie")
        else:
            # Translators: A board line. This is the defender's move.
            template = _("{mark} answers {square}")
        return template.format(
            mark=grid.faces.mark_in_text(_DEFENDER), square=grid.board.square_name(answer or 0)
        )

    def _wrong_move_title(self, board: Board, square: int, verdict: Verdict) -> str:
        """Return the line that says why the move on `square` is wrong."""
        _ = self._language.gettext
        if verdict.too_slow:
            # Translators: A board line, about a wrong move in the puzzle.
            template = _("{square} wins, but too slowly")
        elif verdict.too_slow is None:
            # Translators: A board line. It is not known whether the move would win later.
            template = _("{square} does not win in time")
        else:
            # Translators: A board line, about a wrong move in the puzzle.
            template = _("{square} does not win")
        return template.format(square=board.square_name(square))

    def _grid(
        self, appearance: Appearance, moves: tuple[int, ...], picked_board: int | None
    ) -> Grid:
        """Return the grid for the position that `moves` reach from the puzzle's start."""
        puzzle = self._state.puzzle
        board = puzzle.board(moves)
        position = Position(
            board=board,
            moves=(*puzzle.moves, *moves),
            picked_board=picked_board,
            is_over=board.is_over(),
        )
        appearance = appearance.limited_by(may_attach=self._may_attach)
        return grid_class(puzzle.mode)(position, self._state.settings, appearance, self._language)

    def _layout(
        self, grid: Grid, *, make_id: MakeId, title: str, details: list[str], controls: list[Item]
    ) -> Layout:
        """Return a whole screen. `title` and `details` go above the grid, and `controls` below."""
        _ = self._language.gettext
        name = puzzle_name(self._state.puzzle, self._day, self._language)
        lines = [name, small(_(grid.board.rule)), bold(title)]
        lines += [small(detail) for detail in details]
        overview = grid.overview()
        items = [text(*lines), *overview.items, *grid.rows(make_id)]
        if controls:
            items.append(ui.ActionRow(*controls))
        items.append(text(next_puzzle_line(self._day, self._language)))
        return Layout(*items, colour=self._state.settings.colour, draw=overview.draw)


def share_view(state: PuzzleState, language: Language) -> Layout:
    """Return the public result of a solved puzzle. It names no square, so it spoils nothing."""
    _ = language.gettext
    member = state.progress.user_id
    solved = _("{member} solved it.").format(member=phrases.mention(member))
    tries = "🟥" * min(state.progress.misses, _MAX_MISSES_SHARED) + "🟩"
    content = text(
        puzzle_name(state.puzzle, state.progress.day, language),
        f"{solved} {tries}",
        small(_tries_and_streak(state, language)),
        small(_("Try it with /ttt puzzle.")),
    )
    return Layout(content, colour=state.settings.colour, members=[member])


def puzzle_name(puzzle: Puzzle, day: int, language: Language) -> str:
    """Return the puzzle's number and mode, such as "Puzzle 12 · Classic"."""
    _ = language.gettext
    number = day - FIRST_DAY + 1
    mode_title = _(MODES[puzzle.mode].title)
    return _("Puzzle {number}").format(number=number) + SEPARATOR + mode_title


def task(moves_left: int, grid: Grid) -> str:
    """Return the line that says in how many more moves the member has to win."""
    # Translators: A board line, and the puzzle's task. The mark is X.
    template = grid.language.ngettext(
        "You are {mark}. Win in {count} move",
        "You are {mark}. Win in {count} moves",
        moves_left,
    )
    return template.format(mark=grid.faces.mark_in_text(_SOLVER), count=moves_left)


def next_puzzle_line(day: int, language: Language) -> str:
    """Return the small print that says when the puzzle after this day's comes."""
    _ = language.gettext
    return small(_("Next puzzle {when}").format(when=phrases.relative_time((day + 1) * DAY)))


def _tries_and_streak(state: PuzzleState, language: Language) -> str:
    _ = language.gettext
    template = _("Tries: {tries} · Days in a row: {streak}")
    return template.format(tries=state.progress.misses + 1, streak=state.streak)
