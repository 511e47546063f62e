"""Detects when a hosting platform, or our Docker image, would erase the SQLite database."""

import os
from collections.abc import Container
from pathlib import Path

from ..errors import SetupError
from ..store.engine import SQLITE, sqlite_path
from .settings import Settings

MOUNTS_FILE = Path("/proc/self/mounts")

# Each platform sets its variable for what it runs. Some run our image, so Docker comes last.
_PLATFORM_BY_VARIABLE = {
    "DYNO": "Heroku",
    "RENDER": "Render",
    "RAILWAY_ENVIRONMENT": "Railway",
    "RAILWAY_ENVIRONMENT_NAME": "Railway",
    "RAILWAY_PROJECT_ID": "Railway",
    "FLY_APP_NAME": "Fly.io",
    "KOYEB_APP_NAME": "Koyeb",
    "K_SERVICE": "Cloud Run",
    "REPLIT_DEPLOYMENT": "Replit",
    "TICTACTOE_NEEDS_VOLUME": "Docker",
}
_PLATFORMS_WITHOUT_VOLUMES = ("Heroku", "Cloud Run", "Replit")
_IN_MEMORY_FILE_SYSTEMS = ("tmpfs", "devtmpfs", "ramfs")


def check_storage(settings: Settings) -> None:
    """Raise SetupError if this platform could not keep the games, so the bot must not start."""
    volume = os.environ.get("RAILWAY_VOLUME_MOUNT_PATH")
    if volume and Path.cwd().is_relative_to(volume) and not os.access(volume, os.W_OK):
        raise SetupError(
            f"Railway has mounted {volume} for root alone. Set the variable RAILWAY_RUN_UID=0."
        )
    warning = data_loss_warning(settings.database)
    # An owner who sets DATABASE_URL has chosen that file on purpose, and is only warned.
    if warning and not settings.database_url:
        raise SetupError(f"The bot won't start with its games here. {warning}")


def data_loss_warning(database_url: str) -> str | None:
    """Return a warning if the database is a file that is unlikely to survive a deploy."""
    platform = _detect_platform()
    if platform is None or not database_url.startswith(SQLITE):
        return None
    path = sqlite_path(database_url).resolve()
    what_is_lost = f"and with it {path} and every game and rating."
    if platform in _PLATFORMS_WITHOUT_VOLUMES:
        return (
            f"{platform} erases its disk at a deploy or a restart, {what_is_lost} "
            "Set DATABASE_URL to a PostgreSQL database."
        )
    if _is_on_a_volume(path):
        return None
    if platform == "Docker":
        return (
            f"Docker erases a container's disk when the container is replaced, {what_is_lost} "
            "Keep the file on a volume, as with docker run -v tictactoe:/data, "
            "or set DATABASE_URL to a PostgreSQL database."
        )
    return (
        f"{platform} erases its disk at a deploy or a restart, {what_is_lost} "
        "Set DATABASE_URL to a PostgreSQL database, "
        "or to a file on a persistent volume, as in sqlite:////data/tictactoe.db."
    )


def _detect_platform() -> str | None:
    """Return the name of the platform that runs this process, if it is one that erases its disk."""
    for variable, platform in _PLATFORM_BY_VARIABLE.items():
        if os.environ.get(variable):
            return platform
    return None


def _is_on_a_volume(file: Path) -> bool:
    """Return whether a file is on a persistent volume.

    Railway names its volume. Elsewhere, any mount counts as one unless it is the root, holds this
    code, or is in memory.
    """
    if railway_volume := os.environ.get("RAILWAY_VOLUME_MOUNT_PATH"):
        return file.is_relative_to(railway_volume)
    file_systems = _read_file_systems()
    file_mount = _find_mount_point(file, file_systems)
    if file_mount is None or file_mount == Path("/"):
        return False
    code_mount = _find_mount_point(Path(__file__).resolve(), file_systems)
    if file_mount == code_mount:
        return False
    return file_systems[file_mount] not in _IN_MEMORY_FILE_SYSTEMS


def _find_mount_point(file: Path, mount_points: Container[Path]) -> Path | None:
    """Return the nearest folder above `file` that is a mount point."""
    for folder in file.parents:
        if folder in mount_points:
            return folder
    return None


def _read_file_systems() -> dict[Path, str]:
    """Return the type of the file system at each mount point. Only Linux lists them."""
    if not MOUNTS_FILE.exists():
        return {}
    file_systems = {}
    for line in os.fsdecode(MOUNTS_FILE.read_bytes()).splitlines():
        _device, escaped_mount_point, file_system = line.split(" ")[:3]
        mount_point = Path(escaped_mount_point.replace(r"\040", " "))
        file_systems[mount_point] = file_system
    return file_systems
