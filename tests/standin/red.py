"""As much of Red-DiscordBot as the example touches, so that the tests need not install it."""

import json
import sys
from pathlib import Path
from types import ModuleType, SimpleNamespace

from discord.ext import commands


class Cog(commands.Cog):
    def __init__(self):
        self.initialised = True


def _statement(file):
    return json.loads(Path(file).with_name("info.json").read_text())["end_user_data_statement"]


def install(monkeypatch, folder):
    for name, contents in {
        "redbot.core": {"commands": SimpleNamespace(Cog=Cog)},
        "redbot.core.bot": {"Red": commands.Bot},
        "redbot.core.data_manager": {"cog_data_path": lambda raw_name: folder},
        "redbot.core.utils": {"get_end_user_data_statement": _statement},
        "redbot": {},
    }.items():
        monkeypatch.setitem(sys.modules, name, module := ModuleType(name))
        vars(module).update(contents)
