"""Turns the database driver's errors into messages that tell the owner what to do."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

from sqlalchemy import Connection, Engine
from sqlalchemy.exc import DBAPIError

from ..errors import NoNetwork, SetupError
from .engine import describe, reason

# A connection that fails has no SQLSTATE, so only its words tell the cause.
_REFUSED = (
    "FATAL: +(?!the database system).*|no password supplied"  # by any of the host's addresses
)
_NOT_UP = (
    "resolve host|translate host|timeout expired|is unreachable|No route|"
    "refused|No such file|closed the connection|the database system"
)
_NO_SCHEMA = "permission denied for schema|no schema has been selected"


class Damaged(SetupError):
    """A SQLite file is damaged, or is not a database."""

    def __init__(self, engine: Engine) -> None:
        super().__init__(
            f"The database {describe(engine)} is damaged, or is not a database. "
            "It was left as it is. Restore a backup, or move it away to start afresh."
        )


def check_for_damage(connection: Connection) -> None:
    """Read a whole SQLite database through, and raise Damaged if anything is wrong with it."""
    if connection.exec_driver_sql("PRAGMA quick_check(1)").scalar() != "ok":
        raise Damaged(connection.engine)


@contextmanager
def explained(engine: Engine) -> Iterator[None]:
    """Turn the driver's errors into one plain message."""
    try:
        yield
    except DBAPIError as error:
        cause = reason(error)
        if "malformed" in cause or "not a database" in cause:
            raise Damaged(engine) from None
        if refused := re.search(_REFUSED, str(error.orig)):
            cause = refused[0]
        elif re.search(_NO_SCHEMA, cause):
            cause += (
                ". Have its owner run: GRANT USAGE, CREATE ON SCHEMA public TO <the bot's user>"
            )
        elif getattr(error.orig, "sqlite_errorname", "") == "SQLITE_READONLY_ROLLBACK":
            cause = "a write to it was cut off. Start the bot once, which undoes that write."
        kind = NoNetwork if re.search(_NOT_UP, cause) else SetupError
        raise kind(f"The database {describe(engine)} can't be used: {cause}") from None
