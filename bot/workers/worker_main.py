"""The program of a worker process: it reads searches, and writes their results.

multiprocessing would run the host's script again, and loky keeps two helper processes that take
as much memory as a worker. This is run by its path, so it can use no relative import.
"""

import os
import pickle
import signal
import sys
import traceback
from contextlib import suppress
from importlib import util
from pathlib import Path


def serve() -> None:
    """Answer until the bot closes the pipe, or is gone."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C reaches the whole group.
    if sys.platform != "win32":
        os.nice(5)
    with suppress(EOFError, OSError), os.fdopen(os.dup(1), "wb") as results:
        os.dup2(2, 1)  # whatever a module prints must not pass for a result
        sys.path[:], package = pickle.load(sys.stdin.buffer)
        _import_as(package)
        while True:
            search, seconds = pickle.load(sys.stdin.buffer)
            try:
                result = search(seconds)
            except Exception as error:
                error.add_note(f"In the search worker:\n{traceback.format_exc()}")
                result = error
            pickle.dump(result, results)
            results.flush()


def _import_as(package: str) -> None:
    """Import the copy of the game that the bot runs, which may not be the installed one."""
    spec = util.spec_from_file_location(package, Path(__file__).parents[1] / "__init__.py")
    assert spec and spec.loader
    sys.modules[package] = util.module_from_spec(spec)
    spec.loader.exec_module(sys.modules[package])


if __name__ == "__main__":
    serve()
