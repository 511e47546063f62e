"""The program of a worker process: it reads searches, and writes their results.

multiprocessing would run the host's script again, and loky keeps two helper processes that take
as much memory as a worker. This is run by its path, so it imports nothing of the package itself.
"""

import os
import pickle
import signal
import sys
import traceback
from contextlib import suppress


def serve() -> None:
    """Answer until the bot closes the pipe, or is gone."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C reaches the whole group.
    if sys.platform != "win32":
        os.nice(5)
    with suppress(EOFError, OSError), os.fdopen(os.dup(1), "wb") as results:
        os.dup2(2, 1)  # whatever a module prints must not pass for a result
        sys.path[:] = pickle.load(sys.stdin.buffer)
        while True:
            search, seconds = pickle.load(sys.stdin.buffer)
            try:
                result = search(seconds)
            except Exception as error:
                error.add_note(f"In the search worker:\n{traceback.format_exc()}")
                result = error
            pickle.dump(result, results)
            results.flush()


if __name__ == "__main__":
    serve()
