"""The owner's settings, read from the environment or else from `.env` in the working folder."""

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
MAX_SHARDS = 10_000
MAX_PORT = 65_535

_LOWER_CASE_ALLOWED = ("HTTPS_PROXY", "NO_PROXY")  # by custom
# These look like misspelt settings, but are not.
_LOOKALIKE_NAMES = ("https_proxy", "no_proxy", "HTTP_PROXY", "http_proxy")
_MISSPELLING_SIMILARITY = 0.85


@dataclass(frozen=True)
class Settings:
    """The owner's settings, validated. Each comes from the variable of its name in capitals."""

    discord_token: str = field(default="", repr=False)  # credentials.py validates this
    database_url: str = field(default="", repr=False)
    move_seconds: int = TimeLimits().move_seconds
    invite_seconds: int = TimeLimits().invite_seconds
    log_level: str = "INFO"
    shard_count: int | None = None
    shard_ids: tuple[int, ...] | None = None
    metrics_port: int | None = None
    metrics_host: str = "127.0.0.1"
    extensions: tuple[str, ...] = ()
    # Other programs use these three names too, so they are validated only where they are used.
    port: str = ""
    https_proxy: str = field(default="", repr=False)
    no_proxy: str = ""

    @property
    def database(self) -> str:
        """The URL of the database: the one that the owner has set, or else the default."""
        return self.database_url or "sqlite:///tictactoe.db"


# The name of each setting's variable.
SETTING_NAMES = [setting.name.upper() for setting in fields(Settings)]


def env_file_path() -> Path:
    """Return the path of `.env`, whether or not it exists."""
    return Path.cwd() / ".env"


def load_settings() -> Settings:
    """Read the settings. An empty value counts as unset. Raise SetupError for a bad one."""
    from_file = _pick_settings(envfile.read(env_file_path()))
    from_environment = _pick_settings(os.environ)
    return _parse(from_file | from_environment)


def extensions_in_environment() -> tuple[str, ...]:
    """Return the modules that the environment's EXTENSIONS lists, and read no other setting."""
    return _parse_extensions(_unquote(os.environ.get("EXTENSIONS", "")))


def find_misspelt_names() -> dict[str, str]:
    """Map each name in `.env` that is nearly a setting's name to that setting's name."""
    corrections = {}
    for name in envfile.read(env_file_path()):
        if name in SETTING_NAMES or name in _LOOKALIKE_NAMES:
            continue
        matches = get_close_matches(
            name.upper(), SETTING_NAMES, n=1, cutoff=_MISSPELLING_SIMILARITY
        )
        if matches:
            corrections[name] = matches[0]
    return corrections


def parse_whole_number(name: str, text: str, maximum: int) -> int:
    """Return `text` as a number from 1 to `maximum`, or raise a SetupError that names `name`."""
    if not re.fullmatch(r"[0-9]{1,9}", text) or not 1 <= int(text) <= maximum:
        raise SetupError(f"{name} has to be a whole number from 1 to {maximum}.")
    return int(text)


def _pick_settings(variables: Mapping[str, str]) -> dict[str, str]:
    """Return the variables that are settings and are not empty, without their quotes."""
    values = {}
    for name in SETTING_NAMES:
        if value := _unquote(variables.get(name, "")):
            values[name] = value
    for name in _LOWER_CASE_ALLOWED:  # where both are set, lower case wins
        if value := _unquote(variables.get(name.lower(), "")):
            values[name] = value
    return values


def _unquote(value: str) -> str:
    """Strip the spaces and quotes around a value.

    Docker's --env-file and cmd.exe's `set` keep the quotes, and word processors make them curly.
    """
    return value.strip().strip("\"'\u201c\u201d\u2018\u2019").strip()


def _parse(values: Mapping[str, str]) -> Settings:
    """Build Settings from the variables' text. Raise SetupError for the first bad value."""

    def optional_number(name: str, maximum: int) -> int | None:
        if name not in values:
            return None
        return parse_whole_number(name, values[name], maximum)

    defaults = Settings()
    log_level = _parse_log_level(values.get("LOG_LEVEL", defaults.log_level))
    database_url = values.get("DATABASE_URL", "")
    if database_url:
        _check_database_url(database_url)
    extensions = _parse_extensions(values.get("EXTENSIONS", ""))
    shard_count = optional_number("SHARD_COUNT", MAX_SHARDS)
    return Settings(
        discord_token=values.get("DISCORD_TOKEN", ""),
        database_url=database_url,
        move_seconds=optional_number("MOVE_SECONDS", LONGEST_CLOCK) or defaults.move_seconds,
        invite_seconds=optional_number("INVITE_SECONDS", LONGEST_CLOCK) or defaults.invite_seconds,
        log_level=log_level,
        shard_count=shard_count,
        shard_ids=_parse_shard_ids(values.get("SHARD_IDS"), shard_count),
        metrics_port=optional_number("METRICS_PORT", MAX_PORT),
        metrics_host=values.get("METRICS_HOST", defaults.metrics_host),
        extensions=extensions,
        port=values.get("PORT", ""),
        https_proxy=values.get("HTTPS_PROXY", ""),
        no_proxy=values.get("NO_PROXY", ""),
    )


def _parse_log_level(text: str) -> str:
    """Return the one of LOG_LEVELS that `text` names, in any case."""
    level = text.upper()
    if level == "WARN":
        return "WARNING"
    if level not in LOG_LEVELS:
        raise SetupError(f"LOG_LEVEL has to be one of {', '.join(LOG_LEVELS)}.")
    return level


def _check_database_url(url: str) -> None:
    """Raise SetupError if DATABASE_URL is not a URL that the bot can use."""
    if not url.isprintable():
        raise SetupError("DATABASE_URL holds a control character. In a path, write \\ as /.")

    from ..store.engine import check_url  # imported late: `tictactoe play` loads no SQLAlchemy

    try:
        check_url(url)
    except SetupError as error:
        raise SetupError(f"DATABASE_URL is not valid. {error}") from None


def _parse_extensions(text: str) -> tuple[str, ...]:
    """Return the module names that EXTENSIONS lists."""
    names = _split_list(text)
    for name in names:
        if not all(part.isidentifier() for part in name.split(".")):
            raise SetupError("EXTENSIONS has to list module names, such as bets,extras.roles.")
    return tuple(names)


def _parse_shard_ids(text: str | None, shard_count: int | None) -> tuple[int, ...] | None:
    """Return the ids that SHARD_IDS lists, sorted, or None if it is unset."""
    if text is None:
        return None
    if shard_count is None:
        raise SetupError("SHARD_IDS needs SHARD_COUNT, the number of shards over all processes.")
    invalid = SetupError(
        f"SHARD_IDS has to list numbers from 0 to {shard_count - 1} "
        "(one less than SHARD_COUNT), such as 0,1 or 0-3."
    )
    shard_ids: set[int] = set()
    for item in _split_list(text):
        match = re.fullmatch(r"(?P<first>[0-9]{1,9})(-(?P<last>[0-9]{1,9}))?", item)
        if match is None:
            raise invalid
        first = int(match["first"])
        last = int(match["last"]) if match["last"] else first
        if not first <= last < shard_count:
            raise invalid
        shard_ids.update(range(first, last + 1))
    if not shard_ids:
        raise invalid
    return tuple(sorted(shard_ids))


def _split_list(text: str) -> list[str]:
    """Split a setting's value at commas and spaces."""
    return text.replace(",", " ").split()
