"""The private screen of the daily puzzle, and the result that can be shared."""

from discord import ButtonStyle, ui

from ...core.modes import MODES
from ...core.puzzle import FIRST_DAY, Verdict
from ...game.clock import DAY
from ...locales import Language
from ...service.puzzles import PuzzleState
from . import buttons, phrases
from .board import GRIDS
from .faces import Appearance
from .grid import Grid, MakeId, Position
from .layout import Item, Layout, button, text

PER_MISS = 100  # in a button's stamp


class PuzzleScreen:
    """A puzzle on the buttons of its mode."""

    def __init__(self, state: PuzzleState, language: Language, may_attach: bool) -> None:
        self._state = state
        self._language = language
        self._may_attach = may_attach
        self._day, self._played = state.progress.day, state.progress.moves

    def playing(self, appearance: Appearance, chosen: int | None = None) -> Layout:
        """Return the position that the member has reached."""
        _, state = self._language.gettext, self._state
        grid, day = self._grid(appearance, self._played, chosen), self._day

        def make_id(action: str, square: int) -> str:
            stamp = len(self._played) + PER_MISS * min(state.progress.misses, 9999)
            return buttons.make(f"{action}-puzzle", day, square, stamp)

        if state.progress.solved:
            share = button(buttons.make("share", day), _("Share"), ButtonStyle.blurple)
            return self._layout(
                grid, make_id, _("Solved!"), [_record(state, self._language)], share
            )
        left = state.puzzle.moves_left(self._played)
        # Translators: A board line, and the puzzle's task. The mark is X.
        task = self._language.ngettext(
            "You are {mark}. Win in {count} move", "You are {mark}. Win in {count} moves", left
        ).format(mark=grid.faces.in_text(1), count=left)
        yours, last = map(grid.board.square_name, grid.moves[-2:])
        news = _("Last move: {square}").format(square=last)
        if self._played:
            # Translators: A board line. The solver's move was right, and this is the answer to it.
            news = "✅ " + _("{square} is right. Answer: {answer}").format(
                square=yours, answer=last
            )
        back = [] if chosen is None else [button(buttons.make("puzzle", day), _("Back"))]
        return self._layout(grid, make_id, task, [news, grid.hint() or ""], *back)

    def failed(self, appearance: Appearance, square: int, verdict: Verdict) -> Layout:
        """Return the position after a wrong move and its answer. Any press goes back."""
        _, day, answer = self._language.gettext, self._day, verdict.answer
        grid = self._grid(
            appearance, (*self._played, square, *(() if answer is None else (answer,))), None
        )
        name, outcome = grid.board.square_name, grid.board.outcome()
        if outcome and outcome.winner:
            why = _("{mark} answers {square} and wins")
        elif outcome or answer is None:
            why = _("The game ends in a tie")
        else:
            # Translators: A board line. This is the defender's move.
            why = _("{mark} answers {square}")
        why = why.format(mark=grid.faces.in_text(2), square=name(answer or 0))
        title = {
            # Translators: A board line, about a wrong move in the puzzle.
            True: _("{square} wins, but too slowly"),
            # Translators: A board line, about a wrong move in the puzzle.
            False: _("{square} does not win"),
            # Translators: A board line. It is not known whether the move would win later.
            None: _("{square} does not win in time"),
        }[verdict.too_slow].format(square=name(square))
        again = button(buttons.make("puzzle", day), _("Try again"), ButtonStyle.blurple)
        return self._layout(
            grid, lambda _, each: buttons.make("puzzle", day, each), title, [why], again
        )

    def _grid(self, appearance: Appearance, played: tuple[int, ...], chosen: int | None) -> Grid:
        puzzle, appearance = self._state.puzzle, appearance.attaching(self._may_attach)
        board = puzzle.board(played)
        position = Position(board, (*puzzle.moves, *played), chosen, board.is_over())
        grid = GRIDS.get(puzzle.mode, Grid)
        return grid(position, self._state.settings, appearance, self._language)

    def _layout(
        self, grid: Grid, make_id: MakeId, title: str, hints: list[str], *controls: Item
    ) -> Layout:
        _, (overview, draw) = self._language.gettext, grid.overview()
        heading, goal = _heading(self._state, self._language), phrases.small(_(grid.board.rule))
        above = text(heading, goal, f"**{title}**", *map(phrases.small, hints))
        after = _("Next puzzle {when}").format(when=phrases.when((self._day + 1) * DAY))
        parts = [
            above,
            *overview,
            *grid.rows(make_id),
            *([ui.ActionRow(*controls)] if controls else []),
            text(phrases.small(after)),
        ]
        return Layout(*parts, colour=self._state.settings.colour, draw=draw)


def share_view(state: PuzzleState, language: Language) -> Layout:
    """Return a solved puzzle's result, with no square in it."""
    _, member = language.gettext, state.progress.user_id
    tries = "🟥" * min(state.progress.misses, 9) + "🟩"
    lines = (
        _heading(state, language),
        _("{member} solved it.").format(member=f"<@{member}>") + f" {tries}",
        f"-# {_record(state, language)}",
        phrases.small(_("Try it with /ttt puzzle.")),
    )
    return Layout(text(*lines), colour=state.settings.colour, members=[member])


def _heading(state: PuzzleState, language: Language) -> str:
    _ = language.gettext
    number = _("Puzzle {number}").format(number=state.progress.day - FIRST_DAY + 1)
    return f"{number} · {_(MODES[state.puzzle.mode].title)}"


def _record(state: PuzzleState, language: Language) -> str:
    _ = language.gettext
    words = _("Tries: {tries} · Days in a row: {streak}")
    return words.format(tries=state.progress.misses + 1, streak=state.streak)
