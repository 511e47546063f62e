"""A program written against an earlier release keeps working."""

import importlib
import inspect
import json
import random
from dataclasses import fields
from pathlib import Path

import pytest
from discord.ext import commands

from tests.standin.payloads import ADA, LIN
from tests.standin.roles import Role
from tictactoe_bot import Result, choose_move, new_board
from tictactoe_bot.core.board import Board, lines_of
from tictactoe_bot.core.modes import MODES
from tictactoe_bot.core.search.node import WIN
from tictactoe_bot.standalone import registration

# Only what the README and docs/ of 1.2.0 show is pinned here. Everything else is free to change.
NAMES = {
    "tictactoe_bot": (
        "TicTacToe choose_move new_board setup TicTacToeCog Translator "
        "Refused GameInfo Result ModeStats Standing"
    ),
    # The rest are from the recipe for a mode, and the files that it gives as examples.
    "tictactoe_bot.core": "N_",
    "tictactoe_bot.core.board": "Board lines_of other",
    "tictactoe_bot.core.modes": "MODES",
    "tictactoe_bot.core.search.node": "Node WIN",  # a Node's scores are in terms of WIN
}
PARAMETERS = {
    "tictactoe_bot.choose_move": "board level rng seconds",
    "tictactoe_bot.new_board": "mode",
    "tictactoe_bot.setup": "bot",
    "tictactoe_bot.TicTacToeCog": "bot database_url move_seconds invite_seconds upload_emoji",
    "tictactoe_bot.core.board.lines_of": "side length",
}
# tests/core/test_classic.py holds the behaviour of the class TicTacToe.
BOARD_ATTRIBUTES = "title rule side lines turn move is_legal is_win is_tie _place winning_line node"
RESULT_FIELDS = (
    "game_id guild_id channel_id message_id mode level x_id o_id winner winner_id "
    "loser_id reason rated moves"
)

# Files for bot/core/ by the recipe of 1.2.0: one like its classic.py, and its tests' misere.py.
PLAIN_MODE = """
from . import N_
from .board import Board, lines_of


class NewMode(Board):
    title = N_("Four by four")
    rule = N_("Get three in a row.")
    side = 4
    lines = lines_of(4, 3)
"""
MODE_WITH_ITS_OWN_RULES = """
from .board import Board, lines_of, other


class NewMode(Board):
    title = "Misère"
    rule = "Three in a row loses."
    side = 3
    lines = lines_of(3, 3)

    def is_win(self, player):
        return bool(self.winning_line(other(player)))
"""


@pytest.mark.parametrize("module", NAMES)
def test_the_names_import(module):
    loaded = importlib.import_module(module)
    assert [name for name in NAMES[module].split() if not hasattr(loaded, name)] == []


@pytest.mark.parametrize("path", PARAMETERS)
def test_the_parameters_keep_their_names_and_order_and_new_ones_are_optional(path):
    module, _, name = path.rpartition(".")
    now = inspect.signature(getattr(importlib.import_module(module), name)).parameters
    released = PARAMETERS[path].split()
    assert list(now)[: len(released)] == released
    added = list(now.values())[len(released) :]
    assert all(parameter.default is not parameter.empty for parameter in added)


def test_boards_and_results_keep_their_attributes():
    for board_class in MODES.values():
        assert set(BOARD_ATTRIBUTES.split()) <= set(dir(board_class))
    released = RESULT_FIELDS.split()
    assert [field.name for field in fields(Result)][: len(released)] == released


@pytest.mark.parametrize(
    ("mode", "source", "winner"),
    [("recipe-plain", PLAIN_MODE, ADA), ("recipe-misere", MODE_WITH_ITS_OWN_RULES, LIN)],
    ids=["plain", "own rules"],
)
async def test_a_mode_by_the_recipe_of_1_2_0_can_be_played(chat, monkeypatch, mode, source, winner):
    module = {"__name__": "tictactoe_bot.core.new_mode", "__package__": "tictactoe_bot.core"}
    exec(source, module)
    monkeypatch.setitem(MODES, mode, module["NewMode"])

    board = await chat.start(ADA, opponent=LIN, mode=mode)
    await chat.play(board, ADA, LIN, "A1 A2 B1 B2 C1")
    assert f"<@{winner}> wins" in board.text
    empty = new_board(mode)
    assert empty.is_legal(choose_move(empty, "hard", random.Random(0)))


def test_a_subclass_with_its_own_node_is_searched_through_it():
    class LastSquareWins(tuple):
        def moves(self):
            return [] if self else [0, 8]

        def after(self, square):
            return LastSquareWins([square])

        def score(self):
            return -WIN if self == (8,) else 0

        solution = score

    class Custom(Board):
        title = "Custom"
        rule = "Its own."
        side = 3
        lines = lines_of(3, 3)

        def node(self):
            return LastSquareWins()

    assert choose_move(Custom(), "master", random.Random(0)) == 8


@pytest.mark.parametrize(
    "saved", ["commands_0001.json", "commands_0006.json", "commands_0009.json"]
)
async def test_the_commands_keep_their_options_and_are_recognised_as_the_bot_s(
    world, discord, saved
):
    def check(old, new):
        assert (new["type"], bool(new.get("required"))) == (old["type"], bool(old.get("required")))
        offered = {choice["value"] for choice in new.get("choices", [])}
        offered_before = {choice["value"] for choice in old.get("choices", [])}
        assert new.get("autocomplete") or offered_before <= offered
        options = {option["name"]: option for option in new.get("options", [])}
        for option in old.get("options", []):
            check(option, options[option["name"]])

    released = json.loads(Path(__file__).with_name(saved).read_text())
    discord.commands = [command | {"id": str(n)} for n, command in enumerate(released, 1)]
    await registration.register(world.bot)
    now = {command["name"]: command for command in discord.commands}
    for command in released:
        check(command, now[command["name"]])
    assert isinstance(world.bot, commands.AutoShardedBot)
    assert world.bot.get_cog("TicTacToe") is world.cog


async def test_the_extension_in_the_manual_of_1_2_0_runs(world, discord, load):
    champion = Role(position=1)
    discord.roles.by_id[123456789012345678] = champion
    discord.roles.let_bot_manage()
    await load(duels=Path(__file__).with_name("duels_1_2_0.py").read_text())
    exchange = await world.command(ADA, "duel", rival=LIN)
    newcomer = next(discord._ids)
    assert "a week old" in (await world.command(newcomer, "tictactoe")).private
    await world.play(exchange.undeleted_messages[0], ADA, LIN, "A1 A2 B1 B2 C1")
    assert champion.holders == {ADA}


async def test_the_extension_in_the_readme_of_1_2_0_runs(world, load):
    await load(bets=Path(__file__).with_name("bets_1_2_0.py").read_text("utf-8"))
    exchange = await world.command(ADA, "bet", friend=LIN, coins=5)
    await world.play(exchange.undeleted_messages[0], ADA, LIN, "A1 A2 B1 B2 C1")
    assert world.bot.paid == (ADA, LIN, 5)
