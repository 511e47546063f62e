"""The two places where a search can run: a thread, and a process."""

import asyncio
import logging
import math
import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

T = TypeVar("T")

log = logging.getLogger(__name__)

IDLE_SECONDS = 60  # a process with nothing to do leaves after this long
HUNG_SECONDS = 10  # beyond the time that its search was given

_PROGRAM = Path(__file__).with_name("worker_main.py")
_PACKAGE = __name__.removesuffix(".workers.worker")
_CGROUP = Path("/sys/fs/cgroup")
_QUOTA_FILES = ("cpu.max",), ("cpu/cpu.cfs_quota_us", "cpu/cpu.cfs_period_us")  # v2, then v1.


class ThreadWorker:
    """Runs one search at a time. It shares the GIL with the presses, so they should be brief."""

    def __init__(self) -> None:
        self._thread = ThreadPoolExecutor(1, "tictactoe-search")

    async def run(self, search: Callable[[float], T], seconds: float) -> T:
        """Return `search(seconds)`."""
        return await asyncio.wrap_future(self._thread.submit(search, seconds))

    async def close(self) -> None:
        """Wait for any search to end, and stop."""
        await asyncio.wrap_future(self._thread.submit(self._release))
        self._thread.shutdown()

    def _release(self) -> None:
        """Give back whatever a search needed."""


class ProcessWorker(ThreadWorker):
    """Its thread hands each search to a process, which is there only while it is needed."""

    def __init__(self) -> None:
        super().__init__()
        self._process: Any = None
        self._timer: threading.Timer | None = None

    async def run(self, search: Callable[[float], T], seconds: float) -> T:
        """Return `search(seconds)`, which has to be picklable."""
        exchange = partial(self._exchange, search)
        try:
            return await super().run(exchange, seconds)
        except (EOFError, OSError):
            log.warning("A search worker died or hung. Starting another.")
            return await super().run(exchange, seconds)

    def is_running(self) -> bool:
        """Tell whether the process is there now."""
        return self._process is not None

    def _exchange(self, search: Callable[[float], T], seconds: float) -> T:
        request = pickle.dumps((search, seconds))
        self._cancel_timer()
        try:
            if self._process is None:
                command, pipe = [sys.executable, "-P", str(_PROGRAM)], subprocess.PIPE
                self._process = subprocess.Popen(command, stdin=pipe, stdout=pipe)
                request = pickle.dumps((sys.path, _PACKAGE)) + request
            self._end_after(seconds + HUNG_SECONDS, self._process.kill)
            self._process.stdin.write(request)
            self._process.stdin.flush()
            result: T | Exception = pickle.load(self._process.stdout)
        except Exception:
            self._release()
            raise
        self._end_after(IDLE_SECONDS, self._end_process)
        if isinstance(result, Exception):
            raise result
        return result

    def _release(self) -> None:
        self._cancel_timer()
        self._end_process()

    def _end_after(self, seconds: float, end: Callable[[], None]) -> None:
        self._cancel_timer()
        self._timer = threading.Timer(seconds, end)
        self._timer.daemon = True
        self._timer.start()

    def _cancel_timer(self) -> None:
        if self._timer:
            self._timer.cancel()
            self._timer.join()  # it may be ending the process just now

    def _end_process(self) -> None:
        process, self._process = self._process, None
        if process:
            process.kill()
            with suppress(OSError):  # if it has died, a request is still waiting to be written
                process.stdin.close()
            process.stdout.close()
            process.wait()


def usable_cores() -> int:
    """Return how many cores this process may use, which in a container is seldom the machine's."""
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
    for names in _QUOTA_FILES:
        with suppress(OSError, ValueError):  # with no quota, the first number is "max" or -1
            quota, period = map(int, " ".join((_CGROUP / n).read_text() for n in names).split())
            return min(cores, math.ceil(quota / period)) if quota > 0 else cores
    return cores
