"""The terminal: input that may be closed or never end, output, and the signals to stop."""

import io
import signal
import sys

from ..errors import SetupError

LONGEST_LINE = 10_000


def is_interactive() -> bool:
    """Tell whether somebody could answer a question."""
    return sys.stdin is not None and sys.stdin.isatty()


def ask(prompt: str) -> str:
    """Return one line, trimmed. Raises EOFError if there is none."""
    print(prompt, end="", flush=True)
    try:
        line = sys.stdin.readline(LONGEST_LINE + 1) if sys.stdin else ""
    except OSError:  # open, but not for reading, as under nohup
        line = ""
    if not line:
        raise EOFError
    if len(line) > LONGEST_LINE:
        raise SetupError(f"\nThe input has a line of over {LONGEST_LINE} characters.")
    return line.strip()


def accept_any_bytes() -> None:
    """Make bytes that are not text just a wrong answer. Call this before the first `ask`."""
    if isinstance(sys.stdin, io.TextIOWrapper):
        sys.stdin.reconfigure(errors="replace")


def print_any_text() -> None:
    """Have a letter that the output's encoding lacks printed as an escape."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")


def stop_signals() -> list[int]:
    """Return the signals that ask this process to stop.

    A closed terminal sends SIGHUP. Windows has none, and nohup has it ignored.
    """
    hangup = getattr(signal, "SIGHUP", None)
    heeded = [hangup] if hangup and signal.getsignal(hangup) != signal.SIG_IGN else []
    return [signal.SIGINT, signal.SIGTERM, *heeded]
