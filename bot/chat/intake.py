"""What every command and press passes: it is let in or turned away, and then surely answered."""

import logging
from collections import OrderedDict
from collections.abc import Awaitable, Callable, Coroutine
from concurrent.futures import Executor
from functools import wraps
from typing import Any, Concatenate, ParamSpec, Protocol, TypeVar

import discord

from ..core.refusals import Refused, Why
from ..errors import Unavailable
from . import metrics
from .calls import Undelivered
from .clock import Clock
from .reply import Reply, created_at
from .workload import Workload

log = logging.getLogger(__name__)

_REMEMBERED = 2048  # Discord can deliver an event twice, so this many ids are kept.


class Intake:
    """The one error boundary."""

    def __init__(self, clock: Clock, workload: Workload, pictures: Executor) -> None:
        self._clock = clock
        self._workload = workload
        self._pictures = pictures
        self._recent: OrderedDict[int, None] = OrderedDict()

    async def answer(
        self, interaction: discord.Interaction, handler: Callable[[Reply], Awaitable[None]]
    ) -> None:
        """Give `handler` a Reply, and see that the member gets an answer whatever it raises."""
        if self._is_repeat(interaction):
            return
        self._clock.at_least(created_at(interaction))
        member = interaction.user.id
        reply = Reply(interaction, self._clock, self._pictures)
        admission = await self._workload.admit(member)
        try:
            if admission == "ok":
                await handler(reply)
            elif admission == "dropped":
                reply.outcome = admission
            else:
                raise Refused(Why.BUSY if admission == "busy" else Why.TOO_FAST)
        except Exception as error:
            if refusal := _refusal(error):
                await reply.refuse(refusal)
            else:
                reply.outcome = "undelivered"
        finally:
            await reply.started()
            self._workload.release(member)
            if reply.is_press:
                metrics.PRESSES.labels(reply.outcome).inc()

    async def refuse(self, interaction: discord.Interaction, why: Why) -> None:
        """Answer an interaction that reached none of the handlers."""
        await self.answer(interaction, lambda reply: reply.refuse(Refused(why)))

    def _is_repeat(self, interaction: discord.Interaction) -> bool:
        if interaction.id in self._recent:
            return True
        self._recent[interaction.id] = None
        if len(self._recent) > _REMEMBERED:
            self._recent.popitem(last=False)
        return False


class _Handlers(Protocol):
    intake: Intake


P = ParamSpec("P")
H = TypeVar("H", bound=_Handlers)


def answered(
    method: Callable[Concatenate[H, Reply, P], Awaitable[None]],
) -> Callable[Concatenate[H, discord.Interaction, P], Coroutine[Any, Any, None]]:
    """Turn a method that takes a Reply into a command's callback, by way of `self.intake`."""

    @wraps(method)
    async def callback(
        self: H, interaction: discord.Interaction, /, *args: P.args, **kwargs: P.kwargs
    ) -> None:
        await self.intake.answer(interaction, lambda reply: method(self, reply, *args, **kwargs))

    return callback


def _refusal(error: Exception) -> Refused | None:
    """Tell a member's mistake from a fault, and log only the faults."""
    match error:
        case Refused():
            return error
        case Undelivered():  # This was logged where it happened.
            return Refused(Why.NOT_SHOWN) if error.leaves_unanswered else None
        case Unavailable():
            log.error("The database is unavailable: %s", error)
            return Refused(Why.NO_DATABASE)
        case _:
            log.error("A fault while answering an interaction", exc_info=error)
            return Refused(Why.FAULT)
