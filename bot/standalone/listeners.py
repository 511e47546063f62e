"""Guards the listeners that the owner's extensions add for the game's events."""

import logging
from collections.abc import Callable, Coroutine
from functools import wraps
from typing import Any
from weakref import WeakValueDictionary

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
        # Weak, because discord.py unloads an extension's listeners without `remove_listener`.
        self._guards: WeakValueDictionary[tuple[Listener, str], Listener] = WeakValueDictionary()

    def wrap(self, listener: Listener, event_name: str) -> Listener:
        """Return the listener's guard if the event is the game's, or else the listener itself."""
        if not event_name.startswith(_GAME_EVENT_PREFIX):
            return listener
        guard = self._make_guard(listener, event_name)
        return self._guards.setdefault((listener, event_name), guard)

    def as_added(self, listener: Listener, event_name: str) -> Listener:
        """Return the listener's guard for an event if it has one, or else the listener itself."""
        return self._guards.get((listener, event_name), listener)

    def _make_guard(self, listener: Listener, event_name: str) -> Listener:
        @wraps(listener)  # discord.py finds an unloaded extension's listeners by their __module__
        async def guard(*args: Any) -> None:
            try:
                with self._tasks.track_current():
                    await listener(*args)
            except (Exception, SystemExit):
                log.exception("An extension's %s failed.", event_name)

        return guard
