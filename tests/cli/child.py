"""Runs `tictactoe` in a child process that starts quickly, as another user or interrupted."""

import multiprocessing
import os
import sys
from contextlib import redirect_stderr, redirect_stdout
from itertools import count
from tempfile import NamedTemporaryFile

from tictactoe_bot.cli import main

FILE_EVENTS = {
    "open",
    "os.chmod",
    "os.chown",
    "os.mkdir",
    "os.remove",
    "os.rename",
    "sqlite3.connect",
}

_processes = multiprocessing.get_context("forkserver")
_processes.set_forkserver_preload(["tictactoe_bot.cli.data", "sqlalchemy.dialects.sqlite"])


def tictactoe(*arguments, user=None, stop=None):
    """Run the command, and return its exit status and output.

    `stop` is a signal to send it, and the number of file operations to allow before that.
    """
    with NamedTemporaryFile("r") as output:
        job = arguments, dict(os.environ), output.name, user, stop
        process = _processes.Process(target=_run, args=job)
        process.start()
        process.join(60)
        return process.exitcode, output.read()


def _run(arguments, variables, output, user, stop):
    os.environ.clear()
    os.environ.update(variables)
    with open(output, "w") as file, redirect_stdout(file), redirect_stderr(file):  # noqa: PTH123
        if user:
            main(["backup", "/"])  # loads the modules, which that user may not be able to read
            file.truncate(file.seek(0))
            os.setgroups([])
            os.setgid(user)
            os.setuid(user)
        if stop:
            _stop_after(*stop)
        sys.exit(main(list(map(str, arguments))))


def _stop_after(signal, steps):
    """Send `signal` to this process once it has done `steps` file operations."""
    step_counter = count()

    def on_event(event, arguments):
        is_import = event == "open" and str(arguments[0]).endswith((".py", ".pyc"))
        if event in FILE_EVENTS and not is_import and next(step_counter) == steps:
            os.kill(os.getpid(), signal)

    sys.addaudithook(on_event)
