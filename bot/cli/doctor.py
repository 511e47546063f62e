"""`tictactoe doctor`: prints a line for each check. It changes nothing, and prints no secret."""

import asyncio
from collections.abc import Callable
from pathlib import Path
from typing import Any

import discord

from ..errors import NoNetwork, SetupError
from ..standalone import checks, credentials, extensions, login, logs, monitor, network
from ..standalone.settings import Settings, env_file_path, load_settings

CHECK_TIMEOUT_SECONDS = 20


class Report:
    """Runs checks, prints each result as it comes, and counts the problems."""

    def __init__(self) -> None:
        self.problem_count = 0

    async def run_check(self, topic: str, check: Callable[..., Any], *args: object) -> bool:
        """Call `check(*args)`, which may be async. Print the result; return whether it passed."""
        try:
            with login.explain_failures():
                async with asyncio.timeout(CHECK_TIMEOUT_SECONDS):
                    summary = await discord.utils.maybe_coroutine(check, *args)
                    print(f"ok       {topic}: {summary}")
        except SetupError as error:
            self.add_problem(topic, error)
            return False
        return True

    def add_problem(self, topic: str, error: SetupError) -> None:
        """Count a problem, and print what it is and what to do about it."""
        line = f"PROBLEM  {topic}: {error}"
        if isinstance(error, NoNetwork):
            line += " Check the address and the network, or wait."
        print(line)
        self.problem_count += 1


def run() -> None:
    """Run the checks. If any has failed, raise SetupError at the end."""
    logs.hide_library_warnings()
    report = Report()
    asyncio.run(_check_everything(report))
    if report.problem_count:
        raise SetupError(
            f"Problems: {report.problem_count}. Checks that depend on one were skipped."
        )
    print("No problems.")


async def _check_everything(report: Report) -> None:
    """Run the checks in order, and skip those that depend on one that has failed."""
    await report.run_check("Folder", _describe_folder)
    try:
        settings = load_settings()
    except SetupError as error:
        report.add_problem("Settings", error)
        return
    await _check_this_machine(report, settings)
    if await _check_network(report, settings):
        await _check_discord_app(report, settings)


async def _check_this_machine(report: Report, settings: Settings) -> None:
    """Run the checks that don't need Discord."""
    await report.run_check("Settings", checks.check_setting_names)
    await report.run_check("Extensions", extensions.check_all_exist, settings)
    await report.run_check("Database", checks.check_database, settings)
    await report.run_check("Disk", checks.check_disk, settings)
    await report.run_check("Metrics", monitor.check_metrics_port, settings)


async def _check_network(report: Report, settings: Settings) -> bool:
    """Check that Discord answers and agrees about the time. Return whether it answers."""
    discord_date: str | None = None

    async def check_discord_answers() -> str:
        nonlocal discord_date
        discord_date = await checks.fetch_discord_date(settings)
        return "Discord answers"

    is_reachable = await report.run_check("Network and certificates", check_discord_answers)
    if discord_date:
        await report.run_check("Clock", checks.check_system_time, discord_date)
    return is_reachable


async def _check_discord_app(report: Report, settings: Settings) -> None:
    """Check the token and, if Discord accepts it, the app that it belongs to."""
    options = network.client_options(settings)
    async with discord.Client(intents=discord.Intents.none(), **options) as client:
        if not await report.run_check("Token", _check_token, client, settings):
            return
        application = client.application
        await report.run_check(
            "Interactions endpoint", checks.check_interactions_endpoint, application
        )
        await report.run_check("Code grant", checks.check_code_grant, application)
        await report.run_check("Install types", checks.check_install_types, application)
        await report.run_check("Install link", checks.check_install_link, application)
        await report.run_check("Shards", checks.check_shard_count, settings, application)
        await report.run_check("Commands", checks.check_commands, client)
        await report.run_check("Emoji", checks.check_emoji, client)
        await report.run_check("Servers", checks.check_servers, client)
        await report.run_check("Logins", checks.check_logins_left, client)


def _describe_folder() -> str:
    """Return the working folder's path, and say whether it has a `.env`."""
    env_file = env_file_path()
    if env_file.is_file():
        return f"{Path.cwd()}, with {env_file}"
    return f"{Path.cwd()}, with no .env"


async def _check_token(client: discord.Client, settings: Settings) -> str:
    """Check that Discord accepts the token, which leaves `client` logged in."""
    token = credentials.token_from_setting(settings.discord_token)
    await login.log_in(client, token)
    return f"accepted, for {client.user}"
