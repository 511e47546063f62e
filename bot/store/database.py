"""Runs the bot's transactions in threads, so that the event loop never waits for the database."""

import asyncio
import sqlite3
from collections import deque
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path
from typing import Concatenate, ParamSpec, TypeVar

from sqlalchemy.exc import DBAPIError, InterfaceError, OperationalError

from ..errors import DatabaseUnavailable
from . import erasures, files
from .engine import describe, make_engine, reason, transaction
from .rows import Transaction
from .schema import prepare

P = ParamSpec("P")
T = TypeVar("T")

POSTGRES_CONNECTIONS = 9  # small hosted plans allow few more
QUEUE_SECONDS = 5  # work that has waited longer is refused, so a stuck database builds no backlog

_POSTGRES_OUTAGES = (
    "25006",  # the database is read-only
    "25P03",  # it has ended a transaction that was idle for too long
)


class QueryError(Exception):
    """A mistake in our SQL. It replaces the driver's error, which could quote a token."""


class Database:
    """The open database. Enter it with `async with`, which migrates it or raises SetupError.

    `shards` are the shards that this process serves.
    `on_outage` is called whenever `run` raises DatabaseUnavailable.
    """

    def __init__(
        self, url: str, shards: Iterable[int] = (), on_outage: Callable[[], None] = lambda: None
    ) -> None:
        self._engine = make_engine(url, pool_size=POSTGRES_CONNECTIONS)
        self.location = describe(self._engine)
        self.is_shared = self._engine.name != "sqlite"  # a second copy of the bot may be using it
        self._shards = shards
        self._on_outage = on_outage
        # How the files looked the last two times that no erasure was left to finish.
        self._clean_fingerprints: deque[object] = deque(maxlen=2)

    async def __aenter__(self) -> "Database":
        with ExitStack() as stack:
            if not self.is_shared:
                stack.enter_context(files.lock_shards(Path(self.location), self._shards))
            stack.callback(self._engine.dispose)
            threads = POSTGRES_CONNECTIONS if self.is_shared else 1
            self._executor = stack.enter_context(ThreadPoolExecutor(threads, "tictactoe-database"))
            await asyncio.wrap_future(self._executor.submit(prepare, self._engine))
            self._open = stack.pop_all()
        return self

    async def __aexit__(self, *_: object) -> None:
        with ThreadPoolExecutor(1) as thread:  # closing waits for any transaction to end
            await asyncio.wrap_future(thread.submit(self._open.close))

    async def run(
        self, work: Callable[Concatenate[Transaction, P], T], *args: P.args, **kwargs: P.kwargs
    ) -> T:
        """Call `work(tx, *args, **kwargs)` in one transaction, and return its result.

        Raise DatabaseUnavailable if the database can't be used.
        """
        try:
            return await self._transact_in_thread(lambda tx: work(tx, *args, **kwargs))
        except DatabaseUnavailable:
            self._on_outage()
            raise

    async def finish_erasures(self) -> None:
        """Remove erased rows from SQLite's files, or raise DatabaseUnavailable.

        While no process writes to those files, this does not read the database either.
        """
        if self.is_shared:
            return
        try:
            await asyncio.wrap_future(self._executor.submit(self._finish_erasures_if_written))
        except DBAPIError as error:
            raise DatabaseUnavailable(reason(error)) from None

    def _finish_erasures_if_written(self) -> None:
        current = files.fingerprint(Path(self.location))
        # Two checks have to agree, since a file's time is too coarse to show every write.
        if list(self._clean_fingerprints) == [current, current]:
            return
        if erasures.finish(self._engine):
            self._clean_fingerprints.append(current)

    async def _transact_in_thread(self, work: Callable[[Transaction], T]) -> T:
        """Run a transaction in a database thread, unless none is free within QUEUE_SECONDS."""
        job = self._executor.submit(self._transact, work)
        waited_too_long = False

        def give_up() -> None:
            nonlocal waited_too_long
            waited_too_long = job.cancel()  # which fails if the job has started

        timer = asyncio.get_running_loop().call_later(QUEUE_SECONDS, give_up)
        try:
            return await asyncio.wrap_future(job)
        except asyncio.CancelledError:
            task = asyncio.current_task()
            if waited_too_long and task and not task.cancelling():
                raise DatabaseUnavailable("it is not answering") from None
            raise
        finally:
            timer.cancel()

    def _transact(self, work: Callable[[Transaction], T], may_retry: bool = True) -> T:
        """Run `work` in a transaction, and once more if the server had closed the connection."""
        try:
            with transaction(self._engine) as tx:
                result = work(tx)
                may_retry = False  # a commit that fails may have gone through
            return result
        except DBAPIError as error:
            if error.connection_invalidated and may_retry:
                return self._transact(work, may_retry=False)
            failure = DatabaseUnavailable if _is_outage(error) else QueryError
            raise failure(reason(error)).with_traceback(error.__traceback__) from None


def _is_outage(error: DBAPIError) -> bool:
    """Return whether an error means that the database is unavailable, not that our SQL is wrong."""
    if getattr(error.orig, "sqlite_errorcode", None) == sqlite3.SQLITE_ERROR:
        return False
    if isinstance(error, OperationalError | InterfaceError):
        return True
    return getattr(error.orig, "sqlstate", None) in _POSTGRES_OUTAGES
