"""The script of a worker process. It reads pickled searches on stdin, and answers on stdout.

It is run by its path, so it can't use relative imports. The usual libraries don't fit here:
multiprocessing would run the host's script again, and loky keeps two helper processes that take
as much memory as a worker.
"""

import os
import pickle
import signal
import sys
import traceback
from collections.abc import Callable
from contextlib import suppress
from importlib import util
from pathlib import Path

_STDOUT = 1
_STDERR = 2
_NICENESS = 5  # so that the bot gets the CPU before a search does


def main() -> None:
    """Run searches until the bot closes the pipe, or exits."""
    # Ctrl-C reaches the whole process group, but it is the bot that stops its workers.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if sys.platform != "win32":
        os.nice(_NICENESS)
    requests = sys.stdin.buffer
    with suppress(EOFError, OSError), os.fdopen(os.dup(_STDOUT), "wb") as results:
        # Send anything that a module prints to stderr, or the bot would read it as a result.
        os.dup2(_STDERR, _STDOUT)

        import_path, package_name = pickle.load(requests)
        sys.path[:] = import_path
        _import_package(package_name)

        while True:
            search, seconds = pickle.load(requests)
            pickle.dump(_run_search(search, seconds), results)
            results.flush()


def _run_search(search: Callable[[float], object], seconds: float) -> object:
    """Return a search's result or, if it raises, the exception with its traceback in a note."""
    try:
        return search(seconds)
    except Exception as error:
        error.add_note(f"In the search worker:\n{traceback.format_exc()}")
        return error


def _import_package(name: str) -> None:
    """Import the package that contains this file, under the name that it has in the bot.

    The bot may be running another copy than the installed one, which `import` would find.
    """
    package_folder = Path(__file__).parent.parent
    spec = util.spec_from_file_location(name, package_folder / "__init__.py")
    assert spec is not None
    assert spec.loader is not None
    package = util.module_from_spec(spec)
    sys.modules[name] = package
    spec.loader.exec_module(package)


if __name__ == "__main__":
    main()
