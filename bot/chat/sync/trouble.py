"""When each shard was last unable to take a press."""

from collections import defaultdict
from typing import NamedTuple

from ...game.clock import MINUTE, RETRY, SECOND, LastOutage
from ..clock import DiscordClock

LONG = 5 * MINUTE
_SAME_SPELL = 30 * SECOND
_LONGEST_GAP = 5 * SECOND // 2  # the loop looks each second


class _Spell(NamedTuple):
    began: int
    ended: int
    long_ended: int


class Troubles:
    """Goes by the clock that nobody can set. A start counts as the end of long trouble."""

    def __init__(self, clock: DiscordClock) -> None:
        self._clock, clock.on_jump = clock, self._note_jump
        self.looked_at = start = clock.elapsed()
        self._spells: dict[int | None, _Spell] = defaultdict(
            lambda: _Spell(start - LONG, start, start)
        )
        self.must_fit = True  # stored times may be those of another clock
        self._keep_fitting_until = start

    def note(self, shard: int | None = None, lasted: int = 0) -> None:
        """Record trouble up to now, for one shard or for all."""
        now, last = self._clock.elapsed(), self._spells[shard]
        began = last.began if now - lasted - last.ended < _SAME_SPELL else now - lasted
        self._spells[shard] = _Spell(began, now, now if now - began >= LONG else last.long_ended)

    def _note_jump(self, by: int) -> None:
        """Record that the clock was set, or that the machine slept."""
        self.must_fit = True
        self.note(lasted=max(by, 0))
        if by < 0:  # a transaction that is under way may yet store the old clock's later times
            self._keep_fitting_until = self._clock.elapsed() + RETRY

    def note_fitted(self, jumped: int) -> None:
        """Record that stored times have been fitted to the clock, and moved on by this much."""
        self._clock.unfitted -= jumped
        is_recent = self._clock.elapsed() < self._keep_fitting_until
        self.must_fit = is_recent or self._clock.unfitted != 0

    def look(self) -> None:
        """Notice if the process has been frozen since the last look."""
        before, self.looked_at = self.looked_at, self._clock.elapsed()
        if (gap := self.looked_at - before) > _LONGEST_GAP:
            self.note(lasted=gap)

    def of(self, shard: int) -> LastOutage:
        """Return a shard's last trouble, in Discord's time."""
        self.look()
        offset = self._clock.now() - self._clock.elapsed()
        _, ended, long_ended = map(max, self._spells[None], self._spells[shard])
        return LastOutage(ended + offset, long_ended + offset)
