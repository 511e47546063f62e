"""Writes files so that, however the process ends, a file with its final name is whole.

A file is written as a draft, flushed, and renamed. Only a kill or a power cut can leave a draft
behind, and the next command that writes to its folder deletes it.
"""

import os
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from tempfile import mkstemp

SUFFIX = ".ttt-partial"


@contextmanager
def in_folder(folder: Path) -> Iterator[None]:
    """Create the folder if need be, and wait for any other command that is writing drafts there.

    Afterwards no draft is left, nor a new folder that is empty.
    """
    with ExitStack() as stack:
        for parent in reversed([folder, *folder.parents]):
            if not parent.exists():
                stack.callback(_remove_if_empty, parent)
                parent.mkdir(exist_ok=True)
                _flush_folder(parent.parent)
        stack.enter_context(_locked(folder))
        stack.callback(_delete_drafts, folder)
        _delete_drafts(folder)
        yield


def new(folder: Path) -> Path:
    """Create an empty draft that only its owner can read. Call this inside `in_folder`."""
    descriptor, name = mkstemp(SUFFIX, "draft-", folder)
    os.close(descriptor)
    return Path(name)


def publish(draft: Path, name: Path) -> None:
    """Give a draft its final name, in one step that outlasts a power cut."""
    with draft.open("r+b") as file:
        os.fsync(file.fileno())
    draft.replace(name)
    _flush_folder(name.parent)


@contextmanager
def _locked(folder: Path) -> Iterator[None]:
    """Lock the folder itself, since a lock file would be one more thing to leave behind.

    Where folders can't be locked, a command whose draft another deletes fails, and harms nothing.
    """
    with ExitStack() as stack:
        if sys.platform != "win32":
            import fcntl

            with suppress(OSError):
                fcntl.flock(stack.enter_context(_opened(folder)), fcntl.LOCK_EX)
        yield


@contextmanager
def _opened(folder: Path) -> Iterator[int]:
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        yield descriptor
    finally:
        os.close(descriptor)


def _delete_drafts(folder: Path) -> None:
    for draft in folder.glob(f"draft-*{SUFFIX}"):
        with suppress(PermissionError):  # another user's, in a folder such as /tmp
            draft.unlink()


def _remove_if_empty(folder: Path) -> None:
    with suppress(OSError):
        folder.rmdir()


def _flush_folder(folder: Path) -> None:
    with suppress(OSError), _opened(folder) as descriptor:  # Windows and some file systems can't
        os.fsync(descriptor)
