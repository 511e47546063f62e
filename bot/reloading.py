"""Keeps the package's modules through a reload.

When discord.py unloads an extension, or fails to load one, it drops the extension's modules from
`sys.modules`. Importing them afresh would make a second `Refused`, which the `except Refused` in
other extensions would not catch. So they are set aside, and the next import puts them back.
"""

import sys
from types import ModuleType


def set_aside(package: str) -> None:
    """Keep a package's submodules under a name that discord.py does not drop."""
    name = _kept_name(package)
    kept = sys.modules.setdefault(name, ModuleType(name))  # another bot may have unloaded it first
    vars(kept).setdefault("modules", {}).update(_submodules(package))


def put_back(package: str) -> None:
    """Give a package that is being imported again the submodules that it had."""
    if kept := sys.modules.pop(_kept_name(package), None):
        sys.modules.update(kept.modules)
    for name, module in _submodules(package).items():
        parent, _, child = name.rpartition(".")
        if parent == package:
            setattr(sys.modules[package], child, module)


def _submodules(package: str) -> dict[str, ModuleType]:
    loaded = sys.modules.copy()  # another thread may be importing
    return {name: module for name, module in loaded.items() if name.startswith(f"{package}.")}


def _kept_name(package: str) -> str:
    return f"_kept_{package}"
