"""Follows the manual's recipes to the letter, in a copy of the project, and runs the result."""

import re
import shutil
from textwrap import indent

import pytest

from tests import snippets
from tests.snippets import ROOT
from tests.standin.payloads import ADA, LIN, MANAGER
from tests.standin.process import PYTHON, BotProcess, Remote, until
from tictactoe_bot.store import formats

BOOLEAN_OPTION = 5


@pytest.fixture
def package(tmp_path):
    return shutil.copytree(ROOT / "bot", tmp_path / "bot")


@pytest.fixture
def bot(discord, package, tmp_path):
    """The copy's process, which `async with` starts."""
    return BotProcess(discord, tmp_path, (PYTHON, "-m", "bot"))


def insert_before(path, anchor, addition):
    source = path.read_text("utf-8")
    assert source.count(anchor) == 1
    path.write_text(source.replace(anchor, addition + anchor), "utf-8")


def add_the_button(package, route=snippets.BUTTON_ROUTE):
    (package / "chat/commands/rules.py").write_text(snippets.BUTTON_HANDLER)
    routes = package / "chat/commands/routes.py"
    insert_before(routes, "    server_settings,\n", "    rules,\n")
    insert_before(routes, '        Button("no"', f"        {route.strip()},\n")
    view = package / "chat/views/board.py"
    insert_before(view, "    if game.picked_board is not", indent(snippets.BUTTON_VIEW, " " * 4))


async def test_the_recipe_for_a_button(discord, package, bot):
    add_the_button(package)
    members = Remote(discord)
    async with bot:
        board = await members.start(ADA, opponent=LIN)
        assert (await members.press(LIN, board, "Rules")).private == "Get three in a row."
    assert not re.search("ERROR|Traceback", bot.log)


async def test_a_button_with_a_name_that_is_taken_stops_the_start(package, bot):
    add_the_button(package, route=snippets.BUTTON_ROUTE.replace('"rules"', '"share"'))
    await bot.launch()
    assert await bot.wait() != 0
    assert "Two buttons are named 'share'" in bot.log


@pytest.mark.parametrize("database", ["new", "existing"])
async def test_the_recipe_for_a_setting(discord, package, bot, database, request):
    if database == "existing":
        request.getfixturevalue("sqlite_url")  # it is where the copy looks by default
    field = indent(snippets.SETTING_FIELD, " " * 4)
    insert_before(package / "game/settings.py", "\n    def check_marks", field)
    next_format = f"{int(formats.latest()) + 1:04}"
    migration = snippets.SETTING_MIGRATION.replace("MMMM", formats.latest())
    migration = migration.replace("NNNN", next_format)
    (package / f"store/migrations/versions/{next_format}_show_ratings.py").write_text(migration)

    async def configure(**options):
        return (await Remote(discord).command(ADA, "ttt-settings", MANAGER, **options)).private

    async with bot:
        assert "**Show ratings**: on (default)\n" in await configure()
        assert "**Show ratings**: off\n" in await configure(show_ratings=False)
        assert "**Show ratings**: off\n" in await configure(mode="five")
        assert "**Show ratings**: on\n" in await configure(show_ratings=True)
        assert "**Show ratings**: on (default)\n" in await configure(reset="show_ratings")
        await until(lambda: any(command["name"] == "ttt-settings" for command in discord.commands))
    (command,) = [command for command in discord.commands if command["name"] == "ttt-settings"]
    option_types = {option["name"]: option["type"] for option in command["options"]}
    assert option_types["show_ratings"] == BOOLEAN_OPTION
    assert not re.search("ERROR|Traceback", bot.log)


async def test_the_recipe_for_a_mode(discord, package, bot):
    (package / "core/misere.py").write_text(snippets.MODE, "utf-8")
    modes = package / "core/modes.py"
    insert_before(modes, "from .ultimate import", "from .misere import Misere\n")
    insert_before(modes, '    "ultimate": Ultimate,\n', '    "misere": Misere,\n')
    members = Remote(discord)
    async with bot:
        board = await members.start(ADA, opponent=LIN, mode="misere")
        await members.play(board, ADA, LIN, "A1 A2 B1 B2 C1")
        assert f"<@{LIN}> wins" in board.text
    assert not re.search("ERROR|Traceback", bot.log)
