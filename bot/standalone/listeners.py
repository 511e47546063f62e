"""Guards the listeners that the owner's extensions add for the game's events."""

import logging
from collections.abc import Callable, Coroutine
from functools import wraps
from typing import Any

from ..chat.tasks import Tasks

log = logging.getLogger(__name__)

Listener = Callable[..., Coroutine[Any, Any, Any]]

_GAME_EVENT_PREFIX = "on_tictactoe_"


class ListenerGuards:
    """Wraps listeners in guards, and remembers which guard belongs to which listener.

    A guard logs whatever its listener raises, even SystemExit, which would end the process.
    While it runs it is counted in `tasks`, so that a shutdown can wait for it.
    """

    def __init__(self, tasks: Tasks) -> None:
        self._tasks = tasks
        self._guards: dict[Listener, Listener] = {}

    def wrap(self, listener: Listener, event_name: str) -> Listener:
        """Return the listener's guard if the event is the game's, or else the listener itself."""
        if not event_name.startswith(_GAME_EVENT_PREFIX):
            return listener
        if listener not in self._guards:
            self._guards[listener] = self._make_guard(listener, event_name)
        return self._guards[listener]

    def as_added(self, listener: Listener) -> Listener:
        """Return the listener's guard if it was given one, or else the listener itself."""
        return self._guards.get(listener, listener)

    def _make_guard(self, listener: Listener, event_name: str) -> Listener:
        @wraps(listener)  # discord.py finds an unloaded extension's listeners by their __module__
        async def guard(*args: Any) -> None:
            try:
                with self._tasks.track_current():
                    await listener(*args)
            except (Exception, SystemExit):
                log.exception("An extension's %s failed.", event_name)

        return guard
