"""What a host's type checker accepts and rejects. .ci/run gives this to mypy and to pyright.

Each line with an "ignore" is a mistake. Both report an "ignore" that was not needed.
"""

import random
from datetime import datetime
from typing import assert_type

import discord
from discord.ext import commands

from tictactoe_bot import Mode, Refused, Result, SetupError, TicTacToeCog, choose_move, new_board


async def right(bot: commands.Bot, interaction: discord.Interaction, mode: Mode) -> None:
    try:
        games = TicTacToeCog.of(bot)
        await games.challenge(interaction, mode=mode, pace="blitz", level="easy", first="me")
        await games.fetch_leaderboard(1, period="last-month")
        page = await games.fetch_results(after=None, guild_id=None, limit=100)
    except SetupError:
        return
    except Refused as refusal:
        print(refusal.reason == "timed_out")
        return
    assert_type(page[-1], Result)
    assert_type(page[-1].cursor, int)
    assert_type(page[-1].ended_at, datetime)
    print(page[-1].reason == "time")
    choose_move(new_board("ultimate"), "master", random.Random())


async def wrong(games: TicTacToeCog, interaction: discord.Interaction, result: Result) -> None:
    await games.challenge(interaction, mode="ultimat")  # type: ignore[arg-type]
    await games.challenge(interaction, level="esay")  # type: ignore[arg-type]
    await games.challenge(interaction, first="you")  # type: ignore[arg-type]
    await games.fetch_leaderboard(1, period="week")  # type: ignore[arg-type]
    game = await games.start_game(1, 2, 3, pace="fast")  # type: ignore[arg-type]
    new_board("ultimat")  # type: ignore[arg-type]
    choose_move(new_board(), "esay", random.Random())  # type: ignore[arg-type]
    print(result.reason == "timeout")  # type: ignore[comparison-overlap]
    print(result.mode == "ultimat")  # type: ignore[comparison-overlap]
    print(game.cancel_reason == "expired")  # type: ignore[comparison-overlap]


def wrong_refusal(refusal: Refused) -> None:
    print(refusal.reason == "timeout")  # type: ignore[comparison-overlap]


def wrong_name() -> object:
    from tictactoe_bot import Reslut  # type: ignore[attr-defined]

    return Reslut
