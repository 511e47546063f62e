"""/ttt puzzle and its buttons. The puzzle is private, so whoever presses is its player."""

from functools import partial

from ...game.clock import DAY
from ...game.refusals import Refused, Why
from ...service import puzzles
from ...service.puzzles import PuzzleState
from ...store import games_channels
from ..interactions.context import Context
from ..rest.calls import CallFailed
from ..views.puzzle import ADDED_PER_MISS, PuzzleScreen, share_view


async def today(ctx: Context) -> None:
    """Handle /ttt puzzle and Today's puzzle: show it, as far as the member has come."""
    state = await _load(ctx, ctx.now // DAY)
    if state.settings.channel:
        await ctx.app.db.run(games_channels.mark_played, ctx.guild_id)
    await ctx.app.sender.send(_screen(ctx, state).playing, ctx.reply.send)


async def go_back(ctx: Context) -> None:
    """Handle Back and Try again: show the position that the member has reached."""
    await _show(ctx, await _load(ctx, ctx.button.subject))


async def pick_board(ctx: Context) -> None:
    """Handle the choice of a small board, in a puzzle of ultimate."""
    state = await _load(ctx, ctx.button.subject)
    if _is_pressed_message_outdated(ctx, state):
        await _show(ctx, state)
        return
    small_board = ctx.button.first
    if small_board not in state.puzzle.board(state.progress.moves).live_boards():
        raise Refused(Why.BOARD_CLOSED)
    render = partial(_screen(ctx, state).playing, picked_board=small_board)
    await ctx.app.sender.send(render, ctx.reply.update)


async def move(ctx: Context) -> None:
    """Handle a square: judge the move, and show the answer to it."""
    state = await _load(ctx, ctx.button.subject)
    if _is_pressed_message_outdated(ctx, state):
        await _show(ctx, state)
        return
    square = ctx.button.first
    played = state.progress.moves
    if square is None or not state.puzzle.board(played).is_legal(square):
        raise Refused(Why.SQUARE_TAKEN)

    verdict = await ctx.app.searches.judge(state.puzzle, played, square)
    button = f"{ctx.pressed_message.id} {ctx.interaction.custom_id}"
    state = await ctx.app.db.run(puzzles.record_move, state, square, verdict, button, ctx.now)
    if verdict.is_correct:
        await _show(ctx, state)
    else:
        render = partial(_screen(ctx, state).wrong_move, square=square, verdict=verdict)
        await ctx.app.sender.send(render, ctx.reply.update)


async def share(ctx: Context) -> None:
    """Handle Share: post the member's result in the channel."""
    day = ctx.button.subject
    state = await ctx.app.db.run(puzzles.share, ctx.member_id, ctx.guild_id, day, ctx.now)
    language = ctx.public_language(state.settings.language)
    try:
        await ctx.reply.send_by_edit(share_view(state, language))
    except CallFailed as failure:
        if not failure.may_have_succeeded:
            await ctx.app.db.run(puzzles.undo_share, ctx.member_id, ctx.guild_id, day)
        raise


async def _load(ctx: Context, day: int) -> PuzzleState:
    return await ctx.app.db.run(puzzles.load, ctx.member_id, ctx.guild_id, day, ctx.now)


async def _show(ctx: Context, state: PuzzleState) -> None:
    """Update the pressed message to the position that the member has reached."""
    await ctx.app.sender.send(_screen(ctx, state).playing, ctx.reply.update)


def _screen(ctx: Context, state: PuzzleState) -> PuzzleScreen:
    return PuzzleScreen(state, ctx.language, ctx.may_attach)


def _is_pressed_message_outdated(ctx: Context, state: PuzzleState) -> bool:
    """Return whether the member has moved on since the pressed message was drawn."""
    moves_shown = (ctx.button.second or 0) % ADDED_PER_MISS
    return state.progress.solved or moves_shown != len(state.progress.moves)
