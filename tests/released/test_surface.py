"""A program written against an earlier release keeps working."""

import importlib
import inspect
import json
import random
from dataclasses import fields
from pathlib import Path

import pytest
from discord.ext import commands

from tests.standin.payloads import ADA, GUILD, LIN
from tictactoe_bot import choose_move
from tictactoe_bot.chat.api_types import Result
from tictactoe_bot.core.board import Board, lines_of
from tictactoe_bot.core.modes import MODES
from tictactoe_bot.core.search.node import WIN
from tictactoe_bot.standalone import registration

NAMES = {
    "tictactoe_bot": "TicTacToe choose_move new_board setup TicTacToeCog Translator",
    "tictactoe_bot.cli": "main",
    "tictactoe_bot.core.board": "Line MARKS other lines_of grid_name find_line Outcome Board",
    "tictactoe_bot.core.classic": "TicTacToe",
    "tictactoe_bot.core.five": "Five",
    "tictactoe_bot.core.vanishing": "KEPT MOVE_LIMIT Vanishing VanishingOffEdge",
    "tictactoe_bot.core.ultimate": "DRAWN Ultimate",
    "tictactoe_bot.core.modes": "MODES VARIANT_OF VARIANTS in_discord new_board replay",
    "tictactoe_bot.core.computer": "Skill SKILLS choose_move",
    "tictactoe_bot.core.levels": "LEVELS SOLVED_MODES has_beaten next_level",
    "tictactoe_bot.core.review": "WON LOST SlipReason Slip Review review",
    "tictactoe_bot.core.search.node": "WIN PROVEN SOLVABLE result one_move_earlier Node",
}
PARAMETERS = {
    "tictactoe_bot.choose_move": "board level rng seconds",
    "tictactoe_bot.new_board": "mode",
    "tictactoe_bot.setup": "bot",
    "tictactoe_bot.TicTacToeCog": "bot database_url move_seconds invite_seconds upload_emoji",
    "tictactoe_bot.cli.main": "argv",
    "tictactoe_bot.core.board.Outcome": "winner line",
    "tictactoe_bot.core.computer.Skill": "careful depths slack",
    "tictactoe_bot.core.levels.has_beaten": "mode level wins ties",
    "tictactoe_bot.core.levels.next_level": "level",
    "tictactoe_bot.core.modes.in_discord": "mode",
    "tictactoe_bot.core.modes.replay": "mode moves",
    "tictactoe_bot.core.review.review": "mode moves seconds",
    "tictactoe_bot.core.review.Slip": "number player square better reason",
    "tictactoe_bot.core.review.Review": "exact decider missed slips",
    "tictactoe_bot.core.board.lines_of": "side length",
    "tictactoe_bot.core.board.grid_name": "index side",
    "tictactoe_bot.core.board.find_line": "cells lines player",
}
BOARD = (
    "title rule side lines reuses_buttons cells turn fading is_legal legal_moves move board_full "
    "winning_line is_win is_tie is_over copy node square_name text print_board "
    "boards_won live_boards next_to_go outcome turned"
)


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
    assert all(each.default is not each.empty for each in list(now.values())[len(released) :])


def test_boards_and_results_keep_their_attributes():
    for kind in MODES.values():
        assert set(BOARD.split()) <= set(dir(kind))
    released = "game_id guild_id channel_id message_id mode level x_id o_id winner winner_id"
    assert [each.name for each in fields(Result)][:14] == [
        *released.split(),
        *("loser_id", "reason", "rated", "moves"),
    ]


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
        title, rule, side, lines = "Custom", "Its own.", 3, lines_of(3, 3)

        def node(self):
            return LastSquareWins()

    assert choose_move(Custom(), "master", random.Random(0)) == 8


@pytest.mark.parametrize(
    "saved", ["commands_0001.json", "commands_0006.json", "commands_0009.json"]
)
async def test_the_commands_keep_their_options_and_are_known_for_ours(world, discord, saved):
    def check(old, new):
        assert (new["type"], bool(new.get("required"))) == (old["type"], bool(old.get("required")))
        offered = {choice["value"] for choice in new.get("choices", [])}
        assert new.get("autocomplete") or {c["value"] for c in old.get("choices", [])} <= offered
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
    await load(duels=Path(__file__).with_name("duels_1_2_0.py").read_text())
    exchange = await world.command(ADA, "duel", rival=LIN)
    newcomer = next(discord._ids)
    assert "a week old" in (await world.command(newcomer, "tictactoe")).private
    await world.play(exchange.standing[0], ADA, LIN, "A1 A2 B1 B2 C1")
    assert discord.roles == [(GUILD, ADA, 123456789012345678)]


async def test_so_does_the_one_in_its_readme(world, load):
    await load(bets=Path(__file__).with_name("bets_1_2_0.py").read_text("utf-8"))
    exchange = await world.command(ADA, "bet", friend=LIN, coins=5)
    await world.play(exchange.standing[0], ADA, LIN, "A1 A2 B1 B2 C1")
    assert world.bot.paid == (ADA, LIN, 5)
