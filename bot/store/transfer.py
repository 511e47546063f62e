"""Copies of a whole SQLite database: a backup, its restoring, and the move to PostgreSQL."""

import sqlite3
from contextlib import closing, suppress
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

from sqlalchemy import insert, select

from ..errors import SetupError
from .engine import (
    SQLITE,
    check_path,
    describe,
    existing_path,
    make_engine,
    shards_served,
    sole_owner,
    sqlite_path,
    transaction,
)
from .schema import explained, look_at, prepare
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


def restore(url: str, saved: Path, label: str) -> Path | None:
    """Put a backup in the database's place. Return where the one that was there is now kept."""
    if not url.startswith(SQLITE):
        raise SetupError("This command writes a SQLite database. Restore PostgreSQL with psql.")
    check_path(path := sqlite_path(url).resolve())
    kept = unused_name(path, label)
    with sole_owner(path, shards_served(path)), TemporaryDirectory(dir=path.parent) as folder:
        backup(f"{SQLITE}{saved}", fresh := Path(folder, saved.name))
        try:
            if look_at(f"{SQLITE}{fresh}")[1] is None:
                raise SetupError(f"{saved} is not a backup of this bot's database.")
        except SetupError as error:
            raise SetupError(str(error).replace(str(fresh), str(saved))) from None
        # A killed bot leaves its last changes in the -wal file, which belongs with the old one.
        for suffix in "", "-wal", "-shm", "-journal":
            with suppress(FileNotFoundError):
                Path(f"{path}{suffix}").rename(f"{kept}{suffix}")
        fresh.rename(path)
    return kept if kept.exists() else None


def unused_name(like: Path, label: str) -> Path:
    """Return a name in the same folder, with a label and if need be a number added."""
    names = (like.with_stem(f"{like.stem}-{label}" + f"-{n}" * (n > 1)) for n in count(1))
    return next(name for name in names if not name.exists())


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
