"""Finds and loads the owner's extensions: the modules that EXTENSIONS names."""

import logging
import sys
from importlib.machinery import ModuleSpec, PathFinder
from importlib.util import find_spec
from pathlib import Path

from discord.ext import commands

from ..errors import SetupError
from .settings import Settings

log = logging.getLogger(__name__)


async def load_or_skip(bot: commands.AutoShardedBot, name: str) -> None:
    """Load an extension from the working folder or an installed package, or log why it failed."""
    add_working_folder_to_path()
    try:
        await bot.load_extension(name)
    except commands.ExtensionNotFound:
        log.error("EXTENSIONS names %s, but there is no such module.", name)
    except (Exception, SystemExit):
        log.exception("The extension %s failed to load. Going on without it.", name)


def check_all_exist(settings: Settings) -> str:
    """Return the extensions' paths, or raise SetupError if one is missing. None of them is run."""
    add_working_folder_to_path()
    paths = []
    missing_names = []
    for name in settings.extensions:
        spec = _find_without_importing(name)
        if spec and spec.origin:  # a folder with no __init__.py has no origin, and no `setup`
            paths.append(spec.origin)
        else:
            missing_names.append(name)
    if missing_names:
        raise SetupError(
            f"There is no module named {', '.join(missing_names)}. Put it in {Path.cwd()}, "
            "install it, or take it out of EXTENSIONS. Write its name with no .py."
        )
    return ", ".join(paths) or "none"


def add_working_folder_to_path() -> None:
    """Let `import` search the working folder, which it doesn't under an installed command."""
    folder = str(Path.cwd())
    if folder not in sys.path:
        sys.path.append(folder)


def _find_without_importing(name: str) -> ModuleSpec | None:
    """Return a module's spec, if it exists. `find_spec` alone would import its parent packages."""
    top_level_name, *submodule_names = name.split(".")
    spec = find_spec(top_level_name)
    for submodule_name in submodule_names:
        if spec is None or not spec.submodule_search_locations:
            return None
        spec = PathFinder.find_spec(submodule_name, list(spec.submodule_search_locations))
    return spec
