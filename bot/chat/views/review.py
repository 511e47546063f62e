"""The private review of a finished game, one move at a time."""

from collections.abc import Iterator
from dataclasses import replace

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


def review_view(
    game: Game,
    review: Review,
    number: int | None,
    language: Language,
    may_attach: bool,
    appearance: Appearance,
) -> Layout:
    """Return the position before move `number`, or with None before the move that mattered most."""
    if review.decider and game.winner != other(review.decider.player):  # the clock, or resigning
        review = replace(review, decider=None)
    slips = {slip.number: slip for slip in review.slips}
    number = number or (
        review.decider.number if review.decider else min(slips, default=len(game.moves))
    )
    board = game._replace(moves=game.moves[: number - 1]).board
    square, slip, wins = game.moves[number - 1], slips.get(number), winning_squares(board)
    better = slip.better if slip else wins[0] if wins and square not in wins else None
    verdict = list(_move(game, number, language))
    if better is None:
        verdict.append(_no_better_move(board, square, review, number, language))
    else:
        verdict += _better_move(board, review, slip, better, language)
    parts, draw = [text(*verdict)], None
    if may_attach and appearance.pictures:
        parts.append(picture(" ".join(verdict[1:]).replace("*", "").replace("\n", " ")))

        def draw() -> bytes:
            from ...pictures import position  # Pillow loads when it is first needed.

            return position.draw(game.mode, board, square, better)
    else:
        parts.append(text("```", board.text(), "```"))
    parts += [
        ui.ActionRow(*_steps(game, number, slips, language)),
        text(*_summary(game, review, language)),
    ]
    return Layout(*parts, draw=draw, members=game.seats.members)


def _move(game: Game, number: int, language: Language) -> Iterator[str]:
    _, name, player = language.gettext, game.board.square_name, 2 - number % 2
    move = _("Move {number} of {total}").format(number=number, total=len(game.moves))
    yield phrases.heading(_("Review"), move)
    seat = game.seats.of(player)
    played = {
        COMPUTER: _("The computer ({mark}) played {square}."),
        FORGOTTEN: _("A former player ({mark}) played {square}."),
    }.get(seat, _("{member} ({mark}) played {square}."))
    square = name(game.moves[number - 1])
    yield "🟨 " + played.format(member=f"<@{seat}>", mark=MARKS[player], square=square)


def _no_better_move(
    board: Board, square: int, review: Review, number: int, language: Language
) -> str:
    """Return the verdict on a move that lost nothing. An estimate says what it did not find."""
    _ = language.gettext
    if board.after(square).is_win(board.turn):
        return _("This won the game.")
    if number in review.already_lost:
        if (block := missed_block(board, square)) is None:
            return _("The game was already lost.")
        words = _("The game was already lost. It also missed the block at {square}.")
        return words.format(square=board.square_name(block))
    if review.exact:
        return _("With best play, no other move gets a better result.")
    return _("No better move was found.")


def _better_move(
    board: Board, review: Review, slip: Slip | None, better: int, language: Language
) -> Iterator[str]:
    """Yield what was wrong with a move, and the square that was better."""
    _ = language.gettext
    if slip is None:
        yield _("This also wins, but more slowly.")
        words = _("{square} would have won at once.")
    else:
        decided = (
            _("This decided the game.")
            if review.exact
            else _("After this, the game was lost by force.")
        )
        yield f"**{decided}** " * (slip == review.decider) + _reason(board, review, slip, language)
        # Translators: A move on this square would have avoided the loss.
        held = _("{square} would have held.")
        # Translators: The search is not exact, and could not prove either a loss or a defence.
        held = held if review.exact else _("{square} might have held: no loss was found after it.")
        words = _("{square} would have won.") if slip in review.missed else held
    yield "🟩 " + words.format(square=board.square_name(better))


def _reason(board: Board, review: Review, slip: Slip, language: Language) -> str:
    _ = language.gettext
    if slip.reason is SlipReason.MISSED_WIN and not review.exact:
        return _("No win by force was found after it.")
    if slip.reply is None:
        return _(slip.reason.value)
    if slip.reason is not SlipReason.OPEN_LINE:
        reason = _(slip.reason.value).format(board=grid_name(slip.reply // 9))
        # Translators: The opponent's answer to a mistake, after which they win by force.
        reply = _("A winning reply is {square}.").format(square=board.square_name(slip.reply))
        return f"{reason}\n{reply}"
    board = board.after(slip.square)
    square, rival = slip.reply, board.turn
    side = 3 if board.live_boards() else board.side
    line = "-".join(grid_name(each, side) for each in board.after(square).winning_line(rival))
    # Translators: The mark is the opponent's, X or O. The line is like A1-B1-C1.
    words = _("It let {mark} win at once: {square} completes the line {line}.")
    return words.format(mark=MARKS[rival], square=board.square_name(square), line=line)


def _steps(game: Game, number: int, slips: dict[int, Slip], language: Language) -> Iterator[Item]:
    _, last = language.gettext, len(game.moves)
    # Translators: This button and Next step through both moves and pages.
    yield button(buttons.make("step", game.id, number - 1), _("Previous"), disabled=number == 1)
    yield button(buttons.make("step", game.id, number + 1), _("Next"), disabled=number == last)
    if others := [each for each in slips if each != number]:
        following = next((each for each in others if each > number), others[0])
        # Translators: A button. A slip is a mistake.
        yield button(
            buttons.make("step", game.id, following, 0), _("Next slip"), ButtonStyle.blurple
        )


def _summary(game: Game, review: Review, language: Language) -> Iterator[str]:
    _, tied = language.gettext, not game.winner
    if review.slips:
        numbers = " · ".join(str(slip.number) for slip in review.slips)
        yield "-# " + _("Moves with a slip: {numbers}").format(numbers=numbers)
    if tied and review.slips:
        # Translators: Here and in the next, "level" means even, with neither side ahead.
        yield "-# " + _("The game ended level, but it could have been won.")
    elif tied and not review.exact:
        yield "-# " + _("No win by force was found for either side.")
    elif tied:
        yield "-# " + _("The game was level from the first move to the last.")
    elif not review.decider and game.board.is_over():
        yield "-# " + _("No mistake decided it: after the opening move, no square would have held.")
    elif not review.decider:
        yield "-# " + _("No mistake decided it: the game ended before it was played out.")
    if not review.exact:
        yield "-# " + _("This is an estimate: this mode is too large to search to the end.")
