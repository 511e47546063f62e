"""The `tictactoe` command. Each branch imports only what it needs."""

import argparse
import re
import signal
import sys
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from .. import __version__
from ..core.levels import LEVELS
from ..core.modes import MODES
from ..errors import SetupError, TokenError
from ..standalone import credentials, settings, terminal
from . import console


def main(argv: Sequence[str] | None = None) -> int:
    """Run the command, and return its exit status."""
    terminal.print_any_text()
    arguments = _parser().parse_args(argv)
    try:
        _run(arguments)
    except SetupError as error:
        print(error, file=sys.stderr)
        return 1
    except EOFError:
        print("\nNo more input, so the game ends here.")
    except KeyboardInterrupt:
        print()
        if arguments.command not in (None, "play"):
            print("Stopped before the end. Run it again to finish.", file=sys.stderr)
            return 130
    return 0


def _run(arguments: argparse.Namespace) -> None:
    if arguments.command is None:
        return _run_bot()
    if arguments.command == "play":
        return console.play(arguments.mode, arguments.level, arguments.equals)
    if arguments.command == "doctor":
        from . import doctor

        return doctor.run()
    from . import data

    for number in terminal.stop_signals():
        signal.signal(number, signal.default_int_handler)  # so that each cleans up, as Ctrl-C does
    if arguments.command == "restore":
        return data.restore(arguments.file)
    if arguments.command == "backup":
        return data.backup(arguments.file)
    if arguments.command == "copy":
        return data.copy(arguments.url)
    return data.erase_server(arguments.server_id)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="tictactoe",
        description="Tic-tac-toe for Discord. With no command, runs the bot.",
        epilog=f"Settings come from the environment, else .env: {', '.join(settings.NAMES)}.",
    )
    parser.add_argument("--version", action="version", version=f"%(prog)s {__version__}")
    commands = parser.add_subparsers(dest="command")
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
        "server_id", metavar="SERVER_ID", type=_server_id, help="as Discord shows it"
    )
    return parser


def _server_id(text: str) -> int:
    if not re.fullmatch(r"[0-9]{1,19}", text) or not 0 < int(text) < 2**63:
        raise argparse.ArgumentTypeError("it has to be the number that Copy Server ID gives")
    return int(text)


def _run_bot() -> None:
    chosen = settings.load()
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    from ..standalone import login, logs, platforms, startup

    platforms.check(chosen)
    logs.skip_library_warnings()
    check = partial(login.check_token, chosen)
    token = credentials.obtain(chosen.discord_token, check)
    while True:
        logs.configure(chosen.log_level, token)
        try:
            return startup.run(chosen, token)
        except TokenError as rejection:
            signal.signal(signal.SIGTERM, signal.default_int_handler)  # the event loop reset it
            token = credentials.replace(rejection, check)
