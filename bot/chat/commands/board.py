"""The buttons on a board."""

from contextlib import suppress
from functools import partial

from ...errors import DatabaseUnavailable
from ...game.refusals import Refused
from ...service import play
from ...service.changes import Action, Change
from ..clock import time_in_id
from ..interactions.checks import with_seat_checks
from ..interactions.context import Context
from ..rest.calls import CallFailed
from ..views import notices
from ..views.board import board_view
from ..views.layout import Layout, text


async def press(ctx: Context) -> None:
    """Handle a square, Back, Cancel, Play the computer, Rematch or Next level."""
    action = partial(play.press, press=_read_press(ctx), defaults=ctx.app.config.time_limits)
    await with_seat_checks(ctx, action, partial(_run_on_board, ctx))


async def ask_to_resign(ctx: Context) -> None:
    """Handle Resign: ask the member in private whether they are sure."""
    # Answer with the board first, so that this press's token can edit it after a yes.
    # The token of the press that says yes can edit only the question.
    change = await _run_on_board(ctx, partial(play.ask_to_resign, press=_read_press(ctx)))
    if change:
        await ctx.reply.send(notices.resign_question(change.game, ctx.language))


async def confirm_resign(ctx: Context) -> None:
    """Handle the yes to that question."""
    _ = ctx.language.gettext
    resign = partial(
        play.resign,
        member=ctx.member_id,
        moves_shown=ctx.button.first,
        asked_at=time_in_id(ctx.pressed_message.id),
    )
    await ctx.app.boards.edit(ctx.button.subject, resign, send_ping=ctx.reply.ping)
    await ctx.reply.update(Layout(text(_("You resigned."))))


def _read_press(ctx: Context) -> play.Press:
    button = ctx.button
    if button.action == "back":  # it has no square
        square = None
        moves_shown = button.first
    else:
        square = button.first
        moves_shown = button.second
    return play.Press(
        id=ctx.interaction.id,
        member=ctx.member_id,
        message_id=ctx.pressed_message.id,
        channel_id=ctx.channel_id,
        may_attach=ctx.may_attach,
        in_thread=ctx.in_thread,
        action=button.action,
        square=square,
        moves_shown=moves_shown,
        mode=button.mode,
    )


async def _run_on_board(ctx: Context, action: Action[Change]) -> Change | None:
    """Run an action on the pressed game. Before any refusal, bring the message up to date."""
    try:
        return await _change_and_show(ctx, ctx.button.subject, action)
    except Refused:
        with suppress(Refused, DatabaseUnavailable, CallFailed):
            await _repair_if_outdated(ctx)
        raise


async def _change_and_show(
    ctx: Context, game_id: int, action: Action[Change | None]
) -> Change | None:
    if ctx.reply.can_update_pressed:
        return await ctx.app.boards.respond(game_id, action, ctx.reply.as_board_response())
    return await ctx.app.boards.edit(game_id, action)


async def _repair_if_outdated(ctx: Context) -> None:
    """Show the stored game on the pressed message, if that shows anything else."""
    message = ctx.pressed_message
    game = await ctx.app.db.run(play.game_on_message, ctx.button.subject, message.id)
    if game and not board_view(game, ctx.app.sender.appearance).is_shown_by(message):
        await _change_and_show(ctx, game.id, partial(play.repair, message_id=message.id))
