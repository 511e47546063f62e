"""`tictactoe demo` as its own process, with a terminal that a test can type in."""

import asyncio
import os
import signal
import sys
from contextlib import suppress

from tests.standin.guard.sitecustomize import UNUSED_PORT
from tests.standin.process import BOT, environment, until

# It stands in for the browser, and stays open as a browser does.
BROWSER = """\
import pathlib, signal, sys, time
signal.signal(signal.SIGINT, signal.SIG_DFL)
pathlib.Path(sys.argv[0]).with_name("opened").write_text(sys.argv[1])
time.sleep(600)
"""


class DemoProcess:
    """The demo, started in `folder` with `settings` as its environment variables.

    `async with` starts it, and kills it and its children at the end.

    Attributes:
        folder: its working folder.
        temporary: its folder for temporary files.
    """

    def __init__(self, root, program=BOT, **settings):
        self._root = root
        self._program = program
        self.folder = root / "work"
        self.temporary = root / "temporary"
        for folder in (self.folder, self.temporary):
            folder.mkdir(exist_ok=True)
        browser = root / "browser.py"
        browser.write_text(BROWSER)
        defaults = {
            "BROWSER": f"{sys.executable} {browser} %s",
            "DISCORD_TOKEN": None,
            "PYTHONDONTWRITEBYTECODE": "",  # where this is set, it would hide a file left behind
            "TMPDIR": self.temporary,
        }
        self._environment = environment(UNUSED_PORT, **(defaults | settings))

    @property
    def output(self):
        """All that it has printed."""
        return (self._root / "output").read_text()

    async def url(self):
        """Wait until it has opened the browser, and return the address that it opened."""
        opened = self._root / "opened"
        await until(lambda: self._has_exited() or (opened.exists() and opened.read_text()), 60)
        assert not self._has_exited(), self.output
        return opened.read_text()

    async def press_enter(self):
        """Type an empty line, and return the line that answers it."""
        line_count = self.output.count("\n")
        self.process.stdin.write(b"\n")
        await until(lambda: self.output.count("\n") > line_count, 60)
        return self.output.splitlines()[line_count]

    async def stop(self, signal_number=signal.SIGINT):
        """Signal it and its children, as a terminal does, and return its exit code."""
        os.killpg(self.process.pid, signal_number)
        return await self.wait()

    async def wait(self):
        """Wait for it to end, and return its exit code."""
        await until(self._has_exited, 60)
        return self.process.returncode

    def _has_exited(self):
        return self.process.returncode is not None

    async def __aenter__(self):
        with (self._root / "output").open("w") as output:
            self.process = await asyncio.create_subprocess_exec(
                *self._program,
                "demo",
                cwd=self.folder,
                env=self._environment,
                stdin=asyncio.subprocess.PIPE,
                stdout=output,
                stderr=output,
                start_new_session=True,
            )
        return self

    async def __aexit__(self, *_):
        self.process.stdin.close()
        with suppress(ProcessLookupError):
            os.killpg(self.process.pid, signal.SIGKILL)
        await self.wait()
