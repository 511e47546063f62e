"""Finds the modules that EXTENSIONS names."""

import sys
from importlib.machinery import ModuleSpec, PathFinder
from importlib.util import find_spec
from pathlib import Path

from ..errors import SetupError
from .settings import Settings


def search_working_folder() -> None:
    """Let `import` look in the working folder, which an installed command does not."""
    if str(Path.cwd()) not in sys.path:
        sys.path.append(str(Path.cwd()))


def check(settings: Settings) -> str:
    """Return where each extension is, or raise SetupError. None of their code is run."""
    search_working_folder()
    found, missing = [], []
    for name in settings.extensions:
        spec = _find(name)
        if spec and spec.origin:  # a folder with no __init__.py has no origin, and no `setup`
            found.append(spec.origin)
        else:
            missing.append(name)
    if missing:
        raise SetupError(
            f"There is no module named {', '.join(missing)}. Put it in {Path.cwd()}, "
            "install it, or take it out of EXTENSIONS. Write its name with no .py."
        )
    return ", ".join(found) or "none"


def _find(name: str) -> ModuleSpec | None:
    """Find a module. Given a dotted name, `find_spec` would import the packages that hold it."""
    top, *rest = name.split(".")
    spec = find_spec(top)
    for part in rest:
        if not (spec and spec.submodule_search_locations):
            return None
        spec = PathFinder.find_spec(part, list(spec.submodule_search_locations))
    return spec
