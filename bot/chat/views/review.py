"""The private review of a finished game, which shows one move at a time."""

from dataclasses import replace
from functools import partial

from discord import ButtonStyle, ui

from ...core.board import MARKS, Board
from ...core.geometry import grid_name, other
from ...core.review import Review, Slip, SlipReason, missed_block, winning_squares
from ...game.game import Game
from ...game.seats import COMPUTER, FORGOTTEN
from ...locales import Language
from . import buttons, phrases
from .faces import Appearance
from .layout import Item, Layout, button, picture, text
from .phrases import SEPARATOR, bold, small
from .ultimate import SMALL_BOARDS_PER_SIDE, SQUARES_PER_SMALL_BOARD


def review_view(
    game: Game,
    review: Review,
    number: int | None,
    language: Language,
    may_attach: bool,
    appearance: Appearance,
) -> Layout:
    """Return the verdict on one move, with the position before it.

    `number` counts the moves from 1. With None, the move that mattered most is shown.
    """
    _ = language.gettext
    if review.decider and game.winner != other(review.decider.player):
        # The player who slipped did not lose: the clock or a resignation decided the game.
        review = replace(review, decider=None)
    if not number:
        number = _most_important_move(game, review)
    board = game._replace(moves=game.moves[: number - 1]).board
    square = game.moves[number - 1]
    slip = next((slip for slip in review.slips if slip.number == number), None)
    better_square = slip.better if slip else _missed_immediate_win(board, square)

    verdict = [_who_played(game, number, language)]
    if slip:
        verdict += _slip_verdict(board, review, slip, language)
    elif better_square is not None:
        verdict += _slow_win_verdict(board, better_square, language)
    else:
        verdict.append(_no_better_move_verdict(board, square, review, number, language))

    if may_attach and appearance.pictures:
        position = picture(_alt_text(verdict))
        draw = partial(_draw, game.mode, board, square, better_square)
    else:
        position = text("```", board.text(), "```")
        draw = None

    progress = _("Move {number} of {total}").format(number=number, total=len(game.moves))
    return Layout(
        text(phrases.heading(_("Review"), progress), *verdict),
        position,
        ui.ActionRow(*_step_buttons(game, review, number, language)),
        text(*_summary_lines(game, review, language)),
        draw=draw,
        members=game.seats.members,
    )


def _most_important_move(game: Game, review: Review) -> int:
    """Return the number of the deciding move, or else the first slip, or else the last move."""
    if review.decider:
        return review.decider.number
    if review.slips:
        return min(slip.number for slip in review.slips)
    return len(game.moves)


def _missed_immediate_win(board: Board, square: int) -> int | None:
    """Return a square that wins at once, if there is one and the move on `square` does not."""
    winning = winning_squares(board)
    if winning and square not in winning:
        return winning[0]
    return None


def _draw(mode: str, board: Board, square: int, better_square: int | None) -> bytes:
    """Return a PNG of the position, with the played square and the better one marked."""
    from ...pictures import position  # imported here, so that Pillow loads only when needed

    return position.draw(mode, board, square, better_square)


def _alt_text(verdict: list[str]) -> str:
    """Return the picture's description: the lines of the verdict as one line, with no bold."""
    return " ".join(verdict).replace("*", "").replace("\n", " ")


def _who_played(game: Game, number: int, language: Language) -> str:
    """Return the line that says who made move `number`, and on which square."""
    _ = language.gettext
    player = 1 if number % 2 == 1 else 2
    seat = game.seats.of(player)
    if seat == COMPUTER:
        template = _("The computer ({mark}) played {square}.")
    elif seat == FORGOTTEN:
        template = _("A former player ({mark}) played {square}.")
    else:
        template = _("{member} ({mark}) played {square}.")
    square_name = game.board.square_name(game.moves[number - 1])
    line = template.format(member=phrases.mention(seat), mark=MARKS[player], square=square_name)
    return f"🟨 {line}"


def _no_better_move_verdict(
    board: Board, square: int, review: Review, number: int, language: Language
) -> str:
    """Return the verdict on a move that lost nothing.

    A review that is not exact says only that it found no better move, not that there is none.
    """
    _ = language.gettext
    if board.after(square).is_win(board.turn):
        return _("This won the game.")
    if number in review.already_lost:
        block = missed_block(board, square)
        if block is None:
            return _("The game was already lost.")
        template = _("The game was already lost. It also missed the block at {square}.")
        return template.format(square=board.square_name(block))
    if review.exact:
        return _("With best play, no other move gets a better result.")
    return _("No better move was found.")


def _slow_win_verdict(board: Board, winning_square: int, language: Language) -> list[str]:
    """Return the verdict on a move that is no slip, but was made instead of an immediate win."""
    _ = language.gettext
    square_name = board.square_name(winning_square)
    return [
        _("This also wins, but more slowly."),
        "🟩 " + _("{square} would have won at once.").format(square=square_name),
    ]


def _slip_verdict(board: Board, review: Review, slip: Slip, language: Language) -> list[str]:
    """Return the verdict on a slip: what was wrong with it, and which square was better."""
    _ = language.gettext
    explanation = _explain_slip(board, review, slip, language)
    if slip == review.decider:
        if review.exact:
            decided = _("This decided the game.")
        else:
            decided = _("After this, the game was lost by force.")
        explanation = f"{bold(decided)} {explanation}"
    if slip in review.missed:
        better = _("{square} would have won.")
    elif review.exact:
        # Translators: A move on this square would have avoided the loss.
        better = _("{square} would have held.")
    else:
        # Translators: The search is not exact, and could not prove either a loss or a defence.
        better = _("{square} might have held: no loss was found after it.")
    return [explanation, "🟩 " + better.format(square=board.square_name(slip.better))]


def _explain_slip(board: Board, review: Review, slip: Slip, language: Language) -> str:
    """Return what was wrong with a slip, and the opponent's winning reply if there is one."""
    _ = language.gettext
    if slip.reason is SlipReason.MISSED_WIN and not review.exact:
        return _("No win by force was found after it.")
    if slip.reply is None:
        return _(slip.reason.value)
    if slip.reason is SlipReason.OPEN_LINE:
        return _explain_open_line(board.after(slip.square), slip.reply, language)
    # Only the reason GAVE_BOARD, which is Ultimate's, has {board} in it.
    small_board = slip.reply // SQUARES_PER_SMALL_BOARD
    reason = _(slip.reason.value).format(board=grid_name(small_board))
    # Translators: The opponent's answer to a mistake, after which they win by force.
    reply = _("A winning reply is {square}.").format(square=board.square_name(slip.reply))
    return f"{reason}\n{reply}"


def _explain_open_line(after_slip: Board, reply: int, language: Language) -> str:
    """Return which line the opponent could complete at once, by moving on the square `reply`."""
    _ = language.gettext
    opponent = after_slip.turn
    # In a mode with small boards, the winning line is made of those, and not of squares.
    side = SMALL_BOARDS_PER_SIDE if after_slip.live_boards() else after_slip.side
    winning_line = after_slip.after(reply).winning_line(opponent)
    line_name = "-".join(grid_name(index, side) for index in winning_line)
    # Translators: The mark is the opponent's, X or O. The line is like A1-B1-C1.
    template = _("It let {mark} win at once: {square} completes the line {line}.")
    return template.format(
        mark=MARKS[opponent], square=after_slip.square_name(reply), line=line_name
    )


def _step_buttons(game: Game, review: Review, number: int, language: Language) -> list[Item]:
    """Return the buttons that go from move `number` to another move."""
    _ = language.gettext
    previous_id = buttons.make("step", game.id, number - 1)
    next_id = buttons.make("step", game.id, number + 1)
    controls = [
        # Translators: This button and Next step through both moves and pages.
        button(previous_id, _("Previous"), disabled=number == 1),
        button(next_id, _("Next"), disabled=number == len(game.moves)),
    ]
    if next_slip := _next_slip_number(review, number):
        # The 0 keeps this id unique, as Previous or Next may go to the same move.
        next_slip_id = buttons.make("step", game.id, next_slip, 0)
        # Translators: A button. A slip is a mistake.
        controls.append(button(next_slip_id, _("Next slip"), ButtonStyle.blurple))
    return controls


def _next_slip_number(review: Review, number: int) -> int | None:
    """Return the number of the first slip after move `number`, or else of the first before it."""
    later = [slip.number for slip in review.slips if slip.number > number]
    if later:
        return later[0]
    earlier = [slip.number for slip in review.slips if slip.number < number]
    return earlier[0] if earlier else None


def _summary_lines(game: Game, review: Review, language: Language) -> list[str]:
    """Return the small print about the game as a whole."""
    _ = language.gettext
    lines = []
    if review.slips:
        numbers = SEPARATOR.join(str(slip.number) for slip in review.slips)
        lines.append(_("Moves with a slip: {numbers}").format(numbers=numbers))
    if not game.winner:
        lines.append(_explain_tie(review, language))
    elif not review.decider:
        lines.append(_explain_no_deciding_move(game, language))
    if not review.exact:
        lines.append(_("This is an estimate: this mode is too large to search to the end."))
    return [small(line) for line in lines]


def _explain_tie(review: Review, language: Language) -> str:
    """Return a line on whether either player could have won a tied game."""
    _ = language.gettext
    if review.slips:
        # Translators: Here and in the next, "level" means even, with neither side ahead.
        return _("The game ended level, but it could have been won.")
    if review.exact:
        return _("The game was level from the first move to the last.")
    return _("No win by force was found for either side.")


def _explain_no_deciding_move(game: Game, language: Language) -> str:
    """Return a line on how a game came to be won although no slip decided it."""
    _ = language.gettext
    if game.board.is_over():
        return _("No mistake decided it: after the opening move, no square would have held.")
    return _("No mistake decided it: the game ended before it was played out.")
