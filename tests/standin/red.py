"""A fake of the parts of Red-DiscordBot that the example uses, so that Red is not needed."""

import json
import sys
from pathlib import Path
from types import ModuleType, SimpleNamespace

from discord.ext import commands


class Cog(commands.Cog):
    """Red's base class for cogs. It records that its constructor was called."""

    def __init__(self):
        self.initialised = True


def _read_data_statement(file):
    info = json.loads(Path(file).with_name("info.json").read_text())
    return info["end_user_data_statement"]


def install(monkeypatch, folder):
    """Make the fake importable as `redbot`, with `folder` as the cog's data folder."""
    modules = {
        "redbot.core": {"commands": SimpleNamespace(Cog=Cog)},
        "redbot.core.bot": {"Red": commands.Bot},
        "redbot.core.data_manager": {"cog_data_path": lambda raw_name: folder},
        "redbot.core.utils": {"get_end_user_data_statement": _read_data_statement},
        "redbot": {},
    }
    for name, contents in modules.items():
        module = ModuleType(name)
        vars(module).update(contents)
        monkeypatch.setitem(sys.modules, name, module)
