"""Terminal input and output, and the signals that stop the process.

Standard input may be closed, endless or not text, and none of those may end in a traceback.
"""

import asyncio
import io
import signal
import sys
from collections.abc import Callable
from contextlib import suppress

from ..errors import SetupError

MAX_LINE_LENGTH = 10_000


def is_interactive() -> bool:
    """Return whether standard input is a terminal, where somebody could answer a question."""
    return sys.stdin is not None and sys.stdin.isatty()


def ask(prompt: str) -> str:
    """Print `prompt`, and return the next line of input, stripped. Raise EOFError if none comes."""
    print(prompt, end="", flush=True)
    if sys.stdin is None:
        raise EOFError
    try:
        line = sys.stdin.readline(MAX_LINE_LENGTH + 1)
    except OSError:  # it is open, but not for reading, as under nohup
        raise EOFError from None
    if not line:
        raise EOFError
    if len(line) > MAX_LINE_LENGTH:
        raise SetupError(f"\nThe input has a line of over {MAX_LINE_LENGTH} characters.")
    return line.strip()


def replace_undecodable_input() -> None:
    """Make input that is not valid text read as a wrong answer. Call it before the first `ask`."""
    if isinstance(sys.stdin, io.TextIOWrapper):
        sys.stdin.reconfigure(errors="replace")


def escape_unencodable_output() -> None:
    """Make a character that the output's encoding lacks print as an escape sequence."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")


def stop_signals() -> list[signal.Signals]:
    """Return the signals that ask this process to stop.

    They include SIGHUP, which a closed terminal sends, except on Windows, which lacks it, and
    under nohup, which sets it to be ignored.
    """
    signals = [signal.SIGINT, signal.SIGTERM]
    if hasattr(signal, "SIGHUP") and signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:
        signals.append(signal.SIGHUP)
    return signals


def call_on_stop_signals(callback: Callable[[], object]) -> None:
    """Have the running event loop call `callback` when the process is asked to stop."""
    for stop_signal in stop_signals():
        with suppress(NotImplementedError):  # on Windows, Ctrl-C cancels the main task instead
            asyncio.get_running_loop().add_signal_handler(stop_signal, callback)
