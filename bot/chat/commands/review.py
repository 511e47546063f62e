"""The review of a finished game, which anyone may open in private."""

from functools import partial

from ...game.refusals import Refused, Why
from ...service import play
from ..interactions.context import Context
from ..views.review import review_view


async def show(ctx: Context) -> None:
    """Handle Review, which opens a review, and the buttons that step to a move in one."""
    ctx.app.review_cooldown.use(ctx.member_id)
    game = await ctx.app.db.run(play.game_to_review, ctx.button.subject)
    move_number = ctx.button.first
    if move_number is not None and not 1 <= move_number <= len(game.moves):
        raise Refused(Why.UNKNOWN_BUTTON)
    review = await ctx.app.searches.review(game)
    render = partial(review_view, game, review, move_number, ctx.language, ctx.may_attach)
    send = ctx.reply.send if move_number is None else ctx.reply.update
    await ctx.app.sender.send(render, send)
