"""Notices a hosting platform, or our Docker image, that will erase the database."""

import os
from pathlib import Path

from ..errors import SetupError
from ..store.engine import SQLITE, sqlite_path
from .settings import Settings

MOUNTS = Path("/proc/self/mounts")

# Each platform sets this variable for what it runs. Some run our image, so that comes last.
_PLATFORMS = {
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
_WITHOUT_VOLUMES = "Heroku", "Cloud Run", "Replit"
_IN_MEMORY = "tmpfs", "devtmpfs", "ramfs"


def check(settings: Settings) -> None:
    """Raise SetupError if the bot must not start on this platform with these settings."""
    volume = os.environ.get("RAILWAY_VOLUME_MOUNT_PATH")
    if volume and Path.cwd().is_relative_to(volume) and not os.access(volume, os.W_OK):
        raise SetupError(
            f"Railway has mounted {volume} for root alone. Set the variable RAILWAY_RUN_UID=0."
        )
    warning = disk_warning(settings.database)
    if warning and not settings.database_url:  # an owner who names a file has chosen
        raise SetupError(f"The bot won't start with its games here. {warning}")


def disk_warning(database_url: str) -> str | None:
    """Return a warning if the database is a file that is unlikely to outlive a deploy."""
    platform = next((name for key, name in _PLATFORMS.items() if os.environ.get(key)), None)
    if platform is None or not database_url.startswith(SQLITE):
        return None
    path = sqlite_path(database_url).resolve()
    loss = f"and with it {path} and every game and rating."
    if platform in _WITHOUT_VOLUMES:
        return (
            f"{platform} erases its disk at a deploy or a restart, {loss} "
            "Set DATABASE_URL to a PostgreSQL database."
        )
    if _is_on_a_volume(path):
        return None
    if platform == "Docker":
        return (
            f"Docker erases a container's disk when the container is replaced, {loss} "
            "Keep the file on a volume, as with docker run -v tictactoe:/data, "
            "or set DATABASE_URL to a PostgreSQL database."
        )
    return (
        f"{platform} erases its disk at a deploy or a restart, {loss} "
        "Set DATABASE_URL to a PostgreSQL database, "
        "or to a file on a persistent volume, as in sqlite:////data/tictactoe.db."
    )


def _is_on_a_volume(file: Path) -> bool:
    """A volume is a mount that is not the root, is not in memory, and does not hold the code."""
    if volume := os.environ.get("RAILWAY_VOLUME_MOUNT_PATH"):
        return file.is_relative_to(volume)
    file_systems = _file_systems()

    def mount_of(path: Path) -> Path | None:
        return next((folder for folder in path.parents if folder in file_systems), None)

    mount = mount_of(file)
    if mount is None or mount in (Path("/"), mount_of(Path(__file__).resolve())):
        return False
    return file_systems[mount] not in _IN_MEMORY


def _file_systems() -> dict[Path, str]:
    """Return the type of the file system at each mount point. Only Linux lists them."""
    found = {}
    if MOUNTS.exists():
        for line in os.fsdecode(MOUNTS.read_bytes()).splitlines():
            _device, folder, kind, *_ = line.split(" ")
            found[Path(folder.replace(r"\040", " "))] = kind
    return found
