"""What every command and press passes: it is let in or turned away, and then surely answered."""

import logging
from collections import OrderedDict
from collections.abc import AsyncIterator, Awaitable, Callable, Coroutine
from concurrent.futures import Executor
from contextlib import asynccontextmanager, suppress
from functools import wraps
from typing import Any, Concatenate, ParamSpec, Protocol, TypeVar

import discord

from ...errors import DatabaseUnavailable, RepeatedInteraction
from ...game.refusals import Refused, Why
from ...locales.names import Names
from ...service import once
from ...store.database import Database
from .. import metrics
from ..clock import DiscordClock
from ..rest.calls import CallFailed
from ..tasks import Tasks
from .admission import Admission, Verdict
from .checks import Checks
from .reply import Reply, created_at

log = logging.getLogger(__name__)

Handler = Callable[[Reply], Awaitable[None]]

_REMEMBERED = 2048  # ids, since Discord can deliver an event twice


class Intake:
    """The one error boundary."""

    def __init__(
        self,
        db: Database,
        clock: DiscordClock,
        admission: Admission,
        checks: Checks,
        tasks: Tasks,
        pictures: Executor,
        names: Names,
    ) -> None:
        self._db = db
        self._clock = clock
        self._admission = admission
        self._checks = checks
        self._tasks = tasks
        self._pictures = pictures
        self._names = names
        self._in_hand: dict[int, Reply] = {}
        self._recent: OrderedDict[int, None] = OrderedDict()

    async def answer(
        self, interaction: discord.Interaction, handler: Handler, on_board: bool = False
    ) -> None:
        """Give `handler` a Reply, and see that the member gets an answer whatever it raises."""
        if self._is_repeat(interaction):
            return
        async with self._open(interaction) as (reply, verdict):
            try:
                if verdict == "dropped":
                    reply.outcome = verdict
                    return
                self._check_room(verdict)
                if (on_board or await self._is_ours(reply)) and await self._is_allowed(reply):
                    await handler(reply)
            except RepeatedInteraction:
                pass
            except Exception as error:
                if refusal := _refusal(error):
                    await reply.refuse(refusal)
                else:
                    reply.outcome = "undelivered"
            finally:
                if reply.is_press:
                    metrics.PRESSES.labels(reply.outcome).inc()

    @asynccontextmanager
    async def reply_to(self, interaction: discord.Interaction) -> AsyncIterator[Reply]:
        """Yield the Reply of an interaction that `answer` has in hand, or else of a host's own."""
        if reply := self._in_hand.get(interaction.id):
            yield reply
            return
        async with self._open(interaction) as (reply, verdict):
            self._check_room(verdict)
            reply.is_host_s = True
            yield reply

    async def refuse(self, interaction: discord.Interaction, why: Why) -> None:
        """Answer an interaction that reached none of the handlers."""
        await self.answer(interaction, lambda reply: reply.refuse(Refused(why)))

    @asynccontextmanager
    async def _open(self, interaction: discord.Interaction) -> AsyncIterator[tuple[Reply, Verdict]]:
        self._clock.at_least(created_at(interaction))
        reply = self._in_hand[interaction.id] = Reply(
            interaction, self._clock, self._pictures, self._names
        )
        with self._tasks.including_this():
            try:
                async with self._admission.of(reply.member) as verdict:
                    yield reply, verdict
            finally:
                del self._in_hand[interaction.id]
                await reply.started()

    def _check_room(self, verdict: Verdict) -> None:
        if verdict != "ok" or self._tasks.stopping:
            raise Refused(Why.TOO_FAST if verdict == "too fast" else Why.BUSY)

    async def _is_allowed(self, reply: Reply) -> bool:
        try:
            await self._checks.admit(reply.interaction)
        except Refused:
            if reply.was_answered_elsewhere:
                return False
            raise
        return True

    async def _is_ours(self, reply: Reply) -> bool:
        """Tell whether no other copy of the bot has taken this on. A board has its own way."""
        if self._db.is_shared:
            with suppress(DatabaseUnavailable):
                return await self._db.run(
                    once.is_first, reply.interaction.id, reply.member, reply.now
                )
        return True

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
        case CallFailed():  # logged where it happened
            return Refused(Why.NOT_SHOWN) if error.can_still_answer else None
        case DatabaseUnavailable():
            log.error("The database is unavailable: %s", error)
            return Refused(Why.NO_DATABASE)
        case _:
            log.error("A fault while answering an interaction", exc_info=error)
            return Refused(Why.FAULT)
