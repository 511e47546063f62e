"""The cog in other people's bots, each a real process whose script has no `__main__` guard."""

import re
import shutil
import signal
import subprocess
from pathlib import Path

import pytest

import tictactoe_bot
from tests.examples.test_wager import coins
from tests.snippets import HOST, LOAD, OPTIONS, ROOT, host_with
from tests.standin.payloads import ADA, LIN
from tests.standin.process import PYTHON, BotProcess, Remote, environment, search_workers, until
from tictactoe_bot.chat.views.faces import EMOJI_NAMES

PACKAGE = Path(tictactoe_bot.__file__).parent

MANAGED = """
import asyncio, threading

def running():
    threads = sorted(t.name for t in threading.enumerate() if "asyncio" not in t.name)
    listeners = sum(map(len, bot.extra_events.values()))
    return len(asyncio.all_tasks()), threads, listeners, len(bot.tree.get_commands())

def is_at_work():
    names = (task.get_coro().__qualname__ for task in asyncio.all_tasks())
    return any(name.startswith(("AppEmoji", "_log_failure", "Client._run_event")) for name in names)

@bot.tree.command()
async def manage(interaction, action: str):
    await interaction.response.defer()
    if action != "look":
        await getattr(bot, action + "_extension")("tictactoe_bot")
    await bot.wait_until_ready()
    while is_at_work():
        await asyncio.sleep(0.01)
    await interaction.followup.send(str(running()))

bot.run("""


@pytest.fixture
def host(discord, tmp_path):
    """Return a function that makes a host out of a script."""

    def host(script, name="main.py", **settings):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(script)
        command = ("-m", "bot.main") if "/" in name else (name,)
        return BotProcess(discord, tmp_path, (PYTHON, *command), **settings)

    return host


async def play_master(members):
    """Start Ultimate against Master, wait for its first move, and return the board."""
    board = await members.start(ADA, mode="ultimate", level="master", first="opponent")
    await until(lambda: f"<@{ADA}> to move" in board.text)
    return board


@pytest.mark.parametrize("layout", ["bot.py", "package", "no __init__", "copy", "sharded"])
async def test_the_documented_bot_plays(discord, host, tmp_path, layout):
    script = HOST
    name = "bot.py" if layout == "bot.py" else "main.py"
    if layout == "package":
        name = "bot/main.py"
        (tmp_path / "bot").mkdir()
        (tmp_path / "bot/__init__.py").touch()
    elif layout == "no __init__":
        name = "bot/main.py"
    elif layout == "copy":
        shutil.copytree(PACKAGE, tmp_path / "cogs/tictactoe")
        script = script.replace("tictactoe_bot", "cogs.tictactoe")
        name = "bot.py"
    elif layout == "sharded":
        script = script.replace("commands.Bot", "commands.AutoShardedBot").replace("default", "all")
    (tmp_path / ".env").write_text("DATABASE_URL=sqlite:///from-dotenv.db\n")
    members = Remote(discord)
    async with host(script, name, DATABASE_URL="sqlite:///the-hosts.db") as process:
        board = await members.start(ADA, opponent=LIN)
        await members.play(board, ADA, LIN, "A1 A2")
        await process.stop()
        await process.start()
        await members.play(board, ADA, LIN, "B1 B2 C1")
        await until(lambda: f"{ADA} won a game of classic" in process.log)
        assert (await play_master(members)).files["board.png"].startswith(b"\x89PNG")
        assert search_workers(process.process.pid)
        assert await process.stop(signal.SIGINT) == 0
    assert discord.gateway.logins == discord.calls.count("me") == discord.calls.count("sync") == 2
    assert [path.name for path in tmp_path.glob("*.db")] == ["tictactoe.db"]
    assert not re.search("ERROR|Traceback|secret", process.log)


async def test_the_documented_options_load_and_a_clock_runs_out(discord, host, tmp_path):
    options = "".join(f"    {line}\n" for line in OPTIONS.splitlines())
    options = options.replace("move_seconds=60", "move_seconds=1")
    members = Remote(discord)
    async with host(HOST.replace(LOAD, options)):
        board = await members.start(ADA, opponent=LIN)
        await members.play(board, ADA, LIN, "A1 B2")
        await until(lambda: f"<@{LIN}> wins on time" in board.text)
    assert (tmp_path / "games.db").exists()
    assert all(
        "de" in command["description_localizations"]
        for command in discord.commands
        if command["type"] == 1
    )


async def test_unloading_leaves_nothing_and_reloading_multiplies_nothing(discord, host):
    members = Remote(discord)

    async def manage(action):
        return (await members.show(ADA, "manage", action=action)).text

    script = HOST.replace(LOAD, "").replace("\nbot.run(", MANAGED)
    async with host(script.replace("default()", "default(), guild_ready_timeout=0")) as process:
        await manage("look")
        bare = await manage("look")
        await manage("load")
        await until(lambda: len(discord.emoji) == len(EMOJI_NAMES))
        board = await members.start(ADA, opponent=LIN)
        await play_master(members)
        states = set()
        for member, square in ((ADA, "A1"), (LIN, "A2"), (ADA, "B1"), (LIN, "B2")):
            states.add(await manage("reload"))
            await members.press(member, board, square)
        await members.press(ADA, board, "C1")
        await play_master(members)
        assert len(states) == 1
        assert await manage("unload") == bare
        assert search_workers(process.process.pid) == []
    assert process.log.count("won a game") == 1
    assert not re.search("ERROR|Traceback", process.log)


@pytest.mark.parametrize("actions", ["reload reload", "unload load"])
async def test_a_reload_keeps_checks_held_cogs_and_classes(discord, host, tmp_path, actions):
    members = Remote(discord)
    shutil.copy(ROOT / "examples/wager.py", tmp_path)
    script = host_with("wager")
    script = script.replace("default()", "default(), guild_ready_timeout=0")
    async with host(script.replace("\nbot.run(", MANAGED)) as process:
        bet = await members.command(ADA, "bet", coins=40, opponent=LIN)
        await until(lambda: any(message.squares for message in bet.undeleted_messages))
        for action in actions.split():
            await members.show(ADA, "manage", action=action)
        await members.play(bet.undeleted_messages[0], ADA, LIN, "A1 A2 B1 B2 C3 C2")
        await until(lambda: coins(ADA, LIN, folder=tmp_path) == [60, 140], seconds=10)
        assert "You need 500 coins" in (await members.command(ADA, "bet", coins=500)).private
        await play_master(members)
    assert not re.search("ERROR|Traceback", process.log)


async def test_a_load_that_fails_can_be_caught_and_tried_again(discord, host, tmp_path):
    retrying = """
    from tictactoe_bot import SetupError
    os.mkdir("tictactoe.db")
    for _ in range(2):
        try:
            await bot.load_extension("tictactoe_bot")
        except commands.ExtensionFailed as failure:
            assert isinstance(failure.original, SetupError)
    os.rmdir("tictactoe.db")
"""
    async with host(HOST.replace(LOAD, retrying + LOAD)):
        assert "wins" in (await Remote(discord).win(ADA, LIN)).text


async def test_the_clocks_run_when_the_cog_was_loaded_in_an_earlier_event_loop(discord, host):
    early = (
        "\nimport asyncio, tictactoe_bot"
        "\nasyncio.run(bot.add_cog(tictactoe_bot.TicTacToeCog(bot, move_seconds=1)))"
        "\nbot.run("
    )
    members = Remote(discord)
    async with host(HOST.replace(LOAD, "").replace("\nbot.run(", early)) as process:
        board = await members.start(ADA, opponent=LIN)
        await members.play(board, ADA, LIN, "A1 B2")
        await until(lambda: f"<@{LIN}> wins on time" in board.text)
        assert await process.stop(signal.SIGINT) == 0
    assert "setup_hook" in process.log
    assert not re.search("ERROR|Traceback|never awaited", process.log)


def test_the_package_s_classes_outlast_the_unloading_of_two_bots_in_one_process(tmp_path):
    script = """
import asyncio, discord
from discord.ext import commands
from tictactoe_bot import Refused

async def main():
    bots = [commands.Bot("!", intents=discord.Intents.none(), shard_id=n) for n in (0, 1)]
    for bot in bots:
        await bot.load_extension("tictactoe_bot")
    for bot in bots:
        await bot.unload_extension("tictactoe_bot")
    import tictactoe_bot
    print(tictactoe_bot.Refused is Refused)

asyncio.run(main())
"""
    assert subprocess.check_output([PYTHON, "-c", script], cwd=tmp_path, text=True) == "True\n"


def test_it_is_installed_under_no_other_name(tmp_path):
    """CI runs this on a wheel too."""
    script = (
        "from importlib import metadata, util;"
        "owned = metadata.packages_distributions().items();"
        "ours = {name for name, owners in owned if 'tictactoe-bot' in owners};"
        "print(ours, util.find_spec('bot'))"
    )
    shown = subprocess.check_output([PYTHON, "-c", script], cwd=tmp_path, text=True)
    assert shown == "{'tictactoe_bot'} None\n"


def test_an_extension_in_the_project_s_folder_is_not_given_a_second_copy():
    script = "import tictactoe_bot; from bot import Refused"
    done = subprocess.run([PYTHON, "-c", script], cwd=ROOT, capture_output=True, text=True)
    assert "ImportError: Import Refused from tictactoe_bot" in done.stderr


def test_the_guard_covers_the_children_of_a_test_s_process():
    # Raising the audit event by hand tries the guard without any look-up taking place.
    child = (
        "import discord, sys; print(discord.http.Route.BASE);"
        "sys.audit('socket.getaddrinfo', 'elsewhere.invalid', 443, 0, 0, 0)"
    )
    parent = f"import subprocess, sys; subprocess.run([sys.executable, '-c', {child!r}])"
    done = subprocess.run(
        [PYTHON, "-c", parent], env=environment(1234), capture_output=True, text=True
    )
    assert done.stdout == "http://127.0.0.1:1234/api/v10\n"
    assert "allow only loopback" in done.stderr
