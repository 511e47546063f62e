"""`tictactoe demo`: the bot in a simulated Discord, played in a browser."""

import asyncio
import logging
import os
import sys
import threading
import webbrowser
from collections.abc import AsyncIterator, Callable, Iterator, Sequence
from concurrent.futures import Future
from contextlib import asynccontextmanager, chdir, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TypeVar

import simcord

from ..demo import clock, opening, typed
from ..demo.server import Server, simulated_server
from ..errors import SetupError
from ..standalone import extensions, logs, settings, terminal

T = TypeVar("T")

INTRODUCTION = """\
This is a simulator. The bot is real, but Discord is imitated on this computer by SimCord.
Nothing is sent anywhere, and nothing is kept. Play at this address:

    {url}

Time stands still. Press Enter here to move it on to the next warning or deadline.
Press Ctrl-C to stop."""

_OWNER_S_SECRETS = ("DISCORD_TOKEN", "DATABASE_URL")


def run() -> None:
    """Run the demo until Ctrl-C, or until it is ended from the page."""
    extension_names = settings.extensions_in_environment()
    logging.basicConfig(level=logging.WARNING, format="%(levelname)s %(message)s")
    logs.hide_library_warnings()
    terminal.replace_undecodable_input()
    with _away_from_the_owner_s_data() as folder, suppress(asyncio.CancelledError):
        asyncio.run(_run_until_stopped(folder, extension_names))


@contextmanager
def _away_from_the_owner_s_data() -> Iterator[Path]:
    """Work in a temporary folder, and hide the token and the database from the extensions.

    An extension's own files would otherwise be those that it uses with the real bot. The wager
    in examples/ would open its real bets, find their games missing, and pay their stakes back.
    """
    for name in _OWNER_S_SECRETS:
        os.environ.pop(name, None)
    extensions.add_working_folder_to_path()
    sys.dont_write_bytecode = True  # or importing an extension would leave a __pycache__
    # Windows can't delete a file that an extension has left open.
    temporary = TemporaryDirectory(prefix="tictactoe-demo-", ignore_cleanup_errors=True)
    with temporary as folder, chdir(folder):
        yield Path(folder)


async def _run_until_stopped(folder: Path, extension_names: Sequence[str]) -> None:
    """Set the server up and serve its page. A signal to stop cancels this task."""
    this_task = asyncio.current_task()
    assert this_task
    terminal.call_on_stop_signals(this_task.cancel)

    async with simulated_server(raise_errors=False) as server:  # the bot logs its errors
        try:
            await opening.set_up(server, folder, extension_names)
        except TimeoutError as error:
            raise SetupError(_explain_timeout(error)) from None
        async with server.page(list(server.members.values()), layout="channel") as page:
            print(INTRODUCTION.format(url=page.url), flush=True)
            _in_background(lambda: webbrowser.open(page.url))  # some browsers make it wait
            await _serve(server, page)


async def _serve(server: Server, page: simcord.Preview) -> None:
    """Act on what is typed, in the terminal and in the channel, until the page ends the demo."""
    async with asyncio.TaskGroup() as group:
        moving_time = group.create_task(_move_time_on_at_each_line(server, page))
        running_commands = group.create_task(_run_typed_commands(server, page))
        await page.wait_closed()
        moving_time.cancel()
        running_commands.cancel()


async def _move_time_on_at_each_line(server: Server, page: simcord.Preview) -> None:
    """Move time on whenever a line is typed in the terminal, until there is no more input."""
    while True:
        try:
            await _in_background(lambda: terminal.ask(""))
        except EOFError:
            return
        async with _changing(server, page):
            skipped = await clock.skip_until_the_bot_acts(server.env)
        if skipped:
            print(f"{skipped} later, the bot has acted. Look at the page.", flush=True)
        else:
            print(f"{clock.LONGEST_SKIP} later, nothing has happened.", flush=True)


async def _run_typed_commands(server: Server, page: simcord.Preview) -> None:
    """Run each command that a member posts as text."""
    while True:
        message = await typed.next_command(server)
        async with _changing(server, page):
            await typed.run(server, message)


@asynccontextmanager
async def _changing(server: Server, page: simcord.Preview) -> AsyncIterator[None]:
    """Wait until SimCord is free, and refresh the page after the block has used it."""
    await server.wait_until_free()
    yield
    await page.refresh()


def _explain_timeout(error: TimeoutError) -> str:
    """Return what to tell a developer whose extension SimCord has waited for in vain."""
    return (
        f"SimCord gave up waiting for the bot: {error}\n"
        "If an extension sleeps in a loop, use discord.ext.tasks.loop for that instead."
    )


def _in_background(function: Callable[[], T]) -> asyncio.Future[T]:
    """Call a blocking function in a thread. Unlike asyncio's threads, it can't delay the exit."""
    result: Future[T] = Future()
    result.set_running_or_notify_cancel()

    def call() -> None:
        try:
            result.set_result(function())
        except Exception as error:
            result.set_exception(error)

    threading.Thread(target=call, daemon=True).start()
    return asyncio.wrap_future(result)
