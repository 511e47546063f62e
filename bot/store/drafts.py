"""Writes files atomically: however the process ends, a file that has its final name is complete.

A file is written under a temporary name, as a draft. Then it is flushed to disk and renamed.
Only a kill or a power cut can leave a draft behind, and the next command that writes to that
folder deletes it.
"""

import os
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from tempfile import mkstemp

_PREFIX = "draft-"
_SUFFIX = ".ttt-partial"


@contextmanager
def in_folder(folder: Path) -> Iterator[None]:
    """Prepare a folder for drafts, and clean it up afterwards.

    This creates the folder if it is missing, and waits for any other command that is writing
    drafts there. On exit it deletes every draft, and any folder that it created and is empty.
    """
    with ExitStack() as stack:
        for ancestor in reversed([folder, *folder.parents]):
            if not ancestor.exists():
                stack.callback(_remove_if_empty, ancestor)
                ancestor.mkdir(exist_ok=True)
                _flush_folder(ancestor.parent)
        stack.enter_context(_lock_folder(folder))
        stack.callback(_delete_drafts, folder)
        _delete_drafts(folder)
        yield


def create(folder: Path) -> Path:
    """Create an empty draft that only this user can read. Call this inside `in_folder`."""
    descriptor, name = mkstemp(prefix=_PREFIX, suffix=_SUFFIX, dir=folder)
    os.close(descriptor)
    return Path(name)


def publish(draft: Path, target: Path) -> None:
    """Give a draft its final name, in one step that survives a power cut."""
    with draft.open("r+b") as file:
        os.fsync(file.fileno())
    draft.replace(target)
    _flush_folder(target.parent)


@contextmanager
def _lock_folder(folder: Path) -> Iterator[None]:
    """Lock the folder itself, since a lock file would be one more file that a kill leaves behind.

    Where folders can't be locked, go on without the lock. One command may then delete another's
    draft, which makes that command fail but does no damage.
    """
    with ExitStack() as stack:
        if sys.platform != "win32":
            import fcntl

            with suppress(OSError):
                descriptor = stack.enter_context(_open_folder(folder))
                fcntl.flock(descriptor, fcntl.LOCK_EX)
        yield


@contextmanager
def _open_folder(folder: Path) -> Iterator[int]:
    """Yield a file descriptor for the folder."""
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        yield descriptor
    finally:
        os.close(descriptor)


def _delete_drafts(folder: Path) -> None:
    for draft in folder.glob(f"{_PREFIX}*{_SUFFIX}"):
        with suppress(PermissionError):  # in a folder such as /tmp, it may be another user's
            draft.unlink()


def _remove_if_empty(folder: Path) -> None:
    with suppress(OSError):
        folder.rmdir()


def _flush_folder(folder: Path) -> None:
    """Flush a folder's list of files to disk. Windows and some file systems can't, so skip it."""
    with suppress(OSError), _open_folder(folder) as descriptor:
        os.fsync(descriptor)
