"""Which handler answers each slash command and each button.

A handler is a plain async function of a Context. A command's further parameters are its options.
"""

from collections.abc import Awaitable, Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

import discord
from discord import app_commands

from ...core import N_
from ...game.refusals import Why
from ..app import App, Command
from ..interactions import dispatch
from ..interactions.dispatch import Handler
from ..views import buttons
from . import (
    board,
    challenge,
    cups,
    games_channel,
    moderation,
    personal,
    puzzle,
    repost,
    review,
    server_settings,
    standings,
    tree,
)


class Button(NamedTuple):
    """The handler for the buttons whose ids have this name. views/buttons.py has their format."""

    name: str
    handler: Handler
    on_board: bool = False  # the handler answers through `BoardUpdater.respond`


def by_name(routes: Iterable[Button]) -> dict[str, Button]:
    """Return the routes by their names. Raise ValueError if two have the same one."""
    table: dict[str, Button] = {}
    for route in routes:
        if route.name in table:
            raise ValueError(
                f"Two buttons are named {route.name!r}. Give the new one another name."
            )
        table[route.name] = route
    return table


BUTTONS = by_name(
    [
        Button("move", board.press, on_board=True),
        Button("pick", board.press, on_board=True),
        Button("back", board.press, on_board=True),
        Button("cancel", board.press, on_board=True),
        Button("decline", board.press, on_board=True),
        Button("computer", board.press, on_board=True),
        Button("rematch", board.press, on_board=True),
        Button("harder", board.press, on_board=True),
        Button("resign", board.ask_to_resign, on_board=True),
        Button("concede", board.confirm_resign),
        Button("challenge", challenge.challenge_back),
        Button("bring", repost.choose_game),
        Button("review", review.show),
        Button("step", review.show),
        Button("move-puzzle", puzzle.move),
        Button("pick-puzzle", puzzle.pick_board),
        Button("puzzle", puzzle.go_back),
        Button("share", puzzle.share),
        Button("join-cup", cups.join),
        Button("leave-cup", cups.leave),
        Button("start-cup", cups.start),
        Button("quit-cup", cups.confirm_leave),
        Button("cancel-cup", cups.confirm_cancel),
        Button("today", puzzle.today),
        Button("play", games_channel.play),
        Button("page", standings.show_page),
        Button("challenges", personal.switch_challenges),
        Button("forget", personal.confirm_forget),
        Button("remove", moderation.confirm_remove),
        Button("reset", server_settings.confirm_reset),
        Button("keep", server_settings.keep_standings),
        Button("no", personal.answer_no),
    ]
)


def build_commands(app: App) -> list[Command]:
    """Return our commands, under our own names for them. Each bot needs objects of its own."""

    def command(
        name: str, handler: Callable[..., Awaitable[None]], description: str
    ) -> app_commands.Command[Any, ..., None]:
        callback = dispatch.as_callback(app, handler)
        return app_commands.Command(name=name, description=description, callback=callback)

    ttt = app_commands.Group(name="ttt", description=N_("Tic-tac-toe stats, games and help"))
    for subcommand in (
        command("board", repost.board, N_("Bring your game down to the bottom of the channel")),
        command("puzzle", puzzle.today, N_("Solve today's puzzle")),
        command("stats", standings.stats, N_("Show a member's results and rating")),
        command("leaderboard", standings.leaderboard, N_("Show this server's best players")),
        command("games", personal.games, N_("List your open and recent games")),
        command("help", personal.show_help, N_("Explain the game and its modes")),
        command("challenges", personal.challenges, N_("Turn being challenged off or on")),
        command("forget", personal.forget, N_("Erase your data")),
    ):
        ttt.add_command(subcommand)

    mod = app_commands.Group(name="ttt-mod", description=N_("Moderate tic-tac-toe in this server"))
    _restrict_to_servers(mod, discord.Permissions(moderate_members=True))
    for subcommand in (
        command("end", moderation.end, N_("End a member's open games here, with no result")),
        command("remove", moderation.remove, N_("Take a member off this server's standings")),
        command("ban", moderation.ban, N_("Stop a member playing in this server")),
        command("unban", moderation.unban, N_("Let a member play in this server again")),
        command("bans", moderation.list_bans, N_("List the members who may not play here")),
    ):
        mod.add_command(subcommand)

    cup = app_commands.Group(name="ttt-cup", description=N_("Run a knock-out cup in this channel"))
    _restrict_to_servers(cup, discord.Permissions(manage_events=True))
    for subcommand in (
        command("new", cups.new, N_("Open a cup that members can join")),
        command("remove", cups.remove, N_("Take a player out of this channel's cup")),
        command("cancel", cups.cancel, N_("Call off this channel's cup")),
    ):
        cup.add_command(subcommand)

    settings = command(
        "ttt-settings", server_settings.configure, N_("Show or change this server's settings")
    )
    _restrict_to_servers(settings, discord.Permissions(manage_guild=True))

    tictactoe = command("tictactoe", challenge.tictactoe, N_("Start a game of tic-tac-toe"))
    menu = app_commands.ContextMenu(
        name=N_("Play tic-tac-toe"), callback=dispatch.as_callback(app, challenge.from_menu)
    )
    return [tictactoe, menu, ttt, mod, cup, settings]


async def route_press(app: App, interaction: discord.Interaction) -> None:
    """Answer the press of one of our buttons, and leave every other interaction alone."""
    if interaction.type is not discord.InteractionType.component:
        return
    name = buttons.name_in(interaction.custom_id or "")
    if name is None:
        return
    name_without_mode = name.partition("-")[0]
    route = BUTTONS.get(name) or BUTTONS.get(name_without_mode)
    if route:
        await dispatch.handle(app, interaction, route.handler, on_board=route.on_board)
    else:
        await dispatch.refuse(app, interaction, Why.UNKNOWN_BUTTON)


@contextmanager
def registered(app: App) -> Iterator[list[Command]]:
    """Add the commands and the buttons' listener to the bot, until the block ends.

    The cog's decorators would not do. They don't undo a start that fails on a clash of names,
    and discord.py removes their commands before the work in flight has finished.
    """

    async def on_interaction(interaction: discord.Interaction) -> None:
        await route_press(app, interaction)

    with tree.added(app.bot.tree, build_commands(app), app.config.names) as commands:
        app.bot.add_listener(on_interaction)
        try:
            yield commands
        finally:
            app.bot.remove_listener(on_interaction)


def _restrict_to_servers(command: Command, default_permissions: discord.Permissions) -> None:
    """Offer a command only in servers that have added the bot, and by default only to some."""
    command.default_permissions = default_permissions
    command.allowed_installs = app_commands.AppInstallationType(guild=True, user=False)
    command.allowed_contexts = app_commands.AppCommandContext(
        guild=True, dm_channel=False, private_channel=False
    )
