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
    try:
        with _away_from_the_owner_s_data() as folder, suppress(asyncio.CancelledError):
            asyncio.run(_run_until_stopped(folder, extension_names))
    except TimeoutError as error:
        raise SetupError(
            "SimCord waited in vain for a task to finish. If that is an extension's background "
            f"task, use discord.ext.tasks.loop for it.\n{error}"
        ) from None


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

    # The bot logs its errors as they happen.
    async with simulated_server(opening.ADMINISTRATOR_NAME, raise_errors=False) as server:
        await opening.set_up(server, folder, extension_names)
        async with server.page(opening.viewers(server), layout="channel") as page:
            print(INTRODUCTION.format(url=page.url), flush=True)
            _in_background(lambda: webbrowser.open(page.url))  # some browsers make it wait
            await _serve(server, page)


async def _serve(server: Server, page: simcord.Preview) -> None:
    """Act on what is typed, in the terminal and in the channel, until the page ends the demo."""
    tasks = [
        asyncio.create_task(page.wait_closed()),
        asyncio.create_task(_move_time_on_at_each_line(server, page)),
        asyncio.create_task(_run_typed_commands(server, page)),
    ]
    try:
        ended, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.wait(tasks)
    for task in ended:
        task.result()  # raises the task's error, if it had one


async def _move_time_on_at_each_line(server: Server, page: simcord.Preview) -> None:
    """Move time on whenever a line is typed in the terminal."""
    while True:
        try:
            await _in_background(lambda: terminal.ask(""))
        except EOFError:  # there is no terminal, but the page still works
            await page.wait_closed()
            return
        async with _changing(server, page):
            skipped = await clock.skip_until_the_bot_acts(server.env)
        outcome = "Look at the page." if skipped else "Nothing happened."
        seconds = (skipped or clock.LONGEST_SKIP).total_seconds()
        print(f"Time moved on by {seconds:.0f} s. {outcome}", flush=True)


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
