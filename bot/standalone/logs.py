"""Logging, with no secret in it."""

import logging
import re

from ..chat import undocumented
from ..chat.rest.calls import without_tokens

_SKIPPED = re.compile("Guilds intent|endpoint URL|static token")


class _Formatter(logging.Formatter):
    def __init__(self, token: str) -> None:
        super().__init__("%(asctime)s %(levelname)-7s %(message)s", "%Y-%m-%d %H:%M:%S")
        self._token = token

    def format(self, record: logging.LogRecord) -> str:
        return without_tokens(super().format(record).replace(self._token, "<token>"))


def configure(level: str, token: str) -> None:
    """Log to standard error. Only the bot's own logger goes below INFO."""
    handler = logging.StreamHandler()
    handler.setFormatter(_Formatter(token))
    number = logging.getLevelNamesMapping()[level]
    # At DEBUG, discord.py logs whole interactions, tokens included.
    logging.basicConfig(level=max(number, logging.INFO), handlers=[handler], force=True)
    logging.getLogger(__name__.rpartition(".standalone")[0]).setLevel(number)
    logging.getLogger("alembic").setLevel(logging.WARNING)
    logging.getLogger("discord.shard").addFilter(_without_traceback)


def skip_library_warnings() -> None:
    """Skip discord.py's notes about what the bot does not use, or explains by itself."""
    undocumented.skip_voice_warnings()
    for name in ("discord.state", "discord.client"):
        logging.getLogger(name).addFilter(lambda record: not _SKIPPED.search(str(record.msg)))


def _without_traceback(record: logging.LogRecord) -> bool:
    """A dropped connection is routine, and its cause says all there is to say."""
    if record.exc_info:
        record.msg, record.args = f"{record.getMessage()} ({record.exc_info[1]!s})", ()
        record.exc_info = None
    return True
