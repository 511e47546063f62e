"""Discord's rate limits on edits through a channel."""

import time
from collections import defaultdict, deque

GLOBAL_PER_SECOND = 50


class Limits:
    def __init__(self):
        self.per_channel = None  # set this to (edits, seconds) to turn the limit on
        self.too_fast = 0  # counts the requests beyond the global limit
        self._windows = defaultdict(lambda: [0.0, 0])
        self._last_second = deque()

    def take(self, channel):
        """Count one edit. Return its headers, and the seconds to wait if it is refused."""
        now = time.monotonic()
        self._last_second.append(now)
        while self._last_second[0] < now - 1:
            self._last_second.popleft()
        self.too_fast += len(self._last_second) > GLOBAL_PER_SECOND
        if not self.per_channel:
            return {}, 0
        limit, seconds = self.per_channel
        window = self._windows[channel]
        if now >= window[0]:
            window[:] = now + seconds, 0
        window[1] += 1
        headers = {
            "X-RateLimit-Bucket": "edits",
            "X-RateLimit-Limit": str(limit),
            "X-RateLimit-Remaining": str(max(0, limit - window[1])),
            "X-RateLimit-Reset-After": f"{window[0] - now + 0.001:.3f}",
        }
        return headers, (window[0] - now) * (window[1] > limit)
