"""Sets up the standalone bot's logging, and keeps tokens out of the log."""

import logging
import re

from ..chat import undocumented
from ..chat.rest.calls import without_tokens

_UNWANTED_LIBRARY_MESSAGES = re.compile("Guilds intent|endpoint URL|static token")


class _RedactingFormatter(logging.Formatter):
    """A formatter that hides the bot's token and the tokens of interactions."""

    def __init__(self, token: str) -> None:
        super().__init__(fmt="%(asctime)s %(levelname)-7s %(message)s", datefmt="%Y-%m-%d %H:%M:%S")
        self._token = token

    def format(self, record: logging.LogRecord) -> str:
        text = super().format(record).replace(self._token, "<token>")
        return without_tokens(text)


def configure(level_name: str, token: str) -> None:
    """Log to standard error, with tokens hidden. Only this package's loggers go below INFO."""
    handler = logging.StreamHandler()
    handler.setFormatter(_RedactingFormatter(token))
    level = logging.getLevelNamesMapping()[level_name]
    # At DEBUG, discord.py logs whole interactions, tokens included.
    logging.basicConfig(level=max(level, logging.INFO), handlers=[handler], force=True)
    package_name = __name__.rpartition(".standalone")[0]
    logging.getLogger(package_name).setLevel(level)
    logging.getLogger("alembic").setLevel(logging.WARNING)
    logging.getLogger("discord.shard").addFilter(_replace_traceback_with_cause)


def hide_library_warnings() -> None:
    """Hide discord.py's messages about what the bot does not use, or reports by itself."""
    undocumented.skip_voice_warnings()
    for logger_name in ("discord.state", "discord.client"):
        logging.getLogger(logger_name).addFilter(_is_wanted)


def _is_wanted(record: logging.LogRecord) -> bool:
    """Return whether one of discord.py's records should be logged."""
    return not _UNWANTED_LIBRARY_MESSAGES.search(str(record.msg))


def _replace_traceback_with_cause(record: logging.LogRecord) -> bool:
    """Shorten a record's traceback to the error's text, since a dropped connection is routine.

    As a logging filter, this lets every record through.
    """
    if record.exc_info:
        error = record.exc_info[1]
        record.msg = f"{record.getMessage()} ({error!s})"
        record.args = ()
        record.exc_info = None
    return True
