"""Backs up a SQLite database, and restores it. Either can be stopped at any moment."""

import os
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from itertools import count
from pathlib import Path

from sqlalchemy import Connection

from ..errors import SetupError
from . import drafts, formats, readonly
from .engine import LOCK_SECONDS, SQLITE, describe, sqlite_path
from .failures import Damaged, check_for_damage
from .files import check_path, lock_file, shards_served, sidecars, sole_owner


def backup(url: str, target: Path) -> None:
    """Write the database, as it stands at one instant, to a new file. The bot may be running."""
    if not url.startswith(SQLITE):
        raise SetupError("This command reads a SQLite database. Back PostgreSQL up with pg_dump.")
    with _writing(target), drafts.in_folder(target.parent):
        if _is_taken(target):
            raise SetupError(f"Can't create {target}: it exists already, or its -wal file does.")
        with readonly.connect(url) as source:
            draft = _checked_copy(source, target.parent)
        drafts.publish(draft, target)


def restore(url: str, saved: Path, label: str) -> Path | None:
    """Put a backup in the database's place. Return where the one that was there is now kept."""
    if not url.startswith(SQLITE):
        raise SetupError("This command writes a SQLite database. Restore PostgreSQL with psql.")
    path = sqlite_path(url).resolve()
    check_path(path)
    with _writing(path), drafts.in_folder(path.parent), _no_bot_on(path):
        with readonly.connect_to_file(saved) as source:
            if formats.stored(source) is None:
                raise SetupError(f"{saved} is not a backup of this bot's database.")
            draft = _checked_copy(source, path.parent)
        _copy_ownership(path, draft)
        _merge_wal(path)
        kept = unused_name(path, label)
        _keep_copy(path, kept)
        for file in sidecars(path):
            file.unlink(missing_ok=True)  # or SQLite would apply it to the restored database
        drafts.publish(draft, path)
    return kept if kept.exists() else None


def unused_name(like: Path, label: str) -> Path:
    """Return a name in the same folder, with a label and if need be a number added."""
    name = like.with_stem(f"{like.stem}-{label}")
    numbers = count(2)
    while _is_taken(name):
        name = like.with_stem(f"{like.stem}-{label}-{next(numbers)}")
    return name


def _is_taken(name: Path) -> bool:
    """A -wal file that is left from another database would spoil a new one of the same name."""
    return any(map(os.path.lexists, [name, *sidecars(name)]))


@contextmanager
def _writing(file: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise SetupError(f"Can't write {file}: {error.strerror}.") from None


@contextmanager
def _no_bot_on(path: Path) -> Iterator[None]:
    """Raise SetupError if a bot is running on the database, and keep one from starting."""
    shards = shards_served(path)
    with ExitStack() as stack:
        usual_mask = os.umask(0)  # a lock file that root leaves behind must not stop the bot
        try:
            stack.enter_context(sole_owner(path, shards))
        finally:
            os.umask(usual_mask)
        for shard in shards:
            stack.callback(_remove_lock, lock_file(path, shard))
        yield


def _remove_lock(lock: Path) -> None:
    with suppress(OSError):  # Windows refuses, and deletes it when it is released
        lock.unlink()


def _checked_copy(source: Connection, folder: Path) -> Path:
    """Copy a database to a new draft, and read the draft through."""
    draft = drafts.new(folder)
    with closing(sqlite3.connect(draft)) as target:
        target.execute("PRAGMA journal_mode = OFF")  # a draft that is cut off is not wanted
        readonly.copy_pages(source, target)
    if _is_damaged(draft):
        raise SetupError(f"Can't copy the database {describe(source.engine)}: it is damaged.")
    return draft


def _is_damaged(path: Path) -> bool:
    try:
        with readonly.connect_to_file(path) as connection:
            check_for_damage(connection)
    except Damaged:
        return True
    return False


def _merge_wal(path: Path) -> None:
    """Move what a killed bot left in the WAL into the database, which is then whole by itself.

    A database that is damaged or empty is left as it is, since SQLite might discard its WAL.
    """
    if not path.exists() or path.stat().st_size == 0 or _is_damaged(path):
        return
    try:
        with closing(sqlite3.connect(path, timeout=LOCK_SECONDS)) as connection:
            connection.execute("PRAGMA locking_mode = EXCLUSIVE")
            connection.execute("PRAGMA wal_checkpoint(TRUNCATE)")
    except sqlite3.Error as error:
        if error.sqlite_errorcode == sqlite3.SQLITE_BUSY:
            raise SetupError(f"Another program has {path} open. Close that first.") from None
        raise SetupError(f"Can't write {path}: {error}.") from None


def _keep_copy(path: Path, kept: Path) -> None:
    """Copy the database byte for byte. Renaming it would leave a moment with none to start on."""
    originals = [*sidecars(path), path]
    names = [*sidecars(kept), kept]
    for original, name in zip(originals, names, strict=True):
        if original.exists() and not original.name.endswith("-shm"):  # SQLite rebuilds that one
            draft = drafts.new(path.parent)
            shutil.copyfile(original, draft)
            _copy_ownership(path, draft)
            drafts.publish(draft, name)


def _copy_ownership(database: Path, draft: Path) -> None:
    """Give a draft the database's owner, group and mode, so that the bot can use it.

    With no database, the folder's owner is the best guess, and only root can act on it.
    """
    model = (database if database.exists() else database.parent).stat()
    if os.name == "posix":
        with suppress(PermissionError):
            os.chown(draft, model.st_uid, -1)
            os.chown(draft, -1, model.st_gid)
    if database.exists():
        if draft.stat().st_uid != model.st_uid:
            raise SetupError(f"{database} belongs to another user. Run this as them, or as root.")
        shutil.copymode(database, draft)
