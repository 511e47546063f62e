"""Discord's rate limits: one on all calls with the bot's own token, and one for each channel."""

import time
from collections import defaultdict, deque
from dataclasses import dataclass

GLOBAL_PER_SECOND = 50


@dataclass
class _Window:
    """The period in which one channel's calls of one kind are being counted."""

    ends_at: float = 0.0
    calls: int = 0


class Limits:
    """Enforces the limit for each channel. Calls over the global limit are only counted."""

    def __init__(self):
        self.per_channel = None  # set this to (calls, seconds) to turn the limit on
        self.too_fast = 0  # the number of calls over the global limit
        self.rejected = 0  # the number of calls over a channel's limit
        self._windows = defaultdict(_Window)  # by kind of call, and channel
        self._recent_calls = deque()  # the time of each call in the last second

    def count_in_channel(self, kind, channel):
        """Count one call. Return its headers, and the seconds to wait, or 0 if it is allowed."""
        now = time.monotonic()
        if not self.per_channel:
            return {}, 0
        limit, seconds = self.per_channel
        window = self._windows[kind, channel]
        if now >= window.ends_at:
            window.ends_at = now + seconds
            window.calls = 0
        window.calls += 1
        seconds_left = window.ends_at - now
        headers = {
            "X-RateLimit-Bucket": kind,
            "X-RateLimit-Limit": str(limit),
            "X-RateLimit-Remaining": str(max(0, limit - window.calls)),
            "X-RateLimit-Reset-After": f"{seconds_left + 0.001:.3f}",  # never rounded down
        }
        if window.calls <= limit:
            return headers, 0
        self.rejected += 1
        return headers, seconds_left

    def count_globally(self):
        """Count one call with the bot's own token."""
        now = time.monotonic()
        self._recent_calls.append(now)
        while self._recent_calls[0] < now - 1:
            self._recent_calls.popleft()
        if len(self._recent_calls) > GLOBAL_PER_SECOND:
            self.too_fast += 1
