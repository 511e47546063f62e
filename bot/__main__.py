"""Runs the `tictactoe` command for `python -m bot` and for `python -m tictactoe_bot`.

Either way, the package is imported as `tictactoe_bot`, the name that extensions use. Under any
other name it would be a second copy with its own classes, and an extension's `except Refused`
would catch nothing.
"""

import sys
from importlib import import_module
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path

PACKAGE_NAME = "tictactoe_bot"


def _import_this_folder_as_package() -> None:
    """Import this folder under PACKAGE_NAME, whether or not the game is installed."""
    spec = spec_from_file_location(PACKAGE_NAME, Path(__file__).with_name("__init__.py"))
    assert spec is not None
    assert spec.loader is not None
    package = module_from_spec(spec)
    sys.modules[PACKAGE_NAME] = package
    spec.loader.exec_module(package)


if __name__ == "__main__":
    if __package__ != PACKAGE_NAME:
        _import_this_folder_as_package()
    cli = import_module(f"{PACKAGE_NAME}.cli")
    sys.exit(cli.main())
