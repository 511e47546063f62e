"""The database as the bot uses it: each transaction is one hop to a thread."""

import asyncio
import sqlite3
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path
from typing import Concatenate, ParamSpec, TypeVar

from sqlalchemy.exc import DBAPIError, InterfaceError, OperationalError

from ..errors import DatabaseUnavailable
from . import erasures
from .engine import describe, make_engine, reason, transaction
from .files import sole_owner
from .rows import Transaction
from .schema import prepare

P = ParamSpec("P")
T = TypeVar("T")

POSTGRES_CONNECTIONS = 9  # small hosted plans allow few more
QUEUE_SECONDS = 5  # work that has waited longer is refused, so a stuck database builds no backlog

_POSTGRES_OUTAGES = ("25006", "25P03")  # read-only; an idle transaction was ended


class QueryError(Exception):
    """A mistake in our SQL. The driver's own error could quote a row, and so a token."""


class Database:
    """Use with `async with`, which migrates the database or raises SetupError.

    `shards` are those that this process serves. `on_outage` hears of every Unavailable.
    """

    def __init__(
        self, url: str, shards: Iterable[int] = (), on_outage: Callable[[], None] = lambda: None
    ) -> None:
        self._engine = make_engine(url, pool_size=POSTGRES_CONNECTIONS)
        self.location = describe(self._engine)
        self.is_shared = self._engine.name != "sqlite"  # a second copy of the bot may be using it
        self._shards = shards
        self._on_outage = on_outage

    async def __aenter__(self) -> "Database":
        with ExitStack() as stack:
            if not self.is_shared:
                stack.enter_context(sole_owner(Path(self.location), self._shards))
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
        """Run `work` in one transaction. Raises Unavailable if the database can't be used."""
        job = self._executor.submit(self._transact, lambda tx: work(tx, *args, **kwargs))
        done = asyncio.wrap_future(job)
        try:
            await asyncio.wait([done], timeout=QUEUE_SECONDS)
            if job.cancel():
                raise DatabaseUnavailable("it is not answering")
            return await done
        except DatabaseUnavailable:
            self._on_outage()
            raise
        finally:
            done.cancel()

    async def finish_erasures(self) -> None:
        """Take erased rows out of SQLite's files. Raises Unavailable if that can't be done now."""
        try:
            await asyncio.wrap_future(self._executor.submit(erasures.finish, self._engine))
        except DBAPIError as error:
            raise DatabaseUnavailable(reason(error)) from None

    def _transact(self, work: Callable[[Transaction], T], may_retry: bool = True) -> T:
        try:
            with transaction(self._engine) as tx:
                result, may_retry = work(tx), False  # a commit that fails may have gone through
            return result
        except DBAPIError as error:
            if error.connection_invalidated and may_retry:  # the server had closed an idle one
                return self._transact(work, may_retry=False)
            kind = DatabaseUnavailable if _is_outage(error) else QueryError
            raise kind(reason(error)).with_traceback(error.__traceback__) from None


def _is_outage(error: DBAPIError) -> bool:
    """Tell the database's own trouble from a mistake in our SQL."""
    if getattr(error.orig, "sqlite_errorcode", None) == sqlite3.SQLITE_ERROR:
        return False
    lost = isinstance(error, OperationalError | InterfaceError)
    return lost or getattr(error.orig, "sqlstate", None) in _POSTGRES_OUTAGES
