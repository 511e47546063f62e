"""Reads and writes `.env`. No error quotes a line of it, since a line may hold a secret."""

import logging
import re
from io import StringIO
from pathlib import Path

import dotenv
import webencodings

from ..errors import SetupError

MAX_FILE_KILOBYTES = 64
MAX_FILE_BYTES = MAX_FILE_KILOBYTES * 1024
MAX_LINE_LENGTH = 8 * 1024

_OWNER_ONLY_MODE = 0o600
# A table for `str.translate`. These zero-width characters come along with pasted text.
_DELETE_INVISIBLE = str.maketrans("", "", "\ufeff\u200b")


def read(path: Path) -> dict[str, str]:
    """Return the file's variables, or none if there is no file. Raise SetupError for a bad line."""
    text = _read_text(path)
    _check_encoding_and_line_length(path, text)
    variables = _parse(text)
    # A line of a multi-line value need not look like NAME=value.
    has_multiline_value = any("\n" in value for value in variables.values())
    if not has_multiline_value:
        _check_line_syntax(path, text)
    return variables


def find_line_numbers(path: Path, name: str) -> list[int]:
    """Return the numbers of the lines that set the variable `name`. The last of them wins."""
    lines = _read_text(path).splitlines()
    return [number for number, line in enumerate(lines, start=1) if name in _parse(line)]


def save(path: Path, name: str, value: str) -> None:
    """Set one variable, keep the other lines, and make the file readable by its owner alone."""
    _, encoding = webencodings.decode(_read_bytes(path), "utf-8")
    # Python writes a byte-order mark for "utf-16", but not for "utf-16le" or "utf-16be".
    codec = re.sub("[lb]e$", "", encoding.name)
    try:
        path.touch()
        path.chmod(_OWNER_ONLY_MODE)
        dotenv.set_key(path.resolve(), name, value, quote_mode="never", encoding=codec)
    except OSError as error:
        raise SetupError(f"Can't write {path}: {error.strerror}.") from None
    except UnicodeDecodeError:
        raise SetupError(f"{path} is not UTF-8. Save the file as UTF-8.") from None


def _check_encoding_and_line_length(path: Path, text: str) -> None:
    """Raise SetupError for a line that is too long, or that could not be decoded."""
    for number, line in enumerate(text.splitlines(), start=1):
        before_comment = line.partition("#")[0]
        if "\0" in line or "\N{REPLACEMENT CHARACTER}" in before_comment:
            raise SetupError(f"Line {number} of {path} is not UTF-8. Save the file as UTF-8.")
        if len(line) > MAX_LINE_LENGTH:
            raise SetupError(f"Line {number} of {path} is over {MAX_LINE_LENGTH} characters long.")


def _check_line_syntax(path: Path, text: str) -> None:
    """Raise SetupError for a line that is not blank, a comment or NAME=value."""
    for number, line in enumerate(text.splitlines(), start=1):
        stripped = line.strip()
        if not stripped or stripped.startswith("#"):
            continue
        if not _parse(line):
            raise SetupError(
                f"Line {number} of {path} is not of the form NAME=value, as in DISCORD_TOKEN=..."
            )


def _parse(text: str) -> dict[str, str]:
    """Return the variables that `text` sets, and ignore any bad line."""
    logging.getLogger("dotenv").setLevel(logging.ERROR)  # `read` reports a bad line itself
    variables = dotenv.dotenv_values(stream=StringIO(text, newline=None), interpolate=False)
    return {name: value for name, value in variables.items() if value is not None}


def _read_text(path: Path) -> str:
    """Return the file's text, decoded as UTF-8 unless a byte-order mark says otherwise."""
    text, _ = webencodings.decode(_read_bytes(path), "utf-8")
    return text.translate(_DELETE_INVISIBLE)


def _read_bytes(path: Path) -> bytes:
    """Return the file's bytes, or none if there is no file. Raise SetupError if it is too large."""
    try:
        with path.open("rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)
    except (FileNotFoundError, IsADirectoryError):  # a folder named .env is a virtual environment
        return b""
    except OSError as error:
        raise SetupError(f"Can't read {path}: {error.strerror}.") from None
    if len(data) > MAX_FILE_BYTES:
        raise SetupError(f"{path} is over {MAX_FILE_KILOBYTES} KB, too large to be settings.")
    return data
