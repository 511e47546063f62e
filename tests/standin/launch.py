"""Runs the installed `tictactoe` command against the stand-in at STANDIN_PORT."""

import os
import sys
from importlib.metadata import entry_points


def point_discord_at(port, setter=setattr):
    """Redirect both REST and the gateway: with only the first, discord.py dials the real one."""
    import discord
    import yarl

    setter(discord.http.Route, "BASE", f"http://127.0.0.1:{port}/api/v10")
    gateway = yarl.URL(f"ws://127.0.0.1:{port}/gateway")
    setter(discord.gateway.DiscordWebSocket, "DEFAULT_GATEWAY", gateway)


if __name__ == "__main__":
    point_discord_at(int(os.environ["STANDIN_PORT"]))
    sys.exit(entry_points(group="console_scripts")["tictactoe"].load()())
