"""The owner's settings: from the environment, else from `.env` in the working folder."""

import os
import re
from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from difflib import get_close_matches
from pathlib import Path

from ..errors import SetupError
from ..game.settings import LONGEST_CLOCK, TimeLimits
from . import envfile

LOG_LEVELS = ("DEBUG", "INFO", "WARNING", "ERROR", "CRITICAL")
_LOG_ALIASES = {"WARN": "WARNING", "FATAL": "CRITICAL"}
MAX_SHARDS = 10_000
LAST_PORT = 65_535


@dataclass(frozen=True)
class Settings:
    """Every setting, checked. Each is the variable of the same name in capitals."""

    discord_token: str = field(default="", repr=False)  # credentials.py checks this.
    database_url: str = field(default="", repr=False)
    move_seconds: int = TimeLimits().move_seconds
    invite_seconds: int = TimeLimits().invite_seconds
    log_level: str = "INFO"
    shard_count: int | None = None
    shard_ids: tuple[int, ...] | None = None
    metrics_port: int | None = None
    metrics_host: str = "127.0.0.1"
    extensions: tuple[str, ...] = ()
    # Other programs use these three names too, so they are checked only where they are used.
    port: str = ""
    https_proxy: str = field(default="", repr=False)
    no_proxy: str = ""

    @property
    def database(self) -> str:
        """The URL of the database: the one that the owner has set, or else the default."""
        return self.database_url or "sqlite:///tictactoe.db"


NAMES = [setting.name.upper() for setting in fields(Settings)]


def env_file() -> Path:
    """Return the path of `.env`."""
    return Path.cwd() / ".env"


def load() -> Settings:
    """Read the settings. An empty value counts as unset. Raises SetupError for a bad one."""
    given: dict[str, str] = {}
    for source in (envfile.read(env_file()), os.environ):
        values = {name: _unquote(source.get(name, "")) for name in NAMES}
        for name in ("HTTPS_PROXY", "NO_PROXY"):  # by custom, these may be in lower case
            values[name] = _unquote(source.get(name.lower(), "")) or values[name]
        given |= {name: value for name, value in values.items() if value}
    return _parse(given)


def misspelt() -> dict[str, str]:
    """Return the names in `.env` that are nearly a setting's, each with the right one."""
    return {
        name: close[0]
        for name in envfile.read(env_file())
        if name not in (*NAMES, "https_proxy", "no_proxy", "HTTP_PROXY", "http_proxy")
        and (close := get_close_matches(name.upper(), NAMES, 1, 0.85))
    }


def whole_number(name: str, text: str, highest: int) -> int:
    """Return the value of the setting `name`, or raise SetupError."""
    if not re.fullmatch(r"[0-9]{1,9}", text) or not 1 <= int(text) <= highest:
        raise SetupError(f"{name} has to be a whole number from 1 to {highest}.")
    return int(text)


def _unquote(value: str) -> str:
    """Docker's --env-file and cmd.exe's `set` keep quotes, and word processors curl them."""
    return value.strip().strip("\"'\u201c\u201d\u2018\u2019").strip()


def _parse(given: Mapping[str, str]) -> Settings:
    def number(name: str, highest: int) -> int | None:
        return whole_number(name, given[name], highest) if name in given else None

    default = Settings()
    log_level = given.get("LOG_LEVEL", default.log_level).upper()
    if (log_level := _LOG_ALIASES.get(log_level, log_level)) not in LOG_LEVELS:
        raise SetupError(f"LOG_LEVEL has to be one of {', '.join(LOG_LEVELS)}.")
    database_url = given.get("DATABASE_URL", "")
    if not database_url.isprintable():
        raise SetupError("DATABASE_URL holds a control character. In a path, write \\ as /.")
    if database_url:
        _check_database_url(database_url)
    extensions = tuple(given.get("EXTENSIONS", "").replace(",", " ").split())
    if not all(part.isidentifier() for name in extensions for part in name.split(".")):
        raise SetupError("EXTENSIONS has to list module names, such as bets,extras.roles.")
    shard_count = number("SHARD_COUNT", MAX_SHARDS)
    return Settings(
        discord_token=given.get("DISCORD_TOKEN", ""),
        database_url=database_url,
        move_seconds=number("MOVE_SECONDS", LONGEST_CLOCK) or default.move_seconds,
        invite_seconds=number("INVITE_SECONDS", LONGEST_CLOCK) or default.invite_seconds,
        log_level=log_level,
        shard_count=shard_count,
        shard_ids=_shard_ids(given["SHARD_IDS"], shard_count) if "SHARD_IDS" in given else None,
        metrics_port=number("METRICS_PORT", LAST_PORT),
        metrics_host=given.get("METRICS_HOST", default.metrics_host),
        extensions=extensions,
        port=given.get("PORT", ""),
        https_proxy=given.get("HTTPS_PROXY", ""),
        no_proxy=given.get("NO_PROXY", ""),
    )


def _check_database_url(url: str) -> None:
    from ..store.engine import check_url  # `tictactoe play` starts without SQLAlchemy

    try:
        check_url(url)
    except SetupError as error:
        raise SetupError(f"DATABASE_URL is not valid. {error}") from None


def _shard_ids(text: str, shard_count: int | None) -> tuple[int, ...]:
    if shard_count is None:
        raise SetupError("SHARD_IDS needs SHARD_COUNT, the number of shards over all processes.")
    ids: set[int] = set()
    for part in text.replace(",", " ").split() or [text]:
        match = re.fullmatch(r"([0-9]{1,9})(?:-([0-9]{1,9}))?", part)
        run = range(int(match[1]), int(match[2] or match[1]) + 1) if match else range(0)
        if not run or run[-1] >= shard_count:
            raise SetupError(
                f"SHARD_IDS has to list numbers from 0 to {shard_count - 1} "
                "(one less than SHARD_COUNT), such as 0,1 or 0-3."
            )
        ids.update(run)
    return tuple(sorted(ids))
