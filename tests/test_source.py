"""Rules about the source that no linter knows."""

import re
from pathlib import Path

import tictactoe_bot
from tictactoe_bot.core.vanishing import MOVE_LIMIT, Vanishing, VanishingOffEdge

PACKAGE = Path(tictactoe_bot.__file__).parent


def files_with(pattern):
    sources = PACKAGE.rglob("*.py")
    return {str(p.relative_to(PACKAGE)) for p in sources if re.search(pattern, p.read_text(), re.M)}


def test_the_package_never_spells_its_own_name():
    assert files_with(r"^\s*(from|import) (tictactoe_)?bot\b") == set()


def test_one_file_calls_discord_py_s_http_client():
    assert files_with(r"\w\.http\b") == {"chat/undocumented.py"}


def test_a_rule_s_words_agree_with_its_number():
    assert all(f" {MOVE_LIMIT} " in board.rule for board in (Vanishing, VanishingOffEdge))
