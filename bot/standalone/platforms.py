"""Notices a hosting platform that will erase the database."""

import os
from pathlib import Path

from ..errors import SetupError
from ..store.engine import SQLITE, sqlite_path

_VOLUME = "or to a file on a persistent volume, as in sqlite:////data/tictactoe.db"
# Each platform sets this variable for what it runs.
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
}
_WITHOUT_VOLUMES = "Heroku", "Cloud Run", "Replit"


def disk_warning(database_url: str) -> str | None:
    """Return a warning if the database is a file that is unlikely to outlive a deploy."""
    platform = next((name for key, name in _PLATFORMS.items() if os.environ.get(key)), None)
    if platform is None or not database_url.startswith(SQLITE):
        return None
    path, has_volumes = sqlite_path(database_url), platform not in _WITHOUT_VOLUMES
    if has_volumes and _is_on_a_volume(path):
        return None
    return (
        f"{platform} erases its disk at a deploy or a restart, and with it {path} and every game "
        "and rating. Set DATABASE_URL to a PostgreSQL database"
        + (f", {_VOLUME}." if has_volumes else ".")
    )


def check_volume() -> None:
    """Raise SetupError if the bot is to run in a volume of Railway's that only root can write."""
    volume = os.environ.get("RAILWAY_VOLUME_MOUNT_PATH")
    if volume and Path.cwd().is_relative_to(volume) and not os.access(volume, os.W_OK):
        raise SetupError(
            f"Railway has mounted {volume} for root alone. Set the variable RAILWAY_RUN_UID=0."
        )


def _is_on_a_volume(path: Path) -> bool:
    """A volume is a file system of its own, and the code is never on it."""
    if volume := os.environ.get("RAILWAY_VOLUME_MOUNT_PATH"):
        return path.is_relative_to(volume)
    erased = {place.stat().st_dev for place in (Path(__file__), Path(path.anchor))}
    return path.parent.stat().st_dev not in erased
