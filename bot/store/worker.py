"""One thread that runs jobs in order. A ThreadPoolExecutor adds 5% to a press's CPU."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from queue import SimpleQueue
from threading import Lock, Thread
from typing import Any, TypeVar

T = TypeVar("T")


class Worker:
    """Callers resume in the order in which their jobs ran."""

    def __init__(self, name: str) -> None:
        self._jobs: SimpleQueue[Callable[[], None] | None] = SimpleQueue()
        self._thread = Thread(target=self._work, name=name, daemon=True)
        self._thread.start()

    async def run(self, job: Callable[[], T], patience: float) -> T:
        """Run `job`, or raise TimeoutError and never run it if it waits `patience` seconds."""
        loop, claim = asyncio.get_running_loop(), Lock()
        done: asyncio.Future[T] = loop.create_future()

        def finish(setter: Callable[[Any], None], outcome: object) -> None:
            if not done.cancelled():
                setter(outcome)

        def attempt() -> None:
            if claim.acquire(blocking=False):
                outcome: tuple[Callable[[Any], None], object]
                try:
                    outcome = done.set_result, job()
                except Exception as error:
                    outcome = done.set_exception, error
                with suppress(RuntimeError):  # the loop has closed, and nobody is waiting
                    loop.call_soon_threadsafe(finish, *outcome)

        def give_up() -> None:
            if claim.acquire(blocking=False):
                finish(done.set_exception, TimeoutError())

        timer = loop.call_later(patience, give_up)
        self._jobs.put(attempt)
        try:
            return await done
        finally:
            timer.cancel()

    def close(self) -> None:
        """Finish the queued jobs and end the thread."""
        self._jobs.put(None)
        self._thread.join()

    def _work(self) -> None:
        for job in iter(self._jobs.get, None):
            job()
