"""The manual's Python blocks, each under a name by which tests can run it.

If a block is added to one of these pages, importing this module fails until the block is named.
"""

import re
from pathlib import Path
from textwrap import dedent

ROOT = Path(__file__).parents[1]


def blocks(page):
    """Return the source of each Python block on a page of the manual, in order."""
    markdown = (ROOT / page).read_text("utf-8")
    return [dedent(block) for block in re.findall(r"```python\n(.*?) *```", markdown, re.DOTALL)]


ONE_LINE, BLITZ = blocks("README.md")
HOST, OPTIONS, DUELS, SIMCORD_TEST = blocks("docs/cog.md")
ENGINE, BUTTON_HANDLER, BUTTON_ROUTE, BUTTON_VIEW, SETTING_FIELD, SETTING_MIGRATION, MODE = blocks(
    "docs/architecture.md"
)
PAGES = {"README.md", "docs/cog.md", "docs/architecture.md"}

# The line of HOST that loads the game.
LOAD = f"    {ONE_LINE}"


def host_with(extension):
    """Return the source of the manual's bot, with an extension loaded after the game."""
    assert LOAD in HOST
    load_extension = LOAD.replace("tictactoe_bot", extension)
    return HOST.replace(LOAD, LOAD + load_extension)
