"""Discord's time, which is what players see deadlines in, even if this machine's is wrong."""

import logging
import time
from collections.abc import Callable

from discord.utils import utcnow

from ..core.clock import SECOND

log = logging.getLogger(__name__)

TOLERANCE = 2 * SECOND
_ANSWER_WINDOW = 3 * SECOND


class Clock:
    """The machine's clock, corrected by the times in the ids of interactions.

    `on_correction` hears of each one, since whatever was stored just before it has a wrong time.
    """

    def __init__(self, on_correction: Callable[[], None]) -> None:
        self._on_correction = on_correction
        self._correction = 0
        self._origin = 0  # This changes only when somebody sets the machine's clock.

    def machine(self) -> int:
        """Return the milliseconds since 1970 UTC by the machine's clock."""
        return round(utcnow().timestamp() * SECOND)

    def elapsed(self) -> int:
        """Return milliseconds by a clock that nobody can set."""
        return round(time.monotonic() * SECOND)

    def now(self) -> int:
        """Return the milliseconds since 1970 UTC."""
        machine = self.machine()
        if self._correction and abs(machine - self.elapsed() - self._origin) > TOLERANCE:
            self._correction = 0  # The machine's clock has just been set, and is probably right.
        return machine + self._correction

    def saw(self, created: int) -> None:
        """Learn from an interaction: it can't have been created in the future."""
        if (behind := created - self.now()) > TOLERANCE:
            self._correct(behind)

    def answered(self, created: int, age: int) -> None:
        """Learn from an answer that Discord took, to an interaction that came `age` ago."""
        if (ahead := self.now() - age - created) > _ANSWER_WINDOW + TOLERANCE:
            self._correct(-ahead)

    def _correct(self, by: int) -> None:
        self._correction += by
        self._origin = self.machine() - self.elapsed()
        self._on_correction()
        if abs(self._correction) > _ANSWER_WINDOW + TOLERANCE:
            log.warning(
                "This machine's clock is %d s %s Discord's. Games go by Discord's. "
                "To put it right, turn on automatic time (NTP).",
                round(abs(self._correction) / SECOND),
                "behind" if self._correction > 0 else "ahead of",
            )
