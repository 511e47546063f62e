"""The private review of a finished game, one move at a time."""

from collections.abc import Iterator

from discord import ButtonStyle, ui

from ...core.board import MARKS
from ...core.review import Review, Slip
from ...game.game import Game
from ...game.seats import COMPUTER, FORGOTTEN
from ...locales import Language
from . import buttons, phrases
from .faces import Look
from .layout import Item, Layout, button, picture, text


def review_view(
    game: Game, review: Review, number: int | None, language: Language, may_attach: bool, look: Look
) -> Layout:
    """Return the position before move `number`, or with None before the move that mattered most."""
    if not game.board.is_over():  # the game did not turn on the winner's play
        review = review.without(game.winner)
    slips = {slip.number: slip for slip in review.slips}
    number = number or (
        review.decider.number if review.decider else min(slips, default=len(game.moves))
    )
    board = game._replace(moves=game.moves[: number - 1]).board
    square, slip = game.moves[number - 1], slips.get(number)
    verdict = list(_verdict(game, review, number, slip, language))
    parts, draw = [text(*verdict)], None
    if may_attach and look.pictures:
        parts.append(picture(" ".join(verdict[1:]).replace("*", "")))

        def draw() -> bytes:
            from ...pictures import position  # Pillow loads when it is first needed.

            return position.draw(game.mode, board, square, slip.better if slip else None)
    else:
        parts.append(text("```", board.text(), "```"))
    parts += [
        ui.ActionRow(*_steps(game, number, slips, language)),
        text(*_summary(game, review, language)),
    ]
    return Layout(*parts, draw=draw, members=game.seats.members)


def _verdict(
    game: Game, review: Review, number: int, slip: Slip | None, language: Language
) -> Iterator[str]:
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
    if slip is None:
        yield _("No better move was found.") if not review.exact else _("No move was better.")
        return
    decided = "**" + _("This decided the game.") + "** " if slip == review.decider else ""
    yield decided + _(slip.reason.value)
    # Translators: A move on this square would have avoided the loss.
    held = _("{square} would have held.")
    better = _("{square} would have won.") if slip in review.missed else held
    yield "🟩 " + better.format(square=name(slip.better))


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
    elif tied:
        yield "-# " + _("The game was level from the first move to the last.")
    elif not review.decider and game.board.is_over():
        yield "-# " + _("No mistake decided it: after the opening move, no square would have held.")
    elif not review.decider:
        yield "-# " + _("No mistake decided it: the game ended before it was played out.")
    if not review.exact:
        yield "-# " + _("This is an estimate: this mode is too large to search to the end.")
