"""Creates and checks a SQLite database's files, and locks them against a second bot."""

import os
import re
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from filelock import FileLock, Timeout

from ..errors import SetupError

_PRIVATE_MODE = 0o600  # for the database, which holds interaction tokens


class Sidecars(NamedTuple):
    """The files that SQLite may keep beside a database."""

    wal: Path  # the write-ahead log
    shm: Path  # the WAL's index, which connections share
    journal: Path  # the rollback journal, when the database is not in WAL mode


def sidecars(database: Path) -> Sidecars:
    """Return the paths of a database's sidecar files, whether or not they exist."""
    return Sidecars(
        wal=Path(f"{database}-wal"),
        shm=Path(f"{database}-shm"),
        journal=Path(f"{database}-journal"),
    )


def fingerprint(path: Path) -> list[tuple[int, int]]:
    """Return the size and time of a database's file and its WAL. Any process's write changes it."""
    database = path.resolve()
    wal, _shm, _journal = sidecars(database)
    sizes_and_times = []
    for file in (database, wal):
        with suppress(OSError):  # there may be no WAL
            status = file.stat()
            sizes_and_times.append((status.st_size, status.st_mtime_ns))
    return sizes_and_times


def create(database: Path) -> None:
    """Create an empty database file if there is none. Raises SetupError if it can't be used."""
    check_path(database)
    with explain_path_errors(database):
        if not database.exists():
            database.touch(mode=_PRIVATE_MODE)


def check_path(path: Path) -> None:
    """Raise SetupError if this user could not keep a SQLite database at `path`."""
    with explain_path_errors(path):
        database = Path(os.path.realpath(path))  # SQLite writes beside a symbolic link's target
        folder = database.parent
        if not folder.is_dir():
            raise SetupError(f"The database's folder {folder} does not exist.")
        if database.is_dir():
            raise SetupError(f"The database {database} is a folder. The URL has to name a file.")
        if not os.access(folder, os.W_OK):
            raise SetupError(f"The database's folder {folder} is not writable. Check its owner.")
        for file in [database, *sidecars(database)]:
            if file.exists() and not _is_writable_file(file):
                raise SetupError(f"The database's file {file} is not writable. Check its owner.")


@contextmanager
def explain_path_errors(database: Path) -> Iterator[None]:
    """Turn the operating system's errors in the block into a SetupError that names the database."""
    try:
        yield
    except (OSError, UnicodeError) as error:
        raise SetupError(f"The database {database} can't be used: {error}") from None


def lock_file(database: Path, shard: int) -> Path:
    """Return the file that a bot locks while it runs this shard on the database."""
    return Path(f"{database.resolve()}.shard-{shard}.lock")


@contextmanager
def lock_shards(database: Path, shards: Iterable[int]) -> Iterator[None]:
    """Lock these shards, so that no second copy of the bot can run them on the same database.

    Raises SetupError if another copy already holds one of the locks.
    """
    with ExitStack() as locks:
        for shard in shards:
            lock = lock_file(database, shard)
            try:
                locks.enter_context(FileLock(lock, blocking=False, thread_local=False))
            except Timeout:
                raise SetupError(
                    f"Another copy of the bot is already running on {database} "
                    f"(shard {shard}). Stop that one first."
                ) from None
            except OSError as error:
                raise SetupError(f"The lock file {lock} can't be used: {error.strerror}.") from None
        yield


def check_locks(database: Path, shards: Iterable[int]) -> None:
    """Raise SetupError if `lock_shards` could not open these shards' lock files. Takes no lock."""
    with explain_path_errors(database):
        for shard in shards:
            lock = lock_file(database, shard)
            if lock.is_symlink() or (lock.exists() and not _is_writable_file(lock)):
                raise SetupError(
                    f"The lock file {lock} can't be used. Stop the bot, and delete it."
                )


def shards_to_lock(database: Path) -> set[int]:
    """Return the shards that a bot may be running on a database: 0, and any with a lock file."""
    lock_name = re.escape(database.name) + r"\.shard-(?P<shard>[0-9]+)\.lock"
    shards = {0}
    for file in database.parent.iterdir():
        if match := re.fullmatch(lock_name, file.name):
            shards.add(int(match["shard"]))
    return shards


def _is_writable_file(path: Path) -> bool:
    return path.is_file() and os.access(path, os.R_OK | os.W_OK)
