"""Turns the database driver's errors into messages that tell the owner what to do."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

from sqlalchemy import Connection, Engine
from sqlalchemy.exc import DBAPIError

from ..errors import NoNetwork, SetupError
from .engine import describe, reason

# These match PostgreSQL's messages. A failed connection has no SQLSTATE to tell the cause by.
_LOGIN_REJECTED = "FATAL: +(?!the database system).*|no password supplied"
_SERVER_UNREACHABLE = (
    "resolve host|translate host|timeout expired|is unreachable|No route|"
    "refused|No such file|closed the connection|the database system"
)
_NO_USABLE_SCHEMA = "permission denied for schema|no schema has been selected"


class DamagedDatabase(SetupError):
    """A SQLite file is damaged, or is not a database."""

    def __init__(self, engine: Engine) -> None:
        super().__init__(
            f"The database {describe(engine)} is damaged, or is not a database. "
            "It was left as it is. Restore a backup, or move it away to start afresh."
        )


def check_for_damage(connection: Connection) -> None:
    """Read all of a SQLite database, and raise DamagedDatabase if anything is wrong with it."""
    if connection.exec_driver_sql("PRAGMA quick_check(1)").scalar() != "ok":
        raise DamagedDatabase(connection.engine)


@contextmanager
def explain_errors(engine: Engine) -> Iterator[None]:
    """Turn a driver's error in the block into a SetupError with a message for the owner.

    That is a DamagedDatabase for a bad SQLite file, and a NoNetwork for an unreachable server.
    """
    try:
        yield
    except DBAPIError as error:
        if _reports_damage(error):
            raise DamagedDatabase(engine) from None
        cause = _describe_cause(error)
        message = f"The database {describe(engine)} can't be used: {cause}"
        if re.search(_SERVER_UNREACHABLE, cause):
            raise NoNetwork(message) from None
        raise SetupError(message) from None


def _reports_damage(error: DBAPIError) -> bool:
    """Return whether an error says that a SQLite file is damaged, or is not a database."""
    first_line = reason(error)
    return "malformed" in first_line or "not a database" in first_line


def _describe_cause(error: DBAPIError) -> str:
    """Return the cause of an error in one line, with advice where there is any."""
    # Search the whole message: the server may have several addresses, each with its own error.
    if rejection := re.search(_LOGIN_REJECTED, str(error.orig)):
        return rejection.group()
    first_line = reason(error)
    if re.search(_NO_USABLE_SCHEMA, first_line):
        advice = "Have its owner run: GRANT USAGE, CREATE ON SCHEMA public TO <the bot's user>"
        return f"{first_line}. {advice}"
    if getattr(error.orig, "sqlite_errorname", "") == "SQLITE_READONLY_ROLLBACK":
        return "a write to it was cut off. Start the bot once, which undoes that write."
    return first_line
