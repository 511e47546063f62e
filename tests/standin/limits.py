"""Discord's rate limits on edits through a channel."""

import time
from collections import defaultdict, deque
from dataclasses import dataclass

GLOBAL_PER_SECOND = 50


@dataclass
class _Window:
    """The period in which one channel's edits are being counted."""

    ends_at: float = 0.0
    edits: int = 0


class Limits:
    """Enforces the limit for each channel. Edits over the global limit are only counted."""

    def __init__(self):
        self.per_channel = None  # set this to (edits, seconds) to turn the limit on
        self.too_fast = 0  # the number of edits over the global limit
        self._windows = defaultdict(_Window)  # by channel
        self._recent_edits = deque()  # the time of each edit in the last second

    def count_edit(self, channel):
        """Count one edit. Return its headers, and the seconds to wait, or 0 if it is allowed."""
        now = time.monotonic()
        self._count_globally(now)
        if not self.per_channel:
            return {}, 0
        limit, seconds = self.per_channel
        window = self._windows[channel]
        if now >= window.ends_at:
            window.ends_at = now + seconds
            window.edits = 0
        window.edits += 1
        seconds_left = window.ends_at - now
        headers = {
            "X-RateLimit-Bucket": "edits",
            "X-RateLimit-Limit": str(limit),
            "X-RateLimit-Remaining": str(max(0, limit - window.edits)),
            "X-RateLimit-Reset-After": f"{seconds_left + 0.001:.3f}",  # never rounded down
        }
        retry_after = seconds_left if window.edits > limit else 0
        return headers, retry_after

    def _count_globally(self, now):
        self._recent_edits.append(now)
        while self._recent_edits[0] < now - 1:
            self._recent_edits.popleft()
        if len(self._recent_edits) > GLOBAL_PER_SECOND:
            self.too_fast += 1
