"""The Python in the manual. A new block fails here until it has a name, and so can be run."""

import re
from pathlib import Path

ROOT = Path(__file__).parents[1]


def blocks(page):
    return re.findall(r"```python\n(.*?)```", (ROOT / page).read_text("utf-8"), re.S)


ONE_LINE, BLITZ = blocks("README.md")
HOST, OPTIONS, DUELS, SIMCORD_TEST = blocks("docs/cog.md")
(ENGINE,) = blocks("docs/architecture.md")
PAGES = {"README.md", "docs/cog.md", "docs/architecture.md"}

LOAD = f"    {ONE_LINE}"


def host_with(extension):
    """Return the manual's bot, with an extension loaded after the game."""
    assert LOAD in HOST
    return HOST.replace(LOAD, LOAD + LOAD.replace("tictactoe_bot", extension))
