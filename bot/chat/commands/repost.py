"""/ttt board, which moves a game down to the bottom of its channel."""

from functools import partial

from ...game.message import SentMessage
from ...game.refusals import Refused, Why
from ...service import repost
from ..interactions.context import Context
from ..views.personal import which_game_question


async def board(ctx: Context) -> None:
    """Handle /ttt board: move the member's game, or ask which one if they have several here."""
    games = await ctx.app.db.run(repost.games_in_channel, ctx.member_id, ctx.channel_id)
    if len(games) > 1:
        await ctx.reply.send(which_game_question(ctx.member_id, games, ctx.language))
    else:
        await _repost(ctx, games[0].id)


async def choose_game(ctx: Context) -> None:
    """Handle This one, in the list of a member's games."""
    await _repost(ctx, ctx.button.subject)


async def _repost(ctx: Context, game_id: int) -> None:
    """Answer with a new message, move the game to it, and leave a link on the old one."""
    app = ctx.app
    game = await app.db.run(repost.game_to_repost, game_id, ctx.member_id, ctx.now)
    placeholder = await ctx.reply.send_placeholder(private=False)
    if placeholder is None or placeholder.message_id is None:
        raise Refused(Why.BUSY)
    if placeholder.is_ephemeral() and not game.against_computer:
        raise Refused(Why.ONLY_YOU_SEE)

    action = partial(
        repost.repost_for_member,
        member=ctx.member_id,
        to=SentMessage(placeholder.message_id, ctx.reply.token),
        # It matters only after a warning, so Discord is asked only then.
        board_was_lost=game.clock.warned and await app.editor.is_unplayable(game.message),
    )
    if change := await app.boards.respond(game_id, action, ctx.reply.as_board_response()):
        await app.painter.link_old_board(change)
