"""`python -m bot` in the project's folder, and `python -m tictactoe_bot`, run `tictactoe`.

Extensions import the game as `tictactoe_bot`. Under any other name it would be a second copy,
with classes of its own, and their `except Refused` would catch nothing.
"""

import sys
from importlib import import_module, util
from pathlib import Path

PACKAGE = "tictactoe_bot"


def import_this_folder() -> None:
    """Import this folder as PACKAGE, whether or not the game is installed."""
    spec = util.spec_from_file_location(PACKAGE, Path(__file__).with_name("__init__.py"))
    assert spec and spec.loader
    sys.modules[PACKAGE] = util.module_from_spec(spec)
    spec.loader.exec_module(sys.modules[PACKAGE])


if __name__ == "__main__":
    if __package__ != PACKAGE:
        import_this_folder()
    sys.exit(import_module(f"{PACKAGE}.cli").main())
