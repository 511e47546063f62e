"""Keeps a function running once a second, whatever happens to its task."""

import asyncio
import logging
from collections.abc import Callable, Coroutine
from contextlib import suppress
from functools import partial
from typing import Any

from ..clock import DiscordClock

log = logging.getLogger(__name__)

RESTART_SECONDS = 5


class Ticker:
    """Calls `tick` every second, from `async with` until the end of that block.

    If the task dies, it calls `on_crash`, and starts another a few seconds later.
    """

    def __init__(
        self,
        clock: DiscordClock,
        tick: Callable[[], Coroutine[Any, Any, None]],
        on_crash: Callable[[], None],
    ) -> None:
        self._clock = clock
        self._tick = tick
        self._on_crash = on_crash
        self._stopped = False

    async def __aenter__(self) -> None:
        self._start()

    async def __aexit__(self, *_: object) -> None:
        self._stopped = True
        if self._task.cancel():
            with suppress(asyncio.CancelledError):
                await self._task

    async def move_to_running_loop(self) -> None:
        """Start again in the bot's event loop, if the game was loaded in one that has ended."""
        if not self._stopped and self._task.get_loop() is not asyncio.get_running_loop():
            log.warning(
                "The game was loaded in another event loop than the bot's, so its clocks start "
                "only now. It is better to load it in setup_hook."
            )
            self._start()

    def _start(self) -> None:
        self._task = asyncio.create_task(self._clock.each_second(self._tick))
        self._task.add_done_callback(self._on_task_done)

    def _on_task_done(self, task: asyncio.Task[None]) -> None:
        if not self._stopped and (task.cancelled() or task.exception()):
            self._on_crash()
            # By a timer, which never fires if the whole event loop is ending.
            self._clock.call_later(RESTART_SECONDS, partial(self._restart, task))

    def _restart(self, dead_task: asyncio.Task[None]) -> None:
        if not self._stopped:
            error = None if dead_task.cancelled() else dead_task.exception()
            log.error("The clocks had stopped, as their task had ended.", exc_info=error)
            self._start()
