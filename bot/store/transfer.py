"""Copies of a whole SQLite database: a backup, and the move to PostgreSQL."""

import sqlite3
from contextlib import closing, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from sqlalchemy import insert, select

from ..errors import SetupError
from .engine import SQLITE, describe, existing_path, make_engine, transaction
from .schema import explained, prepare
from .tables import commands, metadata


def backup(url: str, target: Path) -> None:
    """Write the database, as it stands at one instant, to a new file. The bot may be running."""
    if not url.startswith(SQLITE):
        raise SetupError("This command reads a SQLite database. Back PostgreSQL up with pg_dump.")
    source = existing_path(url)
    try:
        with suppress(FileExistsError):  # if that is a file, the next line says so
            target.parent.mkdir(parents=True)
        target.touch(0o600, exist_ok=False)
    except OSError as error:
        raise SetupError(f"Can't create {target}: {error.strerror}.") from None
    try:
        with closing(sqlite3.connect(source)) as old, closing(sqlite3.connect(target)) as new:
            old.backup(new)
            if new.execute("PRAGMA quick_check(1)").fetchone() != ("ok",):
                raise sqlite3.DatabaseError("it is damaged")
    except BaseException as error:
        target.unlink()  # half a backup is worse than none
        if isinstance(error, sqlite3.Error):
            raise SetupError(f"Can't copy the database {source}: {error}.") from None
        raise


def copy(url: str, target_url: str) -> int:
    """Copy everything into an unused database, in one transaction. Return the number of games."""
    with TemporaryDirectory() as folder:
        # Work from a snapshot: it is consistent, and migrating it leaves the original alone.
        snapshot = Path(folder, "snapshot.db")
        backup(url, snapshot)
        source, target = make_engine(f"{SQLITE}{snapshot}"), make_engine(target_url)
        prepare(source)
        prepare(target)
        copied = dict.fromkeys(metadata.tables, 0)
        with explained(target), source.connect() as old, transaction(target, patient=True) as new:
            new.execute(commands.delete())  # a bot may have started there and played nothing
            for name, table in metadata.tables.items():
                if new.execute(select(table).limit(1)).first():
                    raise SetupError(
                        f"The database {describe(target)} already holds {name.replace('_', '-')}. "
                        "Nothing was copied; give an empty one."
                    )
                for rows in old.execute(select(table)).mappings().partitions(2000):
                    new.execute(insert(table), [dict(row) for row in rows])
                    copied[name] += len(rows)
    return copied["games"]
