"""Backs up a SQLite database, and restores it. It is safe to stop either at any moment."""

import os
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path

from sqlalchemy import Connection

from ..errors import SetupError
from . import drafts, files, formats, readonly
from .engine import LOCK_SECONDS, SQLITE, describe, sqlite_path
from .failures import DamagedDatabase, check_for_damage

_UNCHANGED = -1  # for os.chown


def backup(url: str, target: Path) -> None:
    """Copy the database, as it is at one instant, to a new file. The bot may be running."""
    if not url.startswith(SQLITE):
        raise SetupError("This command reads a SQLite database. Back PostgreSQL up with pg_dump.")
    with _explain_write_errors(target), drafts.in_folder(target.parent):
        if _is_name_taken(target):
            raise SetupError(f"Can't create {target}: it exists already, or its -wal file does.")
        with readonly.connect(url) as source:
            draft = _copy_to_draft(source, target.parent)
        drafts.publish(draft, target)


def restore(url: str, backup_file: Path, label: str) -> Path | None:
    """Replace the database with a backup.

    The old database is kept in the same folder, with `label` added to its name. Return that
    path, or None if there was no old database.
    """
    if not url.startswith(SQLITE):
        raise SetupError("This command writes a SQLite database. Restore PostgreSQL with psql.")
    database = sqlite_path(url).resolve()
    folder = database.parent
    files.check_path(database)
    with _explain_write_errors(database), drafts.in_folder(folder), _lock_out_bots(database):
        with readonly.connect_to_file(backup_file) as source:
            if formats.read(source) is None:
                raise SetupError(f"{backup_file} is not a backup of this bot's database.")
            draft = _copy_to_draft(source, folder)
        _copy_ownership(database, draft)

        _merge_wal(database)
        old_copy = unused_name(database, label)
        _copy_files(database, old_copy)

        # SQLite would apply an old WAL or journal to the restored database.
        for sidecar in files.sidecars(database):
            sidecar.unlink(missing_ok=True)
        drafts.publish(draft, database)
    return old_copy if old_copy.exists() else None


def unused_name(path: Path, label: str) -> Path:
    """Return `path` with `label` added to its name, and a number too if that name is taken."""
    candidate = path.with_stem(f"{path.stem}-{label}")
    number = 1
    while _is_name_taken(candidate):
        number += 1
        candidate = path.with_stem(f"{path.stem}-{label}-{number}")
    return candidate


def _is_name_taken(path: Path) -> bool:
    """Return whether a database, or any of its sidecar files, exists under this name.

    A -wal file left over from another database would corrupt a new one of the same name.
    """
    return any(os.path.lexists(file) for file in [path, *files.sidecars(path)])


@contextmanager
def _explain_write_errors(file: Path) -> Iterator[None]:
    """Turn an OSError in the block into a SetupError that names the file."""
    try:
        yield
    except OSError as error:
        raise SetupError(f"Can't write {file}: {error.strerror}.") from None


@contextmanager
def _lock_out_bots(database: Path) -> Iterator[None]:
    """Keep any bot from starting on the database. Raises SetupError if one is running."""
    shards = files.shards_to_lock(database)
    with ExitStack() as stack:
        # If root leaves a lock file behind, the bot's user must still be able to open it.
        previous_umask = os.umask(0)
        try:
            stack.enter_context(files.lock_shards(database, shards))
        finally:
            os.umask(previous_umask)
        for shard in shards:
            stack.callback(_delete_lock_file, files.lock_file(database, shard))
        yield


def _delete_lock_file(lock: Path) -> None:
    # Windows can't delete a lock file that is held. There it is deleted when it is released.
    with suppress(OSError):
        lock.unlink()


def _copy_to_draft(source: Connection, folder: Path) -> Path:
    """Copy a database to a new draft, and return its path. Raises SetupError if it is damaged."""
    draft = drafts.create(folder)
    with closing(sqlite3.connect(draft)) as target:
        target.execute("PRAGMA journal_mode = OFF")  # an unfinished draft is thrown away anyway
        readonly.copy_pages(source, target)
    if _is_damaged(draft):
        raise SetupError(f"Can't copy the database {describe(source.engine)}: it is damaged.")
    return draft


def _is_damaged(database: Path) -> bool:
    try:
        with readonly.connect_to_file(database) as connection:
            check_for_damage(connection)
    except DamagedDatabase:
        return True
    return False


def _merge_wal(database: Path) -> None:
    """Move what a killed bot left in the WAL into the database file, so that it is complete.

    A database that is damaged or empty is not touched, since SQLite might discard its WAL.
    """
    if not database.exists() or database.stat().st_size == 0 or _is_damaged(database):
        return
    try:
        with closing(sqlite3.connect(database, timeout=LOCK_SECONDS)) as connection:
            connection.execute("PRAGMA locking_mode = EXCLUSIVE")
            connection.execute("PRAGMA wal_checkpoint(TRUNCATE)")
    except sqlite3.Error as error:
        if error.sqlite_errorcode == sqlite3.SQLITE_BUSY:
            raise SetupError(f"Another program has {database} open. Close that first.") from None
        raise SetupError(f"Can't write {database}: {error}.") from None


def _copy_files(database: Path, target: Path) -> None:
    """Copy a database and its sidecar files, byte for byte, to a new name.

    Renaming them instead would leave a moment in which a bot finds no database to start on.
    """
    originals = [*files.sidecars(database), database]
    copies = [*files.sidecars(target), target]
    for original, copy in zip(originals, copies, strict=True):
        if original.exists() and not original.name.endswith("-shm"):  # SQLite rebuilds the -shm
            draft = drafts.create(database.parent)
            shutil.copyfile(original, draft)
            _copy_ownership(database, draft)
            drafts.publish(draft, copy)


def _copy_ownership(database: Path, draft: Path) -> None:
    """Give a draft the database's user, group and permissions, so that the bot can use it.

    If there is no database, the folder's user and group are the best guess. Only root can give
    the draft to them, so in that case it is no error to fail.
    """
    reference = database if database.exists() else database.parent
    wanted = reference.stat()
    if os.name == "posix":
        with suppress(PermissionError):
            os.chown(draft, uid=wanted.st_uid, gid=_UNCHANGED)
            os.chown(draft, uid=_UNCHANGED, gid=wanted.st_gid)
    if database.exists():
        if draft.stat().st_uid != wanted.st_uid:
            raise SetupError(f"{database} belongs to another user. Run this as them, or as root.")
        shutil.copymode(database, draft)
