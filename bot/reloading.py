"""Keeps the package's modules, and so its classes, across a reload of the extension.

When discord.py unloads an extension, or fails to load one, it removes the extension's modules from
`sys.modules`. Importing them again would create a second `Refused` class, which `except Refused`
in other extensions would not catch. So an unload saves the modules, and the next import of the
package restores them.
"""

import sys
from types import ModuleType


def save_modules(package_name: str) -> None:
    """Save a package's submodules in a stash: an entry of `sys.modules` that discord.py keeps."""
    stash_name = _stash_name(package_name)
    # There is a stash already if another bot in this process has unloaded the package.
    stash = sys.modules.setdefault(stash_name, ModuleType(stash_name))
    saved_modules = vars(stash).setdefault("modules", {})
    saved_modules.update(_loaded_submodules(package_name))


def restore_modules(package_name: str) -> None:
    """Restore the submodules that a package had before, while it is being imported again."""
    stash = sys.modules.pop(_stash_name(package_name), None)
    if stash is not None:
        sys.modules.update(stash.modules)
    # `import` sets a submodule as an attribute of its package only when it first loads it.
    for module_name, module in _loaded_submodules(package_name).items():
        parent_name, _, attribute_name = module_name.rpartition(".")
        if parent_name == package_name:
            setattr(sys.modules[package_name], attribute_name, module)


def _loaded_submodules(package_name: str) -> dict[str, ModuleType]:
    """Return the entries of `sys.modules` that are inside a package, at any depth."""
    modules = sys.modules.copy()  # another thread may be importing
    prefix = f"{package_name}."
    return {name: module for name, module in modules.items() if name.startswith(prefix)}


def _stash_name(package_name: str) -> str:
    return f"_kept_{package_name}"
