"""Every screen at phone width, in SimCord's imitation of Discord: `python -m bench.screenshots`.

It needs the dependency group `screenshots`, and Chromium on PATH.
"""

import argparse
import asyncio
import shutil
from datetime import timedelta
from functools import partialmethod
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from typing import Any

import discord
import simcord
from discord.ext import commands
from playwright.async_api import BrowserType
from simcord.backend.cdn import CDN_BASE

from tests.core.reference import drawn_small_board, random_moves
from tictactoe_bot import TicTacToeCog, choose_move, locales
from tictactoe_bot.chat.views.faces import EMOJI_NAMES
from tictactoe_bot.core.geometry import grid_name
from tictactoe_bot.core.puzzle import judge, puzzle_for_day
from tictactoe_bot.game.clock import DAY
from tictactoe_bot.pictures import emoji
from tictactoe_bot.service.puzzles import puzzles
from tictactoe_bot.store import games
from tictactoe_bot.store import puzzles as progress

WIDTH = 390
TIE = "A1 B2 B1 C1 A3 A2 C2 B3 C3"


class Studio:
    """Two members in a channel, who play and have their picture taken."""

    def __init__(self, env: simcord.Env, cog: TicTacToeCog, folder: Path, only: list[str]) -> None:
        self.env, self.app, self.folder, self.only = env, cog._app, folder, only
        self.cog = cog
        self.guild = guild = env.create_guild()
        self.channel = guild.create_text_channel("games")
        managers = guild.create_role(
            "Managers", permissions=discord.Permissions(administrator=True)
        )
        self.ada = guild.add_member(env.create_user("ada"), roles=[managers])
        self.lin = guild.add_member(env.create_user("lin"))
        self.sam = guild.add_member(env.create_user("sam"))
        self.mod = guild.add_member(env.create_user("kim"), roles=[managers])
        ids = {
            name: discord.PartialEmoji.from_str(self.app.emoji.uploaded[name]).id
            for name in EMOJI_NAMES
        }
        self.assets = {
            f"{CDN_BASE}/emojis/{ids[name]}.png": (f"{name}.png", emoji.draw(name))
            for name in EMOJI_NAMES
        }

    async def shoot(self, name: str, message: Any, viewer: Any = None) -> None:
        """Save a picture of a message as it is now."""
        if self.only and not name.startswith(tuple(self.only)):
            return
        options = {"viewers": [viewer or self.ada], "width": WIDTH, "assets": self.assets}
        async with self.env.preview(
            self.channel, presentation_time=self.env.now(), **options
        ) as page:
            await page.screenshot(self.folder / f"{name}.png", target=message)

    async def slash(self, name: str, by: Any = None, **options: Any) -> Any:
        """Use a command, and return its answer."""
        return (await (by or self.ada).slash(self.channel, name, **options)).response

    def buttons(self, message: Any) -> list[Any]:
        """Return a message's buttons as they are now."""
        now = next(m for m in self.channel.history(viewer=self.ada) if m.id == message.id)
        parts = discord.ui.LayoutView.from_message(now).walk_children()
        return [part for part in parts if isinstance(part, discord.ui.Button)]

    async def press(self, member: Any, message: Any, which: str) -> Any:
        """Press a button by its label, or a square by its name. Return the last new message."""
        buttons = self.buttons(message)
        squares = [each for each in buttons if not each.label]
        names = {grid_name(n, round(len(squares) ** 0.5)): each for n, each in enumerate(squares)}
        target = (names | {each.label: each for each in buttons})[which]
        result = await member.click(message, custom_id=target.custom_id)
        return result.followups[-1] if result.followups else result.response

    async def play(self, message: Any, squares: str) -> None:
        """Have Ada and Lin take turns."""
        for number, square in enumerate(squares.split()):
            await self.press((self.ada, self.lin)[number % 2], message, square)

    async def play_ultimate(self, message: Any, presses: int, rng: Random) -> None:
        """Press free squares at random, for whoever's turn it is."""
        for _ in range(presses):
            free = [b for b in self.buttons(message) if b.emoji and b.emoji.name[-1].isdigit()]
            if not (free := [each for each in free if not each.disabled]):
                return
            custom_id = rng.choice(free).custom_id
            mover = (self.ada, self.lin)[int(custom_id.split(":")[-1]) % 2]
            await mover.click(message, custom_id=custom_id)

    async def replay_ultimate(
        self, message: Any, players: tuple[Any, Any], moves: list[int]
    ) -> None:
        """Play these moves, picking the small board first wherever that is asked."""
        for turn, square in enumerate(moves):
            for action, part in ("pick", square // 9), ("move", square):
                wanted = (
                    b.custom_id for b in self.buttons(message) if f":{action}:" in b.custom_id
                )
                for custom_id in [each for each in wanted if each.split(":")[3] == str(part)]:
                    await players[turn % 2].click(message, custom_id=custom_id)


async def classic(s: Studio) -> None:
    """A whole game, and all that follows it."""
    board = await s.slash("tictactoe", opponent=s.lin, pace="blitz")
    await s.shoot("classic-1-challenge", board)
    await s.press(s.lin, board, "B2")
    await s.shoot("classic-2-accepted", board)
    await s.press(s.ada, board, "Cancel")
    await s.shoot("classic-3-withdrawn", board)
    board = await s.slash("tictactoe", opponent=s.lin)
    await s.play(board, "A1 C1 B2 C3")
    await s.shoot("classic-4-playing", board)
    await s.shoot("classic-5-resign", await s.press(s.ada, board, "Resign"))
    old, board = board, await s.slash("ttt board")
    await s.shoot("classic-6-moved", old)
    await s.play(board, "C2 A3 A2")
    await s.press(s.lin, board, "Rematch")
    await s.shoot("classic-7-won", board)
    await s.shoot("list-games-offer", await s.slash("ttt games"))
    await s.shoot("review-classic", await s.press(s.ada, board, "Review"))
    await s.press(s.ada, board, "Rematch")
    await s.shoot("classic-8-rematch", board)
    await s.press(s.ada, board, "Cancel")
    await s.shoot("classic-8-unplayed", board)
    board = await s.slash("tictactoe", opponent=s.lin)
    await s.shoot("classic-8-joined", await s.slash("tictactoe", s.lin, opponent=s.ada))
    for order in (s.ada, s.lin), (s.lin, s.ada):
        for number, square in enumerate(TIE.split()):
            await s.press(order[number % 2], board, square)
        for member in order if order[0] is s.ada else ():
            await s.press(member, board, "Rematch")
    await s.press(s.ada, board, "Try Vanishing")
    await s.shoot("classic-8-two-ties", board)
    long_name = s.guild.add_member(s.env.create_user("wolfgang_amadeus_mozart_the_2nd"))
    board = await s.slash("tictactoe", opponent=long_name)
    for number, square in enumerate(("A1", "B2", "C3")):
        await s.press((s.ada, long_name)[number % 2], board, square)
        await s.shoot(f"classic-8-long-name-{number}", board)
    await s.slash("ttt-mod end", s.mod, member=long_name)
    await s.env.advance_time(2)
    await s.shoot("classic-8-void", board)


async def modes(s: Studio) -> None:
    """The other modes, and the other opponents."""
    board = await s.slash("tictactoe", mode="vanishing")
    await s.press(s.ada, board, "A1")
    await s.shoot("mode-open", board)
    await s.press(s.lin, board, "B2")
    await s.play(board, "B1 C1 A3 A2")
    await s.shoot("mode-vanishing", board)
    board = await s.slash("tictactoe", opponent=s.lin, mode="five", pace="daily")
    await s.play(board, "C3 B2 C2 C4 D3 B3")
    await s.shoot("mode-five", board)
    board = await s.slash("tictactoe", opponent=s.lin, mode="ultimate")
    await s.play_ultimate(board, 44, rng := Random(3))
    await s.shoot("mode-ultimate", board)
    await s.play_ultimate(board, 99, rng)
    await s.shoot("mode-ultimate-over", board)
    await s.shoot("review-ultimate", await s.press(s.ada, board, "Review"))
    board = await s.slash("tictactoe", level="hard")
    await s.press(s.ada, board, "A1")
    await s.shoot("mode-computer", board)
    game = await s.cog.start_game(
        s.channel.id, s.sam.id, s.ada.id, note="🏆 Cup, round 2", rematch=False
    )
    board = next(each for each in s.channel.history(viewer=s.ada) if each.id == game.message_id)
    await s.shoot("host-1-arranged", board)
    await s.press(s.ada, await s.press(s.ada, board, "Resign"), "Yes, resign")
    await s.shoot("host-2-no-show", board)
    await s.shoot("list-which-game", await s.slash("ttt board"))


async def other_marks(s: Studio) -> None:
    """A board before the emoji are uploaded, and one with a server's own marks."""
    uploaded, s.app.emoji.uploaded = s.app.emoji.uploaded, {}
    board = await s.slash("tictactoe", opponent=s.lin, mode="vanishing")
    await s.play(board, "A1 B2 B1 C1 A3 A2")
    await s.shoot("marks-standard", board)
    s.app.emoji.uploaded = uploaded
    await s.shoot(
        "list-settings",
        await s.slash("ttt-settings", x_mark="🐱", o_mark="🐶", move_seconds=86_400),
    )
    await s.play(board, "C2 C3")
    await s.shoot("marks-own", board)
    await s.slash("ttt-settings", reset="all")


async def in_each_language(s: Studio) -> None:
    """A challenge in every language, and a game that the computer wins."""
    board = await s.slash("tictactoe", opponent=s.lin, mode="vanishing")
    for code in locales.LANGUAGE_NAMES:
        await s.slash("ttt-settings", language=code)
        await s.press(s.sam, board, "A1")  # an onlooker's press only repaints it
        await s.shoot(f"language-{code}", board)
    await s.slash("ttt-settings", reset="all")
    await s.press(s.sam, board, "A1")
    await s.press(s.ada, board, "Cancel")
    board = await s.slash("tictactoe", level="master")
    for square in ("A1", "B1", "A2"):
        await s.press(s.ada, board, square)
    await s.shoot("mode-computer-wins", board)
    await s.shoot("review-computer", await s.press(s.ada, board, "Review"))


async def lists(s: Studio) -> None:
    """The screens of /ttt, and a challenge that lapses."""
    for name in ("help", "stats", "leaderboard", "games", "challenges", "forget"):
        await s.shoot(f"list-{name}", await s.slash(f"ttt {name}"))
    await s.shoot("list-month", await s.slash("ttt leaderboard", period="month"))
    await s.slash("ttt-settings", invite_seconds=15)
    board = await s.slash("tictactoe", s.lin, opponent=s.ada)
    await s.env.advance_time(20)
    await s.shoot("classic-9-lapsed", board)
    board = await s.slash("tictactoe", opponent=s.sam, pace="blitz")
    await s.press(s.ada, board, "A1")
    await s.press(s.sam, board, "B2")
    await s.shoot("clock-1-running", board)
    await s.env.advance_time(14)
    for code in locales.LANGUAGE_NAMES:
        await s.slash("ttt-settings", language=code)
        await s.press(s.lin, board, "A1")
        await s.shoot(f"clock-2-warning-{code}", board)
    await s.slash("ttt-settings", reset="all")


async def learning(s: Studio) -> None:
    """Three days of puzzles, and a first win against the computer."""
    for number in range(3):
        message = await s.slash("ttt puzzle")
        puzzle, played = puzzle_for_day(puzzles(), s.app.clock.now() // DAY), ()
        await s.shoot(f"puzzle-{puzzle.mode}-1", message)
        for right in [False] + [True] * puzzle.length:
            legal = puzzle.board(played).legal_moves()
            square = next(each for each in legal if judge(puzzle, played, each).is_correct == right)
            names = puzzle.board().square_name(square).split("/")
            is_free_move = len(puzzle.board(played).live_boards()) > 1
            for name in names if is_free_move else names[-1:]:
                await s.press(s.ada, message, name)
            if not right:
                await s.shoot(f"puzzle-{puzzle.mode}-2-wrong", message)
                await s.press(s.ada, message, "Try again")
            elif (answer := judge(puzzle, played, square).answer) is None:
                break
            else:
                played += (square, answer)
                await s.shoot(f"puzzle-{puzzle.mode}-2-right", message)
        await s.shoot(f"puzzle-{puzzle.mode}-3-solved", message)
        if number == 0:
            await s.shoot("puzzle-shared", await s.press(s.ada, message, "Share"))
        await s.app.db.run(progress.erase_member, s.ada.id)
        puzzles().pop(0)  # tomorrow's puzzle becomes today's

    board = await s.slash("tictactoe", level="easy", mode="vanishing")
    await s.shoot("ladder-1-opening", board)
    while (
        not (over := [b for b in s.buttons(board) if b.label == "Review"])
        or "Next" not in s.buttons(board)[9].label
    ):
        if over:
            await s.press(s.ada, board, "Rematch")
        game = max(await s.app.db.run(games.open_of, s.ada.id), key=lambda game: game.id)
        await s.press(
            s.ada, board, game.board.square_name(choose_move(game.board, "master", Random(1)))
        )
    await s.shoot("ladder-2-first-win", board)
    await s.shoot("review-vanishing", await s.press(s.ada, board, "Review"))
    await s.press(s.ada, board, "Next level: Medium")
    await s.press(s.ada, board, "Cancel")
    await s.shoot("ladder-2-not-played", board)
    await s.shoot("ladder-3-stats", await s.slash("ttt stats"))
    await s.shoot("list-mod-remove", await s.slash("ttt-mod remove", member=s.lin))
    await s.shoot("list-mod-ban", await s.slash("ttt-mod ban", member=s.lin))
    await s.shoot("list-mod-bans", await s.slash("ttt-mod bans"))


async def endings(s: Studio) -> None:
    """Verdicts on a lost game, challenges at ultimate, and what moderators are told."""
    eve, joe = (s.guild.add_member(s.env.create_user(name)) for name in ("eve", "דנה"))
    for number in range(11):
        x, o = (eve, joe) if number % 2 else (joe, eve)
        if number == 0:
            board = await s.slash("tictactoe", x, opponent=o)
        else:
            await s.press(x, board, "Rematch")
            await s.press(o, board, "Rematch")
        for turn, square in enumerate(("A1", "B1", "B2", "C3", "A2", "C1", "A3")):
            await s.press((x, o)[turn % 2], board, square)
    await s.shoot("ending-daily-limit", board)
    review = await s.press(s.ada, board, "Review")
    for number in range(2, 8):
        await s.shoot(f"ending-review-{number}", review)
        if number < 7:
            await s.press(s.ada, review, "Next")
    await s.shoot("ending-month", await s.slash("ttt leaderboard", period="month"))
    await s.shoot("ending-last-month", await s.slash("ttt leaderboard", period="last-month"))
    await s.shoot("ending-member-s-help", await s.slash("ttt help", eve), eve)

    board = await s.slash("tictactoe", eve, opponent=joe, mode="ultimate")
    await s.shoot("ending-ultimate-1-challenge", board)
    await s.press(eve, board, "B2")
    await s.shoot("ending-ultimate-2-picked", board)
    await s.press(joe, board, "A1")
    await s.press(eve, board, "Back")
    await s.shoot("ending-ultimate-3-free-choice", board)
    for code in locales.LANGUAGE_NAMES:
        await s.slash("ttt-settings", language=code)
        await s.press(s.sam, board, "A1")
        await s.shoot(f"free-choice-{code}", board)
    await s.slash("ttt-settings", reset="all")
    await s.press(s.sam, board, "A1")
    await s.press(joe, board, "Cancel")
    await s.shoot("ending-ultimate-4-cancelled", board)
    board = await s.slash("tictactoe", eve, opponent=joe, mode="ultimate")
    await s.replay_ultimate(board, (eve, joe), drawn_small_board())
    await s.shoot("ending-ultimate-5-drawn-board", board)

    board = await s.slash("tictactoe", opponent=eve, pace="daily")
    await s.press(s.ada, board, "A1")
    await s.press(eve, board, "B2")
    await s.slash("tictactoe", eve, level="easy")
    await s.shoot("ending-ban", await s.slash("ttt-mod ban", member=eve))
    await s.shoot("ending-ban-again", await s.slash("ttt-mod ban", member=eve))
    await s.shoot("ending-nothing-to-end", await s.slash("ttt-mod end", member=joe))
    await s.press(s.ada, await s.press(s.ada, board, "Resign"), "Yes, resign")
    await s.shoot("ending-banned-player", board)
    await s.shoot("ending-ping", s.channel.history(viewer=s.ada)[-1])
    answer = await s.ada.slash(s.channel, "ttt-settings", reset="standings", colour="00ff00")
    await s.shoot("ending-reset-1", question := answer.followups[-1])
    await s.press(s.ada, question, "No")
    await s.shoot("ending-reset-2", question)


async def slips_and_refusals(s: Studio) -> None:
    """A small board that was given away, and members who can't be picked."""
    kai, max_ = (s.guild.add_member(s.env.create_user(name)) for name in ("kai", "max"))
    board = await s.slash("tictactoe", kai, opponent=max_, mode="ultimate")
    await s.replay_ultimate(board, (kai, max_), random_moves("ultimate", Random(7)))
    review = await s.press(s.ada, board, "Review")
    await s.shoot("review-gave-away-a-board", review)

    robot = s.guild.add_member(s.env.create_user("robot", bot=True))
    await s.shoot("refusal-bot", await s.slash("ttt-mod ban", member=robot))
    member = await s.cog.bot.get_guild(s.guild.id).fetch_member(max_.id)
    await member.timeout(s.env.now() + timedelta(hours=1))
    await s.shoot("refusal-timed-out", await s.slash("tictactoe", opponent=max_))


SCENES = classic, modes, other_marks, in_each_language, lists, learning, endings, slips_and_refusals


async def main(folder: Path, only: list[str]) -> None:
    """Play through every screen."""
    folder.mkdir(parents=True, exist_ok=True)
    # SimCord would look for a browser that Playwright downloads.
    BrowserType.launch = partialmethod(BrowserType.launch, executable_path=shutil.which("chromium"))
    with TemporaryDirectory() as scratch:
        host = commands.Bot("!", intents=discord.Intents.default())
        cog = TicTacToeCog(host, database_url=f"sqlite:///{scratch}/games.db")

        @host.event
        async def setup_hook() -> None:
            await host.add_cog(cog)
            await host.tree.sync()

        async with simcord.run(host, settle_timeout=60) as env:
            studio = Studio(env, cog, folder, only)
            for scene in SCENES:
                await scene(studio)
            await host.remove_cog(cog.qualified_name)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="where the PNG files go")
    parser.add_argument("only", nargs="*", help="take only those whose names start with these")
    asyncio.run(main(**vars(parser.parse_args())))
