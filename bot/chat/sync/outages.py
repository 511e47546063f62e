"""Records the periods in which the bot could not take presses, so that nobody loses by one."""

from typing import NamedTuple

from ...game.clock import MINUTE, RETRY, SECOND, LastOutage
from ..clock import DiscordClock

LONG_OUTAGE = 5 * MINUTE
_MERGE_WITHIN = 30 * SECOND  # two outages that are closer than this count as one
_FROZEN_AFTER = 2500  # milliseconds between two ticks of the loop, which should be a second


class _Outage(NamedTuple):
    """The latest outage, by the monotonic clock."""

    began: int
    ended: int
    long_ended: int  # when the latest long one ended


class Outages:
    """The latest outage of each shard and of the whole process. A start ends a long outage.

    A jump of the clock is an outage too, and means that the stored times have to be adjusted.
    """

    def __init__(self, clock: DiscordClock) -> None:
        self._clock = clock
        clock.on_jump = self._on_clock_jump
        started = clock.elapsed()
        self._at_start = _Outage(began=started - LONG_OUTAGE, ended=started, long_ended=started)
        self._latest: dict[int | None, _Outage] = {}  # by shard, and None for the whole process
        self.last_running_at = started
        self.must_adjust_times = True  # the last process may have had another clock
        self._keep_adjusting_until = started

    def record(self, shard: int | None = None, lasted: int = 0) -> None:
        """Record an outage that has lasted until now: of one shard or, with None, of all."""
        now = self._clock.elapsed()
        previous = self._latest_of(shard)
        began = now - lasted
        if began - previous.ended < _MERGE_WITHIN:
            began = previous.began
        long_ended = now if now - began >= LONG_OUTAGE else previous.long_ended
        self._latest[shard] = _Outage(began=began, ended=now, long_ended=long_ended)

    def check_for_freeze(self) -> None:
        """Record an outage if the process has been frozen since the last call."""
        now = self._clock.elapsed()
        gap = now - self.last_running_at
        self.last_running_at = now
        if gap > _FROZEN_AFTER:
            self.record(lasted=gap)

    def last_for(self, shard: int) -> LastOutage:
        """Return when the outages that affected a shard ended, in Discord's time."""
        self.check_for_freeze()
        offset = self._clock.now() - self._clock.elapsed()
        of_process = self._latest_of(None)
        of_shard = self._latest_of(shard)
        return LastOutage(
            ended=max(of_process.ended, of_shard.ended) + offset,
            long_ended=max(of_process.long_ended, of_shard.long_ended) + offset,
        )

    def mark_times_adjusted(self, forward: int, back: int) -> None:
        """Record that the stored times have been adjusted for this much of the clock's jumps."""
        self._clock.jumped_forward -= forward
        self._clock.jumped_back -= back
        was_just_set_back = self._clock.elapsed() < self._keep_adjusting_until
        has_jumped_again = self._clock.jumped_forward > 0 or self._clock.jumped_back > 0
        self.must_adjust_times = was_just_set_back or has_jumped_again

    def _latest_of(self, shard: int | None) -> _Outage:
        return self._latest.get(shard, self._at_start)

    def _on_clock_jump(self, milliseconds: int) -> None:
        """Handle the clock being set, or the machine waking from sleep."""
        self.must_adjust_times = True
        self.record(lasted=max(milliseconds, 0))
        if milliseconds < 0:  # a transaction in flight may still store the old clock's later times
            self._keep_adjusting_until = self._clock.elapsed() + RETRY
