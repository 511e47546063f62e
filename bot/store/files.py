"""A SQLite database's files: who may use them, and the locks that keep a second bot out."""

import os
import re
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from ..errors import SetupError


def sidecars(path: Path) -> list[Path]:
    """Return the names of the files that SQLite may keep beside a database."""
    return [Path(f"{path}-{name}") for name in ("wal", "shm", "journal")]


def create(path: Path) -> None:
    """Create an empty database file if there is none. Raises SetupError if it can't be used."""
    check_path(path)
    with usable(path):
        if not path.exists():
            path.touch(0o600)  # holds interaction tokens


def check_path(path: Path) -> None:
    """Raise SetupError if this user could not keep a SQLite database there."""
    with usable(path):
        path = Path(os.path.realpath(path))  # SQLite follows a link, and writes beside its target
        if not path.parent.is_dir():
            raise SetupError(f"The database's folder {path.parent} does not exist.")
        if path.is_dir():
            raise SetupError(f"The database {path} is a folder. The URL has to name a file.")
        if not os.access(path.parent, os.W_OK):
            raise SetupError(
                f"The database's folder {path.parent} is not writable. Check its owner."
            )
        for file in path, *sidecars(path):
            if file.exists() and not _is_writable_file(file):
                raise SetupError(f"The database's file {file} is not writable. Check its owner.")


@contextmanager
def usable(path: Path) -> Iterator[None]:
    """Turn the system's errors about a database's path into SetupError."""
    try:
        yield
    except (OSError, UnicodeError) as error:
        raise SetupError(f"The database {path} can't be used: {error}") from None


def lock_file(path: Path, shard: int) -> Path:
    """Return the file that a bot locks while it serves this shard out of the database."""
    return Path(f"{path.resolve()}.shard-{shard}.lock")


@contextmanager
def sole_owner(path: Path, shards: Iterable[int]) -> Iterator[None]:
    """Keep a second copy of the bot from serving these shards out of the same SQLite file."""
    with ExitStack() as locks:
        for shard in shards:
            lock = lock_file(path, shard)
            try:
                locks.enter_context(FileLock(lock, blocking=False, thread_local=False))
            except Timeout:
                raise SetupError(
                    f"Another copy of the bot is already running on {path} "
                    f"(shard {shard}). Stop that one first."
                ) from None
            except OSError as error:
                raise SetupError(f"The lock file {lock} can't be used: {error.strerror}.") from None
        yield


def check_locks(path: Path, shards: Iterable[int]) -> None:
    """Raise SetupError if `sole_owner` could not open a lock file. No lock is taken."""
    with usable(path):
        for shard in shards:
            lock = lock_file(path, shard)
            if lock.is_symlink() or (lock.exists() and not _is_writable_file(lock)):
                raise SetupError(
                    f"The lock file {lock} can't be used. Stop the bot, and delete it."
                )


def shards_served(path: Path) -> set[int]:
    """Return the shards that a bot may be serving out of a SQLite file."""
    pattern = re.escape(path.name) + r"\.shard-([0-9]+)\.lock"
    found = (re.fullmatch(pattern, each.name) for each in path.parent.iterdir())
    return {0, *(int(match[1]) for match in found if match)}


def _is_writable_file(path: Path) -> bool:
    return path.is_file() and os.access(path, os.R_OK | os.W_OK)
