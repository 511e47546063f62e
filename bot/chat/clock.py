"""Discord's time, which is what players see deadlines in, even if this machine's is wrong."""

import logging
import time
from collections.abc import Callable

from discord.utils import utcnow

from ..core.clock import SECOND

log = logging.getLogger(__name__)

TOLERANCE = SECOND
_WORTH_TELLING = 5 * SECOND


class Clock:
    """The machine's clock, corrected by the times in Discord's ids. `on_jump` hears by how much."""

    def __init__(self, on_jump: Callable[[int], None]) -> None:
        self._on_jump = on_jump
        self._correction = 0
        self._origin: int | None = None  # changes only when the machine's clock is set

    def machine(self) -> int:
        """Return the milliseconds since 1970 UTC by the machine's clock."""
        return round(utcnow().timestamp() * SECOND)

    def elapsed(self) -> int:
        """Return milliseconds by a clock that nobody can set."""
        return round(time.monotonic() * SECOND)

    def now(self) -> int:
        """Return the milliseconds since 1970 UTC."""
        machine = self.machine()
        before, self._origin = self._origin, machine - self.elapsed()
        if before is not None and abs(self._origin - before) > TOLERANCE:
            self._on_jump(self._origin - before - self._correction)
            self._correction = 0  # a clock that has just been set is probably right
        return machine + self._correction

    def at_least(self, time: int) -> None:
        """Learn that Discord's time is no earlier than this."""
        if (behind := time - self.now()) > TOLERANCE:
            self._correct(behind)

    def about(self, time: int, or_later_by: int) -> None:
        """Learn that Discord's time is not much later than this."""
        if (ahead := self.now() - time) > or_later_by + TOLERANCE:
            self._correct(-ahead)

    def _correct(self, by: int) -> None:
        self._correction += by
        self._on_jump(by)
        if abs(self._correction) > _WORTH_TELLING:
            log.warning(
                "This machine's clock is %d s %s Discord's. Games go by Discord's. "
                "To put it right, turn on automatic time (NTP).",
                round(abs(self._correction) / SECOND),
                "behind" if self._correction > 0 else "ahead of",
            )
