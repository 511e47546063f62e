"""The `tictactoe` command.

A subcommand imports its slow dependencies only when it runs, so that `play` and `--help` load
neither discord.py nor SQLAlchemy.
"""

import argparse
import re
import signal
import sys
from collections.abc import Sequence
from functools import partial
from importlib.util import find_spec
from pathlib import Path

from .. import __version__
from ..core.levels import LEVELS
from ..core.modes import MODES
from ..errors import SetupError, TokenError
from ..standalone import credentials, terminal
from ..standalone.settings import SETTING_NAMES, load_settings
from . import console

_EXIT_OK = 0
_EXIT_FAILED = 1
_EXIT_INTERRUPTED = 130  # what a shell reports after Ctrl-C

_MAX_SERVER_ID = 2**63 - 1  # the largest that the database can hold

_DEMO_MODULES = ("linkify_it", "markdown_it", "regex", "simcord", "tzdata")  # the extra `demo`


def main(argv: Sequence[str] | None = None) -> int:
    """Run the command that `argv` gives, and return its exit status."""
    terminal.escape_unencodable_output()
    arguments = _build_parser().parse_args(argv)
    try:
        _run_command(arguments)
    except SetupError as error:
        print(error, file=sys.stderr)
        return _EXIT_FAILED
    except EOFError:
        print("\nNo more input, so the game ends here.")
    except KeyboardInterrupt:
        print()
        # Ctrl-C is the usual way to stop these three. Any other command is left unfinished.
        if arguments.command not in (None, "demo", "play"):
            print("Stopped before the end. Run it again to finish.", file=sys.stderr)
            return _EXIT_INTERRUPTED
    return _EXIT_OK


def _run_command(arguments: argparse.Namespace) -> None:
    """Run the chosen subcommand, or the bot if there is none."""
    if arguments.command is None:
        _run_bot()
    elif arguments.command == "demo":
        _run_demo()
    elif arguments.command == "play":
        console.play(arguments.mode, arguments.level, compare_boards=arguments.equals)
    elif arguments.command == "doctor":
        from . import doctor

        doctor.run()
    else:
        _run_data_command(arguments)


def _run_bot() -> None:
    """Run the bot. If Discord rejects the token, ask for another and start again."""
    settings = load_settings()
    _treat_as_ctrl_c(signal.SIGTERM)
    from ..standalone import login, logs, platforms, startup

    platforms.check_storage(settings)
    logs.hide_library_warnings()
    verify_token = partial(login.verify_token, settings)
    token = credentials.get_or_ask_for_token(settings.discord_token, verify_token)
    while True:
        logs.configure(settings.log_level, token)
        try:
            startup.run(settings, token)
            return
        except TokenError as error:
            _treat_as_ctrl_c(signal.SIGTERM)  # again, since the event loop has reset the handler
            token = credentials.ask_for_new_token(error, verify_token)


def _run_demo() -> None:
    """Run the demo, or say how to install it."""
    if not all(find_spec(module) for module in _DEMO_MODULES):
        raise SetupError(
            "The demo needs the extra `demo`. To install it, run this in the project's folder:\n"
            f'{sys.executable} -m pip install ".[demo]"\n'
            "With uv, start the demo as: uv run --extra demo tictactoe demo"
        )
    _treat_as_ctrl_c(*terminal.stop_signals())
    from . import demo

    demo.run()


def _run_data_command(arguments: argparse.Namespace) -> None:
    """Run `restore`, `backup`, `copy` or `purge`."""
    from . import data

    _treat_as_ctrl_c(*terminal.stop_signals())
    if arguments.command == "restore":
        data.restore(arguments.file)
    elif arguments.command == "backup":
        data.backup(arguments.file)
    elif arguments.command == "copy":
        data.copy(arguments.url)
    else:
        data.purge_server(arguments.server_id)


def _treat_as_ctrl_c(*stop_signals: signal.Signals) -> None:
    """Make signals raise KeyboardInterrupt, so that the command cleans up before it exits."""
    for stop_signal in stop_signals:
        signal.signal(stop_signal, signal.default_int_handler)


def _build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="tictactoe",
        description="Tic-tac-toe for Discord. With no command, runs the bot.",
        epilog=f"Settings come from the environment, else .env: {', '.join(SETTING_NAMES)}.",
    )
    parser.add_argument("--version", action="version", version=f"%(prog)s {__version__}")
    commands = parser.add_subparsers(dest="command")

    commands.add_parser("demo", help="play in a browser, in a simulated Discord; needs no token")

    play = commands.add_parser("play", help="play in this terminal; needs no token")
    play.add_argument("--mode", choices=MODES, default="classic", help="default: classic")
    play.add_argument("--level", choices=LEVELS, help="play the computer, which is Player 2")
    play.add_argument("--equals", action="store_true", help="compare boards with == afterwards")

    commands.add_parser("doctor", help="find out what is wrong; it changes nothing")

    backup = commands.add_parser("backup", help="back up the SQLite database, even while in use")
    backup.add_argument("file", type=Path, nargs="?", help="a new file; by default, a dated one")

    restore = commands.add_parser("restore", help="put a backup in the SQLite database's place")
    restore.add_argument("file", type=Path, help="the backup")

    copy = commands.add_parser("copy", help="copy the SQLite database into PostgreSQL")
    copy.add_argument("url", help="an empty database, as postgresql://user@host/name")

    purge = commands.add_parser("purge", help="erase all that is stored about one server")
    purge.add_argument(
        "server_id", metavar="SERVER_ID", type=_parse_server_id, help="as Discord shows it"
    )
    return parser


def _parse_server_id(text: str) -> int:
    """Return the SERVER_ID argument as a number, or raise an error for argparse to show."""
    if not re.fullmatch(r"[0-9]{1,19}", text) or not 1 <= int(text) <= _MAX_SERVER_ID:
        raise argparse.ArgumentTypeError("it has to be the number that Copy Server ID gives")
    return int(text)
