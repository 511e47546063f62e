"""Reads and writes `.env`."""

import logging
import re
from io import StringIO
from pathlib import Path

import dotenv
import webencodings

from ..errors import SetupError

MOST_BYTES = 64 * 1024
LONGEST_LINE = 8 * 1024

_UNSEEN = dict.fromkeys(map(ord, "\ufeff\u200b"))  # they come along with pasted text


def read(path: Path) -> dict[str, str]:
    """Return the settings in the file, if there is one. An error never quotes a line."""
    text = _text(path)
    lines = list(enumerate(text.splitlines(), 1))
    for number, line in lines:
        if "\0" in line or "\ufffd" in line.partition("#")[0]:
            raise SetupError(f"Line {number} of {path} is not UTF-8. Save the file as UTF-8.")
        if len(line) > LONGEST_LINE:
            raise SetupError(f"Line {number} of {path} is over {LONGEST_LINE} characters long.")
    values = _parse(text)
    if not any("\n" in value for value in values.values()):  # or a line could be part of one
        for number, line in lines:
            if line.strip()[:1] not in ("", "#") and not _parse(line):
                example = "NAME=value, as in DISCORD_TOKEN=..."
                raise SetupError(f"Line {number} of {path} is not of the form {example}")
    return values


def lines_of(path: Path, name: str) -> list[int]:
    """Return the numbers of the lines that set a name. The last one counts."""
    lines = _text(path).splitlines()
    return [number for number, line in enumerate(lines, 1) if name in _parse(line)]


def save(path: Path, name: str, value: str) -> None:
    """Set one value and keep the other lines. Only the owner can read the result."""
    _, encoding = webencodings.decode(_bytes(path), "utf-8")
    codec = re.sub("[lb]e$", "", encoding.name)  # only plain "utf-16" keeps the byte-order mark
    try:
        path.touch()
        path.chmod(0o600)
        dotenv.set_key(path.resolve(), name, value, quote_mode="never", encoding=codec)
    except OSError as error:
        raise SetupError(f"Can't write {path}: {error.strerror}.") from None
    except UnicodeDecodeError:
        raise SetupError(f"{path} is not UTF-8. Save the file as UTF-8.") from None


def _parse(text: str) -> dict[str, str]:
    logging.getLogger("dotenv").setLevel(logging.ERROR)  # `read` names a bad line itself
    values = dotenv.dotenv_values(stream=StringIO(text, newline=None), interpolate=False)
    return {name: value for name, value in values.items() if value is not None}


def _text(path: Path) -> str:
    text, _ = webencodings.decode(_bytes(path), "utf-8")  # unless a byte-order mark says otherwise
    return text.translate(_UNSEEN)


def _bytes(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(MOST_BYTES + 1)
    except (FileNotFoundError, IsADirectoryError):  # a folder would be a virtual environment
        return b""
    except OSError as error:
        raise SetupError(f"Can't read {path}: {error.strerror}.") from None
    if len(data) > MOST_BYTES:
        raise SetupError(f"{path} is over {MOST_BYTES // 1024} KB, too large to be settings.")
    return data
