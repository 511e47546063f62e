"""Runs a handler for an interaction, and makes sure that the member gets exactly one answer.

Every command and every press passes through `handle`, which is the only error boundary.
"""

import logging
from collections.abc import AsyncIterator, Awaitable, Callable, Coroutine
from contextlib import asynccontextmanager
from functools import wraps
from typing import Any, Concatenate, ParamSpec

import discord

from ...errors import DatabaseUnavailable, RepeatedInteraction
from ...game.clock import RETRY
from ...game.refusals import Refused, Why
from ...service import claims
from .. import metrics
from ..admission import Decision
from ..app import App
from ..clock import time_in_id
from ..rest.calls import CallFailed
from ..views import phrases
from . import checks
from .context import Context

P = ParamSpec("P")

log = logging.getLogger(__name__)

Handler = Callable[[Context], Awaitable[None]]


async def handle(
    app: App, interaction: discord.Interaction, handler: Handler, on_board: bool = False
) -> None:
    """Call `handler`, and answer the member in private if it raises.

    `on_board`: this is a press on a board. The game's own row records such a press, which keeps
    a second copy of the bot from acting on it. Any other interaction is claimed here.
    """
    if app.admission.is_repeat(interaction.id):
        return
    async with _admitted(app, interaction) as (ctx, decision):
        if decision is Decision.DROP:
            outcome = "dropped"
        else:
            outcome = await _run(ctx, decision, handler, on_board)
        if interaction.type is discord.InteractionType.component:
            metrics.PRESSES.labels(outcome).inc()


def as_callback(
    app: App, handler: Callable[Concatenate[Context, P], Awaitable[None]]
) -> Callable[Concatenate[discord.Interaction, P], Coroutine[Any, Any, None]]:
    """Return a command's callback for discord.py. The handler's parameters are its options."""

    @wraps(handler)
    async def callback(
        interaction: discord.Interaction, /, *args: P.args, **kwargs: P.kwargs
    ) -> None:
        await handle(app, interaction, lambda ctx: handler(ctx, *args, **kwargs))

    return callback


async def refuse(app: App, interaction: discord.Interaction, why: Why) -> None:
    """Answer an interaction that has no handler with a refusal."""

    async def handler(ctx: Context) -> None:
        raise Refused(why)

    await handle(app, interaction, handler)


@asynccontextmanager
async def host_context(app: App, interaction: discord.Interaction) -> AsyncIterator[Context]:
    """Yield a Context for an interaction of the host's own. Errors are left to the host."""
    async with _admitted(app, interaction) as (ctx, decision):
        _refuse_if_busy(app, decision)
        yield ctx


@asynccontextmanager
async def _admitted(
    app: App, interaction: discord.Interaction
) -> AsyncIterator[tuple[Context, Decision]]:
    """Yield an interaction's Context and the decision on it, and count it as in flight."""
    app.clock.catch_up_to(time_in_id(interaction.id))
    ctx = Context(app, interaction)
    with app.tasks.track_current():
        try:
            async with app.admission.admit(ctx.member_id) as decision:
                yield ctx, decision
        finally:
            await ctx.reply.stop_deferring()


async def _run(ctx: Context, decision: Decision, handler: Handler, on_board: bool) -> str:
    """Run a handler behind the checks, send any refusal, and return the outcome for the metrics."""
    try:
        _refuse_if_busy(ctx.app, decision)
        is_ours = on_board or await _claim(ctx)
        if is_ours and await checks.passes_interaction_check(ctx):
            await handler(ctx)
    except RepeatedInteraction:
        pass
    except Exception as error:
        refusal = _refusal_for(error)
        if refusal is None:
            return "undelivered"
        await ctx.reply.refuse(phrases.refusal(refusal, ctx.language))
        return refusal.reason
    return "ok"


def _refuse_if_busy(app: App, decision: Decision) -> None:
    """Refuse an interaction that was not admitted, or that came as the bot is stopping."""
    if decision is Decision.TOO_FAST:
        raise Refused(Why.TOO_FAST)
    if decision is not Decision.HANDLE or app.tasks.stopping:
        raise Refused(Why.BUSY)


async def _claim(ctx: Context) -> bool:
    """Return whether this copy of the bot is the one to act on the interaction."""
    if not ctx.app.db.is_shared:
        return True
    try:
        is_ours = await ctx.app.db.run(claims.claim, ctx.interaction.id, ctx.member_id, ctx.now)
    except DatabaseUnavailable:
        return True  # two answers are better than none
    if not is_ours:  # the other copy may begin a game or a cup, and then be stopped
        ctx.app.alarm.ring_by(ctx.now + RETRY)
    return is_ours


def _refusal_for(error: Exception) -> Refused | None:
    """Return what to tell the member about an error, or None if nothing can reach them."""
    match error:
        case Refused():
            return error
        case CallFailed():  # it was logged where it happened
            return Refused(Why.NOT_SHOWN) if error.can_still_answer else None
        case DatabaseUnavailable():
            log.error("The database is unavailable: %s", error)
            return Refused(Why.NO_DATABASE)
        case _:
            log.error("A fault while answering an interaction", exc_info=error)
            return Refused(Why.FAULT)
