"""The two kinds of worker that can run a search: a thread, and a child process.

A search is a function that takes its time budget, in seconds.
"""

import asyncio
import logging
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

IDLE_SECONDS = 60  # a process is stopped when it has had nothing to do for this long
HUNG_SECONDS = 10  # a process is killed when its search runs this far over its time budget

_WORKER_SCRIPT = Path(__file__).with_name("worker_main.py")
_PACKAGE_NAME = __name__.removesuffix(".workers.worker")


class ThreadWorker:
    """A thread that runs one search at a time.

    It shares the GIL with the event loop, so its searches should be quick.
    """

    def __init__(self) -> None:
        self._executor = ThreadPoolExecutor(max_workers=1, thread_name_prefix="tictactoe-search")

    async def run(self, search: Callable[[float], T], seconds: float) -> T:
        """Call `search(seconds)` in the thread, and return its result."""
        return await asyncio.wrap_future(self._executor.submit(search, seconds))

    async def close(self) -> None:
        """Wait for any running search to end, and stop the worker."""
        await asyncio.wrap_future(self._executor.submit(self._clean_up))
        self._executor.shutdown()

    def _clean_up(self) -> None:
        """Free what the worker holds, for a subclass to override. This runs in the thread."""


class ProcessWorker(ThreadWorker):
    """A child process that runs one search at a time, and a thread that waits for its results.

    The process is started when a search needs it, and stopped when it has been idle for a while.
    """

    def __init__(self) -> None:
        super().__init__()
        self._process: Any = None  # a Popen, while there is a process
        # During a search this kills a hung process. Between searches it stops an idle one.
        self._timer: threading.Timer | None = None

    async def run(self, search: Callable[[float], T], seconds: float) -> T:
        """Call `search(seconds)` in the process, and return its result. Both must be picklable.

        If the process dies or hangs, the search is tried once more in a new one.
        """
        run_in_process = partial(self._run_in_process, search)
        try:
            return await super().run(run_in_process, seconds)
        except (EOFError, OSError):
            log.warning("A search worker died or hung. Starting another.")
            return await super().run(run_in_process, seconds)

    def is_running(self) -> bool:
        """Return whether the process has been started, and not yet stopped."""
        return self._process is not None

    def _run_in_process(self, search: Callable[[float], T], seconds: float) -> T:
        """Send a search to the process, and block until its result or its exception comes back."""
        request = pickle.dumps((search, seconds))
        self._cancel_timer()
        try:
            if self._process is None:
                self._process = _start_process()
                # A new process first has to be told how to import this package.
                request = pickle.dumps((sys.path, _PACKAGE_NAME)) + request
            self._set_timer(seconds + HUNG_SECONDS, self._process.kill)
            self._process.stdin.write(request)
            self._process.stdin.flush()
            result: T | Exception = pickle.load(self._process.stdout)
        except Exception:
            self._clean_up()
            raise
        self._set_timer(IDLE_SECONDS, self._stop_process)
        if isinstance(result, Exception):
            raise result
        return result

    def _clean_up(self) -> None:
        """Cancel the timer, and stop the process."""
        self._cancel_timer()
        self._stop_process()

    def _set_timer(self, seconds: float, callback: Callable[[], None]) -> None:
        """Replace the timer with one that calls `callback` after `seconds`."""
        self._cancel_timer()
        self._timer = threading.Timer(seconds, callback)
        self._timer.daemon = True
        self._timer.start()

    def _cancel_timer(self) -> None:
        if self._timer is not None:
            self._timer.cancel()
            self._timer.join()  # it may already have fired, and be stopping the process

    def _stop_process(self) -> None:
        """Kill the process if there is one, close its pipes, and wait for it to exit."""
        process = self._process
        if process is None:
            return
        self._process = None
        process.kill()
        with suppress(OSError):  # closing flushes, which fails if it died with a request unsent
            process.stdin.close()
        process.stdout.close()
        process.wait()


def _start_process() -> subprocess.Popen[bytes]:
    """Start worker_main.py, with pipes for its requests and its results."""
    # -P keeps the script's own folder off sys.path.
    command = [sys.executable, "-P", str(_WORKER_SCRIPT)]
    return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
