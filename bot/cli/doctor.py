"""`tictactoe doctor`: a line for each check. It changes nothing, and prints no secret."""

import asyncio
from collections.abc import Callable
from pathlib import Path
from typing import Any

import discord

from ..errors import NoNetwork, SetupError
from ..standalone import checks, credentials, extensions, login, logs, monitor, network, settings
from ..standalone.settings import Settings

CHECK_SECONDS = 20


class Report:
    """Prints as it goes, and counts the problems."""

    def __init__(self) -> None:
        self.problems = 0

    async def check(self, topic: str, check: Callable[..., Any], *args: object) -> bool:
        """Print what a check finds, and tell whether it passed."""
        try:
            with login.explained():
                async with asyncio.timeout(CHECK_SECONDS):
                    print(f"ok       {topic}: {await discord.utils.maybe_coroutine(check, *args)}")
        except SetupError as error:
            self.problem(topic, error)
            return False
        return True

    def problem(self, topic: str, error: SetupError) -> None:
        """Print what is wrong, and what to do."""
        advice = " Check the address and the network, or wait." * isinstance(error, NoNetwork)
        print(f"PROBLEM  {topic}: {error}{advice}")
        self.problems += 1


def run() -> None:
    """Check everything. Raises SetupError at the end if anything is wrong."""
    logs.skip_library_warnings()
    asyncio.run(_examine(report := Report()))
    if report.problems:
        raise SetupError(f"Problems: {report.problems}. Checks that depend on one were skipped.")
    print("No problems.")


async def _examine(report: Report) -> None:
    await report.check("Folder", _folder)
    try:
        chosen = settings.load()
    except SetupError as error:
        report.problem("Settings", error)
        return
    await report.check("Settings", checks.spelling)
    await report.check("Extensions", extensions.check, chosen)
    await report.check("Database", checks.database, chosen)
    await report.check("Disk", checks.disk, chosen)
    await report.check("Metrics", monitor.check_port, chosen)
    dates = []

    async def reach() -> str:
        dates.append(await checks.discord_s_date(chosen))
        return "Discord answers"

    if not await report.check("Network and certificates", reach):
        return
    if dates[0]:
        await report.check("Clock", checks.clock, dates[0])
    options = network.client_options(chosen)
    async with discord.Client(intents=discord.Intents.none(), **options) as client:
        if await report.check("Token", _log_in, client, chosen):
            await report.check("Interactions endpoint", checks.endpoint, client.application)
            await report.check("Code grant", checks.code_grant, client.application)
            await report.check("Install types", checks.install_types, client.application)
            await report.check("Install link", checks.install_link, client.application)
            await report.check("Shards", checks.shard_count, chosen, client.application)
            await report.check("Commands", checks.commands, client)
            await report.check("Emoji", checks.emoji, client)
            await report.check("Servers", checks.servers, client)
            await report.check("Logins", checks.logins, client)


def _folder() -> str:
    path = settings.env_file()
    return f"{Path.cwd()}, with {path}" if path.is_file() else f"{Path.cwd()}, with no .env"


async def _log_in(client: discord.Client, chosen: Settings) -> str:
    await login.log_in(client, credentials.usable(chosen.discord_token))
    return f"accepted, for {client.user}"
