"""Take a screenshot of every screen, at phone width: `python -m bench.screenshots`.

SimCord imitates Discord for it. It needs the extra `test`, and Chromium on PATH.
"""

import argparse
import asyncio
import re
import shutil
from datetime import timedelta
from functools import partialmethod
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from typing import Any

from discord import ui
from playwright.async_api import BrowserType

from tests.core.reference import drawn_small_board, random_moves
from tictactoe_bot import choose_move, locales
from tictactoe_bot.core.geometry import grid_name
from tictactoe_bot.core.puzzle import Puzzle, judge, puzzle_for_day
from tictactoe_bot.demo.bot import make_bot
from tictactoe_bot.demo.server import Server, buttons_of, simulated_server
from tictactoe_bot.game.clock import DAY, MINUTE, end_of_day
from tictactoe_bot.game.ratings import end_of_month, month_of
from tictactoe_bot.service.puzzles import puzzles
from tictactoe_bot.standalone.client import Bot
from tictactoe_bot.store import games
from tictactoe_bot.store import puzzles as puzzle_progress

PHONE_WIDTH = 390
PAGE_HEIGHT = 2000  # a screenshot ends with the page, and the largest bracket is this long
TIED_GAME = "A1 B2 B1 C1 A3 A2 C2 B3 C3"
X_WINS = "A1 A2 B1 B2 C1"
SQUARES_PER_SMALL_BOARD = 9


class Studio:
    """A simulated channel, in which members use the bot and screenshots are taken."""

    def __init__(self, server: Server, bot: Bot, folder: Path, prefixes: list[str]) -> None:
        self.server = server
        self.env = server.env
        self.channel = server.channel
        self.cog = bot.game
        self.app = bot.app
        self.folder = folder
        self.prefixes = prefixes  # of the screenshots to take; with none, all are taken
        self.ada = server.administrator
        self.lin = server.add_member("lin")
        self.sam = server.add_member("sam")
        self.moderator = server.add_member("kim", administrator=True)

    async def screenshot(self, name: str, message: Any, viewer: Any = None) -> None:
        """Save a picture of a message as it is now, seen by Ada or by `viewer`."""
        if self.prefixes and not name.startswith(tuple(self.prefixes)):
            return
        viewers = [viewer or self.ada]
        async with self.server.page(viewers, width=PHONE_WIDTH, height=PAGE_HEIGHT) as page:
            await page.screenshot(self.folder / f"{name}.png", target=message)

    async def slash(self, name: str, /, by: Any = None, **options: Any) -> Any:
        """Use a command, as Ada or as the member `by`, and return its answer."""
        member = by or self.ada
        result = await member.slash(self.channel, name, **options)
        return result.response

    def buttons(self, message: Any) -> list[Any]:
        """Return a message's buttons as they are now."""
        return buttons_of(self.server.find_message(message.id, self.ada))

    def newest_message(self) -> Any:
        """Return the last public message in the channel."""
        return self.channel.history()[-1]

    def players_on(self, board: Any) -> tuple[Any, Any]:
        """Return the members who play X and O on a board."""
        layout = ui.LayoutView.from_message(self.server.find_message(board.id))
        texts = [
            item.content for item in layout.walk_children() if isinstance(item, ui.TextDisplay)
        ]
        members = {member.id: member for member in self.server.members.values()}
        x_id, o_id = re.findall(r"<@(\d+)>", texts[0])[:2]
        return members[int(x_id)], members[int(o_id)]

    async def press(self, member: Any, message: Any, name: str) -> Any:
        """Press a button by its label, or a square by its name. Return the last new message."""
        buttons = self.buttons(message)
        squares = [button for button in buttons if not button.label]
        side = round(len(squares) ** 0.5)
        by_name = {grid_name(number, side): button for number, button in enumerate(squares)}
        by_name |= {button.label: button for button in buttons}
        result = await member.click(message, custom_id=by_name[name].custom_id)
        return result.followups[-1] if result.followups else result.response

    async def play(
        self, message: Any, squares: str, members: tuple[Any, Any] | None = None
    ) -> None:
        """Have Ada and Lin, or these two `members`, press the named squares alternately."""
        members = members or (self.ada, self.lin)
        for number, square in enumerate(squares.split()):
            await self.press(members[number % 2], message, square)

    async def resign(self, member: Any, message: Any) -> None:
        """Press Resign, and confirm it."""
        question = await self.press(member, message, "Resign")
        await self.press(member, question, "Yes, resign")

    async def play_ultimate(self, message: Any, presses: int, rng: Random) -> None:
        """Have Ada and Lin press free squares at random, this many times or until the game ends."""
        members = (self.ada, self.lin)
        for _ in range(presses):
            free_squares = [button for button in self.buttons(message) if _is_free_square(button)]
            if not free_squares:
                return
            custom_id = rng.choice(free_squares).custom_id
            move_count = int(custom_id.split(":")[-1])
            await members[move_count % 2].click(message, custom_id=custom_id)

    async def replay_ultimate(
        self, message: Any, members: tuple[Any, Any], moves: list[int]
    ) -> None:
        """Play these moves, picking the small board first wherever that is asked."""
        for number, square in enumerate(moves):
            member = members[number % 2]
            await self._press_if_shown(member, message, "pick", square // SQUARES_PER_SMALL_BOARD)
            await self._press_if_shown(member, message, "move", square)

    async def _press_if_shown(self, member: Any, message: Any, action: str, number: int) -> None:
        """Press the button whose id is `ttt:ACTION:GAME:NUMBER:...`, if the message has one."""
        for button in self.buttons(message):
            id_parts = button.custom_id.split(":")
            if id_parts[1] == action and id_parts[3] == str(number):
                await member.click(message, custom_id=button.custom_id)


def _is_free_square(button: Any) -> bool:
    """Return whether a button is enabled and shows a square's name, such as the emoji `ttt_a1`."""
    return bool(button.emoji) and button.emoji.name[-1].isdigit() and not button.disabled


async def classic(studio: Studio) -> None:
    """Show a classic game from its challenge to its end, and all that can follow it."""
    board = await studio.slash("tictactoe", opponent=studio.lin, pace="blitz")
    await studio.screenshot("classic-1-challenge", board)
    await studio.press(studio.lin, board, "B2")
    await studio.screenshot("classic-2-accepted", board)
    await studio.press(studio.ada, board, "Cancel")
    await studio.screenshot("classic-3-withdrawn", board)
    board = await studio.slash("tictactoe", opponent=studio.lin)
    await studio.play(board, "A1 C1 B2 C3")
    await studio.screenshot("classic-4-playing", board)
    await studio.screenshot("classic-5-resign", await studio.press(studio.ada, board, "Resign"))
    old_board = board
    board = await studio.slash("ttt board")
    await studio.screenshot("classic-6-moved", old_board)
    await studio.play(board, "C2 A3 A2")
    await studio.press(studio.lin, board, "Rematch")
    await studio.screenshot("classic-7-won", board)
    await studio.screenshot("list-games-offer", await studio.slash("ttt games"))
    await studio.screenshot("review-classic", await studio.press(studio.ada, board, "Review"))
    await studio.press(studio.ada, board, "Rematch")
    await studio.screenshot("classic-8-rematch", board)
    await studio.press(studio.ada, board, "Cancel")
    await studio.screenshot("classic-8-unplayed", board)
    board = await studio.slash("tictactoe", opponent=studio.lin)
    await studio.screenshot(
        "classic-8-joined", await studio.slash("tictactoe", by=studio.lin, opponent=studio.ada)
    )
    await studio.play(board, TIED_GAME)
    await studio.press(studio.ada, board, "Rematch")
    await studio.press(studio.lin, board, "Rematch")
    await studio.play(board, TIED_GAME, members=(studio.lin, studio.ada))
    await studio.press(studio.ada, board, "Try Vanishing")
    await studio.screenshot("classic-8-two-ties", board)
    wolfgang = studio.server.add_member("wolfgang_amadeus_mozart_the_2nd")
    board = await studio.slash("tictactoe", opponent=wolfgang)
    moves = [(studio.ada, "A1"), (wolfgang, "B2"), (studio.ada, "C3")]
    for number, (member, square) in enumerate(moves):
        await studio.press(member, board, square)
        await studio.screenshot(f"classic-8-long-name-{number}", board)
    await studio.slash("ttt-mod end", by=studio.moderator, member=wolfgang)
    await studio.env.advance_time(2)
    await studio.screenshot("classic-8-void", board)


async def modes(studio: Studio) -> None:
    """Show the other modes, an open challenge, the computer, and a game that a host arranged."""
    board = await studio.slash("tictactoe", mode="vanishing")
    await studio.press(studio.ada, board, "A1")
    await studio.screenshot("mode-open", board)
    await studio.press(studio.lin, board, "B2")
    await studio.play(board, "B1 C1 A3 A2")
    await studio.screenshot("mode-vanishing", board)
    board = await studio.slash("tictactoe", opponent=studio.lin, mode="five", pace="daily")
    await studio.play(board, "C3 B2 C2 C4 D3 B3")
    await studio.screenshot("mode-five", board)
    board = await studio.slash("tictactoe", opponent=studio.lin, mode="ultimate")
    rng = Random(3)
    await studio.play_ultimate(board, presses=44, rng=rng)
    await studio.screenshot("mode-ultimate", board)
    await studio.play_ultimate(board, presses=99, rng=rng)
    await studio.screenshot("mode-ultimate-over", board)
    await studio.screenshot("review-ultimate", await studio.press(studio.ada, board, "Review"))
    board = await studio.slash("tictactoe", level="hard")
    await studio.press(studio.ada, board, "A1")
    await studio.screenshot("mode-computer", board)
    game = await studio.cog.start_game(
        studio.channel.id, studio.sam.id, studio.ada.id, note="👑 For the title", rematch=False
    )
    board = studio.server.find_message(game.message_id)
    await studio.screenshot("host-1-arranged", board)
    await studio.resign(studio.ada, board)
    await studio.screenshot("host-2-no-show", board)
    await studio.screenshot("list-which-game", await studio.slash("ttt board"))


async def other_marks(studio: Studio) -> None:
    """Show a board before the emoji are uploaded, and one with a server's own marks."""
    uploaded = studio.app.emoji.uploaded
    studio.app.emoji.uploaded = {}
    board = await studio.slash("tictactoe", opponent=studio.lin, mode="vanishing")
    await studio.play(board, "A1 B2 B1 C1 A3 A2")
    await studio.screenshot("marks-standard", board)
    studio.app.emoji.uploaded = uploaded
    await studio.screenshot(
        "list-settings",
        await studio.slash("ttt-settings", x_mark="🐱", o_mark="🐶", move_seconds=86_400),
    )
    await studio.play(board, "C2 C3")
    await studio.screenshot("marks-own", board)
    await studio.slash("ttt-settings", reset="all")


async def in_each_language(studio: Studio) -> None:
    """Show a challenge in every language, and a game that the computer wins."""
    board = await studio.slash("tictactoe", opponent=studio.lin, mode="vanishing")
    for code in locales.LANGUAGE_NAMES:
        await studio.slash("ttt-settings", language=code)
        await studio.press(studio.sam, board, "A1")  # an onlooker's press only refreshes the board
        await studio.screenshot(f"language-{code}", board)
    await studio.slash("ttt-settings", reset="all")
    await studio.press(studio.sam, board, "A1")
    await studio.press(studio.ada, board, "Cancel")
    board = await studio.slash("tictactoe", level="master")
    for square in ("A1", "B1", "A2"):
        await studio.press(studio.ada, board, square)
    await studio.screenshot("mode-computer-wins", board)
    await studio.screenshot("review-computer", await studio.press(studio.ada, board, "Review"))


async def lists(studio: Studio) -> None:
    """Show the screens of /ttt, a challenge that lapses, and a clock's warning."""
    for name in ("help", "stats", "leaderboard", "games", "challenges", "forget"):
        await studio.screenshot(f"list-{name}", await studio.slash(f"ttt {name}"))
    await studio.screenshot("list-month", await studio.slash("ttt leaderboard", period="month"))
    await studio.slash("ttt-settings", invite_seconds=15)
    board = await studio.slash("tictactoe", by=studio.lin, opponent=studio.ada)
    await studio.env.advance_time(20)
    await studio.screenshot("classic-9-lapsed", board)
    board = await studio.slash("tictactoe", opponent=studio.sam, pace="blitz")
    await studio.press(studio.ada, board, "A1")
    await studio.press(studio.sam, board, "B2")
    await studio.screenshot("clock-1-running", board)
    await studio.env.advance_time(14)
    for code in locales.LANGUAGE_NAMES:
        await studio.slash("ttt-settings", language=code)
        await studio.press(studio.lin, board, "A1")
        await studio.screenshot(f"clock-2-warning-{code}", board)
    await studio.slash("ttt-settings", reset="all")


async def daily_puzzles(studio: Studio) -> None:
    """Show three days of puzzles."""
    for day in range(3):
        message = await studio.slash("ttt puzzle")
        puzzle = puzzle_for_day(puzzles(), studio.app.clock.now() // DAY)
        await studio.screenshot(f"puzzle-{puzzle.mode}-1", message)
        await _play_puzzle_move(studio, message, puzzle, played=(), correct=False)
        await studio.screenshot(f"puzzle-{puzzle.mode}-2-wrong", message)
        await studio.press(studio.ada, message, "Try again")

        played: tuple[int, ...] = ()
        for _ in range(puzzle.length):
            square = await _play_puzzle_move(studio, message, puzzle, played=played, correct=True)
            answer = judge(puzzle, played, square).answer
            if answer is None:
                break
            played += (square, answer)
            await studio.screenshot(f"puzzle-{puzzle.mode}-2-right", message)
        await studio.screenshot(f"puzzle-{puzzle.mode}-3-solved", message)
        if day == 0:
            await studio.screenshot(
                "puzzle-shared", await studio.press(studio.ada, message, "Share")
            )
        await studio.app.db.run(puzzle_progress.erase_member, studio.ada.id)
        puzzles().pop(0)  # tomorrow's puzzle becomes today's


async def _play_puzzle_move(
    studio: Studio, message: Any, puzzle: Puzzle, *, played: tuple[int, ...], correct: bool
) -> int:
    """Have Ada play a correct or a wrong move, after those `played`. Return its square."""
    position = puzzle.board(played)
    square = next(
        square
        for square in position.legal_moves()
        if judge(puzzle, played, square).is_correct == correct
    )
    names = position.square_name(square).split("/")  # in ultimate, the small board comes first
    has_to_pick_board = len(position.live_boards()) > 1
    if not has_to_pick_board:
        names = names[-1:]
    for name in names:
        await studio.press(studio.ada, message, name)
    return square


async def _beat_the_computer(studio: Studio, board: Any) -> None:
    """Have Ada play the best moves, with rematches, until she is offered the next level."""
    while True:
        labels = [button.label for button in studio.buttons(board) if button.label]
        is_over = "Review" in labels
        if is_over and "Next" in labels[0]:
            return
        if is_over:
            await studio.press(studio.ada, board, "Rematch")
        open_games = await studio.app.db.run(games.open_of, studio.ada.id)
        position = max(open_games, key=lambda game: game.id).board
        square = choose_move(position, "master", Random(1))
        await studio.press(studio.ada, board, position.square_name(square))


async def first_win(studio: Studio) -> None:
    """Show a first win against the computer, and then the screens of /ttt-mod."""
    board = await studio.slash("tictactoe", level="easy", mode="vanishing")
    await studio.screenshot("ladder-1-opening", board)
    await _beat_the_computer(studio, board)
    await studio.screenshot("ladder-2-first-win", board)
    await studio.screenshot("review-vanishing", await studio.press(studio.ada, board, "Review"))
    await studio.press(studio.ada, board, "Next level: Medium")
    await studio.press(studio.ada, board, "Cancel")
    await studio.screenshot("ladder-2-not-played", board)
    await studio.screenshot("ladder-3-stats", await studio.slash("ttt stats"))
    await studio.screenshot(
        "list-mod-remove", await studio.slash("ttt-mod remove", member=studio.lin)
    )
    await studio.screenshot("list-mod-ban", await studio.slash("ttt-mod ban", member=studio.lin))
    await studio.screenshot("list-mod-bans", await studio.slash("ttt-mod bans"))


async def endings(studio: Studio) -> None:
    """Show the review of a lost game, challenges at ultimate, and what moderators are told."""
    eve = studio.server.add_member("eve")
    joe = studio.server.add_member("דנה")  # a name that is written from right to left
    x_wins = "A1 B1 B2 C3 A2 C1 A3"
    x_member = joe
    o_member = eve
    board = await studio.slash("tictactoe", by=x_member, opponent=o_member)
    await studio.play(board, x_wins, members=(x_member, o_member))
    for _ in range(10):  # enough to pass the daily limit on rated games
        x_member, o_member = o_member, x_member
        await studio.press(x_member, board, "Rematch")
        await studio.press(o_member, board, "Rematch")
        await studio.play(board, x_wins, members=(x_member, o_member))
    await studio.screenshot("ending-daily-limit", board)
    review = await studio.press(studio.ada, board, "Review")
    await studio.screenshot("ending-review-2", review)
    for move_number in range(3, 8):
        await studio.press(studio.ada, review, "Next")
        await studio.screenshot(f"ending-review-{move_number}", review)
    await studio.screenshot("ending-month", await studio.slash("ttt leaderboard", period="month"))
    await studio.screenshot(
        "ending-last-month", await studio.slash("ttt leaderboard", period="last-month")
    )
    await studio.screenshot(
        "ending-member-s-help", await studio.slash("ttt help", by=eve), viewer=eve
    )

    board = await studio.slash("tictactoe", by=eve, opponent=joe, mode="ultimate")
    await studio.screenshot("ending-ultimate-1-challenge", board)
    await studio.press(eve, board, "B2")
    await studio.screenshot("ending-ultimate-2-picked", board)
    await studio.press(joe, board, "A1")
    await studio.press(eve, board, "Back")
    await studio.screenshot("ending-ultimate-3-free-choice", board)
    for code in locales.LANGUAGE_NAMES:
        await studio.slash("ttt-settings", language=code)
        await studio.press(studio.sam, board, "A1")
        await studio.screenshot(f"free-choice-{code}", board)
    await studio.slash("ttt-settings", reset="all")
    await studio.press(studio.sam, board, "A1")
    await studio.press(joe, board, "Cancel")
    await studio.screenshot("ending-ultimate-4-cancelled", board)
    board = await studio.slash("tictactoe", by=eve, opponent=joe, mode="ultimate")
    await studio.replay_ultimate(board, (eve, joe), drawn_small_board())
    await studio.screenshot("ending-ultimate-5-drawn-board", board)

    board = await studio.slash("tictactoe", opponent=eve, pace="daily")
    await studio.press(studio.ada, board, "A1")
    await studio.press(eve, board, "B2")
    await studio.slash("tictactoe", by=eve, level="easy")
    await studio.screenshot("ending-ban", await studio.slash("ttt-mod ban", member=eve))
    await studio.screenshot("ending-ban-again", await studio.slash("ttt-mod ban", member=eve))
    await studio.screenshot("ending-nothing-to-end", await studio.slash("ttt-mod end", member=joe))
    await studio.resign(studio.ada, board)
    await studio.screenshot("ending-banned-player", board)
    await studio.screenshot("ending-ping", studio.channel.history(viewer=studio.ada)[-1])
    answer = await studio.ada.slash(
        studio.channel, "ttt-settings", reset="standings", colour="00ff00"
    )
    question = answer.followups[-1]
    await studio.screenshot("ending-reset-1", question)
    await studio.press(studio.ada, question, "No")
    await studio.screenshot("ending-reset-2", question)


async def slips_and_refusals(studio: Studio) -> None:
    """Show a review in which a small board was given away, and members who can't be picked."""
    kai = studio.server.add_member("kai")
    max_ = studio.server.add_member("max")
    board = await studio.slash("tictactoe", by=kai, opponent=max_, mode="ultimate")
    await studio.replay_ultimate(board, (kai, max_), random_moves("ultimate", Random(7)))
    review = await studio.press(studio.ada, board, "Review")
    await studio.screenshot("review-gave-away-a-board", review)

    robot = studio.server.guild.add_member(studio.env.create_user("robot", bot=True))
    await studio.screenshot("refusal-bot", await studio.slash("ttt-mod ban", member=robot))
    guild = await studio.cog.bot.fetch_guild(studio.server.guild.id)
    member = await guild.fetch_member(max_.id)
    await member.timeout(studio.env.now() + timedelta(hours=1))
    await studio.screenshot("refusal-timed-out", await studio.slash("tictactoe", opponent=max_))


async def cups(studio: Studio) -> None:
    """Show a cup of three with a match that needs a decider, and the ways in which one is left."""
    ada, lin, sam = studio.ada, studio.lin, studio.sam
    role = studio.server.roles["Champion"]
    opened = await studio.slash("ttt-cup new", name="Friday *night* cup", pace="blitz", role=role)
    await studio.screenshot("cup-01-opened", opened)
    cup = studio.newest_message()
    await studio.screenshot("cup-02-empty", cup)
    for member in (ada, lin, sam):
        await studio.press(member, cup, "Join")
    await studio.screenshot("cup-03-joined", cup)
    await studio.screenshot("cup-04-not-yours", await studio.press(sam, cup, "Start"), sam)
    await studio.press(ada, cup, "Start")
    await studio.screenshot("cup-05-bracket", cup)
    await studio.screenshot("cup-06-leave", await studio.press(ada, cup, "Leave"))
    for name in ("first", "second"):
        board = studio.newest_message()
        await studio.screenshot(f"cup-07-{name}-game", board)
        await studio.play(board, TIED_GAME, studio.players_on(board))
    board = studio.newest_message()
    await studio.screenshot("cup-08-decider", board)
    await studio.play(board, X_WINS, studio.players_on(board))
    await studio.screenshot("cup-09-final", cup)
    board = studio.newest_message()
    await studio.play(board, X_WINS, studio.players_on(board))
    await studio.screenshot("cup-10-final-board", board)
    await studio.screenshot("cup-11-over", cup)
    await studio.screenshot("cup-12-winner", studio.newest_message())
    winner, _ = studio.players_on(board)
    await studio.screenshot("cup-13-stats", await studio.slash("ttt stats", member=winner))
    powerful = studio.server.roles["Administrators"]
    await studio.screenshot("cup-14-bad-role", await studio.slash("ttt-cup new", role=powerful))
    await studio.slash("ttt-cup new")
    cup = studio.newest_message()
    await studio.press(ada, cup, "Start")
    await studio.screenshot("cup-15-too-few", cup)


async def large_cups(studio: Studio) -> None:
    """Show cups of 11 and of 64, a walkover, and a cup that is called off."""
    entrants = [studio.server.add_member(f"player_{number}") for number in range(1, 65)]
    for size in (11, 64):
        await studio.slash("ttt-cup new")
        cup = studio.newest_message()
        for member in entrants[:size]:
            await studio.press(member, cup, "Join")
        await studio.screenshot(f"cup-of-{size}-1-joined", cup)
        await studio.press(studio.ada, cup, "Start")
        await studio.screenshot(f"cup-of-{size}-2-started", cup)
        board = studio.newest_message()
        removed, _ = studio.players_on(board)
        await studio.slash("ttt-cup remove", member=removed)
        await studio.screenshot(f"cup-of-{size}-3-walkover", cup)
        await studio.screenshot(f"cup-of-{size}-4-walkover-board", board)
        question = await studio.slash("ttt-cup cancel")
        await studio.screenshot(f"cup-of-{size}-5-question", question)
        await studio.press(studio.ada, question, "Yes, call it off")
        await studio.screenshot(f"cup-of-{size}-6-called-off", cup)


async def games_channel(studio: Studio) -> None:
    """Show the settings of a games channel, its post on each day of a week, and a champion."""
    role = studio.server.roles["Champion"]
    await studio.slash("ttt-settings", reset="all")
    no_channel = await studio.slash("ttt-settings", champion_role=role)
    await studio.screenshot("channel-1-no-channel", no_channel)
    for winner, loser in [(studio.ada, studio.lin), (studio.sam, studio.moderator)] * 2:
        board = await studio.slash("tictactoe", by=winner, opponent=loser)
        await studio.play(board, X_WINS, (winner, loser))
    answer = await studio.slash("ttt-settings", channel=studio.channel)
    await studio.screenshot("channel-2-settings", answer)
    post = studio.newest_message()
    await studio.screenshot("channel-3-post", post)
    await studio.screenshot(
        "channel-4-puzzle", await studio.press(studio.ada, post, "Today's puzzle")
    )
    await studio.screenshot("channel-5-stats", await studio.slash("ttt stats", private=True))

    for day in range(7):
        await _skip_to(studio, end_of_day(studio.app.clock.now()))
        await studio.screenshot(f"channel-6-day-{day}", studio.newest_message())
    await _skip_to(studio, end_of_month(month_of(studio.app.clock.now())))
    await studio.screenshot("channel-7-new-month", studio.newest_message())
    await _skip_to(studio, studio.app.clock.now() + MINUTE)
    await studio.screenshot("channel-8-champions", studio.newest_message())


async def _skip_to(studio: Studio, time: int) -> None:
    """Set the clock of the bot's machine forward, and let it do what has come due."""
    clock = studio.app.clock
    machine = clock.machine
    ahead = time - clock.now()
    clock.machine = lambda: machine() + ahead
    await studio.env.advance_time(3)


# Each scene starts from the games and standings that the earlier ones left.
SCENES = [
    classic,
    modes,
    other_marks,
    in_each_language,
    lists,
    daily_puzzles,
    first_win,
    endings,
    slips_and_refusals,
    cups,
    large_cups,
    games_channel,  # last, since it sets the bot's clock forward
]


async def main(folder: Path, prefixes: list[str]) -> None:
    """Play through every scene, and save the screenshots in `folder`."""
    folder.mkdir(parents=True, exist_ok=True)
    # Otherwise SimCord would look for a browser that Playwright downloads.
    BrowserType.launch = partialmethod(BrowserType.launch, executable_path=shutil.which("chromium"))
    with TemporaryDirectory() as scratch:
        async with simulated_server("ada") as server:
            bot = make_bot(server.env, Path(scratch))
            await server.start(bot)
            studio = Studio(server, bot, folder, prefixes)
            for scene in SCENES:
                await scene(studio)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="where the PNG files go")
    parser.add_argument("only", nargs="*", help="take only those whose names start with these")
    args = parser.parse_args()
    asyncio.run(main(args.folder, prefixes=args.only))
