"""Simulated members who play as people do: they wait until the board shows their turn."""

import asyncio
import re
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from random import Random

from bench.driver import DEFERRED_UPDATE, UPDATE_MESSAGE
from bench.soak.disruptions import Disruptions
from bench.soak.judge import CATCH_UP_SECONDS, OVER, Judge, Press, View, is_on_the_clock
from tests.standin.message import Message
from tests.standin.payloads import ADA, HERE
from tests.standin.server import Discord, Exchange
from tictactoe_bot.core.modes import MODES

MODE_WEIGHTS = {"classic": 50, "vanishing": 24, "five": 20, "ultimate": 6}  # long games are rarer
MEMBER_COUNT = 1000
ONLOOKER = 2  # a member who is in no game
TABLES_PER_CHANNEL = 5
MOVES_TO_BE_BINDING = 2

REMATCH_CHANCE = 0.1  # for each board
WALK_AWAY_CHANCE = 0.004  # before each look at the board
GIVE_UP_CHANCE = 0.003  # this and the rest are for each press
GIVE_UP_OR_EXTRA_PRESS_CHANCE = 0.03
FAILED_ANSWER_CHANCE = 0.005
REPEATED_EVENT_CHANCE = 0.01
RETRY_UNANSWERED_CHANCE = 0.5

LATE_PRESS_MARGIN_SECONDS = 0.3  # how long before the deadline a late press is made
LATE_PRESS_DELAY_SECONDS = 2.5  # how long its event takes to reach the bot
ANSWER_WAIT_SECONDS = 3.5


class Players:
    """Plays the soak's games, at many tables at once.

    A table plays one game after another. All tables draw their players from the same members.
    """

    def __init__(
        self, discord: Discord, judge: Judge, disruptions: Disruptions, games: int
    ) -> None:
        self.discord = discord
        self.judge = judge
        self.disruptions = disruptions
        self.games_to_start = games
        self._edit_events: dict[int, asyncio.Event] = {}  # by message id
        self.also_on_edit: Callable[[Message], None] = lambda message: None
        discord.on_edit = self._on_edit
        discord.on_edit_of_deleted = judge.record_edit
        discord.on_fault = judge.record_fault

    def have_started_all_games(self) -> bool:
        """Return whether enough games have been started."""
        return self.games_to_start <= 0

    async def run_table(self, table_number: int, seed: int) -> None:
        """Play one game after another, until enough have been started."""
        rng = Random(f"{seed} {table_number}")
        place = replace(
            HERE,
            channel=table_number // TABLES_PER_CHANNEL + 1,
            attach_files=table_number % 10 == 0,
        )
        while not self.have_started_all_games():
            await asyncio.sleep(rng.uniform(0, 2))
            challenger, opponent = (ADA + number for number in rng.sample(range(MEMBER_COUNT), 2))
            options = _choose_options(opponent, rng)
            command = await self.discord.command(challenger, "tictactoe", place, **options)
            await self.wait_for_answer(command, rng)
            board = command.original
            if board and board.squares and not board.private:
                self.games_to_start -= 1
                await self.play(board, opponent, rng)

    def _on_edit(self, message: Message) -> None:
        """Tell the judge of an edit, and wake the players of that board."""
        self.judge.record_edit(message)
        self.also_on_edit(message)
        if edited := self._edit_events.get(message.id):
            edited.set()

    async def play(self, board: Message, opponent: int, rng: Random) -> None:
        """Play to the end, or until somebody walks away and leaves the game to the clock."""
        edited = asyncio.Event()
        self._edit_events[board.id] = edited
        wants_rematch = rng.random() < REMATCH_CHANCE
        while rng.random() > WALK_AWAY_CHANCE:
            await asyncio.sleep(rng.uniform(0.1, 0.6))
            view = self.judge.views[board.id][-1]
            edited.clear()

            if view.progress == OVER:
                if not (wants_rematch and "Rematch" in board.controls):
                    break
                wants_rematch = False
                await self._agree_to_rematch(board, view.game_id, rng)
                continue
            if self.disruptions.pending_deletions and _can_be_lost_on_time(view):
                self._delete(board)
                break
            if "thinking" not in board.text:
                will_press_again = await self._take_turn(board, view, opponent, rng)
                if will_press_again:
                    continue

            try:  # nobody presses again until the board changes
                await asyncio.wait_for(edited.wait(), CATCH_UP_SECONDS)
            except TimeoutError:
                break
        if "Review" in board.controls:
            self.disruptions.finished_board = board
        del self._edit_events[board.id]

    async def _agree_to_rematch(self, board: Message, game_id: int, rng: Random) -> None:
        """Have each member at the top of the board press Rematch."""
        heading = board.text.splitlines()[0]
        for member in re.findall(r"<@(\d+)>", heading):
            press = await self.discord.press(int(member), board, f"ttt:rematch:{game_id}")
            await self.wait_for_answer(press, rng)

    def _delete(self, board: Message) -> None:
        """Delete a board, and tell the judge."""
        self.disruptions.pending_deletions -= 1
        board.deleted = True
        self.judge.deleted_at[board.id] = time.monotonic()

    async def _take_turn(self, board: Message, view: View, opponent: int, rng: Random) -> bool:
        """Have the member to move press, at the last moment if a late press is pending.

        Return whether they will go on without waiting for the board to change.
        """
        is_late = self.disruptions.pending_late_presses > 0 and _can_be_lost_on_time(view)
        if is_late:
            self.disruptions.pending_late_presses -= 1
            view = await self._wait_for_last_moment(board)
            if not _can_be_lost_on_time(view):
                return True

        member = view.member_to_move or opponent
        press = await self._press(member, board, view, rng, is_late=is_late)
        if _bot_failed(press) or "refused to show" in press.private:  # they were told to try again
            await asyncio.sleep(rng.uniform(1, 4))
            return True
        was_unanswered = press.response_type is None
        return was_unanswered and rng.random() < RETRY_UNANSWERED_CHANCE

    async def _wait_for_last_moment(self, board: Message) -> View:
        """Wait until just before a board's deadline, which may move. Return what it shows then."""
        views = self.judge.views[board.id]
        while time.monotonic() < views[-1].deadline - LATE_PRESS_MARGIN_SECONDS:
            await asyncio.sleep(0.02)
        return views[-1]

    async def _press(
        self, member: int, board: Message, view: View, rng: Random, *, is_late: bool
    ) -> Exchange:
        """Press a free square or, rarely, give up. Tell the judge what came of it."""
        button_ids = board.free
        roll = rng.random()
        if roll < GIVE_UP_CHANCE:
            # Until a game is binding it has no Resign, and its last button is usually Cancel.
            label = "Resign" if view.progress >= MOVES_TO_BE_BINDING else board.controls[-1]
            button_ids = [board.button_id(label)]
        elif roll < GIVE_UP_OR_EXTRA_PRESS_CHANCE:
            # A second tap, or an onlooker's press, comes at the same moment.
            await self.discord.press(rng.choice((member, ONLOOKER)), board, rng.choice(button_ids))

        pressed_at = time.monotonic()
        delay = asyncio.sleep(LATE_PRESS_DELAY_SECONDS) if is_late else None
        press = await self.discord.press(member, board, rng.choice(button_ids), on_the_way=delay)
        await self.wait_for_answer(press, rng)
        if press.response_type in (DEFERRED_UPDATE, UPDATE_MESSAGE) and "resign" in button_ids[0]:
            await self._confirm_resignation(member, press)
        if is_late:  # a refusal may follow the answer
            await asyncio.sleep(0.4)

        self.judge.presses[view.game_id].append(
            Press(
                pressed_at=pressed_at,
                view=view,
                failed=_bot_failed(press),
                told_game_over="is over" in press.private,
            )
        )
        return press

    async def _confirm_resignation(self, member: int, press: Exchange) -> None:
        """Say yes to the question that follows a press on Resign."""
        await asyncio.sleep(1)
        for message in press.messages:
            if message.buttons:
                await self.discord.press(member, message, "Yes, resign")

    async def wait_for_answer(self, exchange: Exchange, rng: Random) -> None:
        """Wait as Discord's client does. Now and then, Discord fails or repeats the event."""
        if rng.random() < FAILED_ANSWER_CHANCE:
            self.disruptions.fail_next_answer(rng)
        if rng.random() < REPEATED_EVENT_CHANCE:
            self.disruptions.counts["repeated events"] += 1
            await self.discord.deliver(exchange)
        with suppress(TimeoutError):
            await asyncio.wait_for(exchange.answered.wait(), ANSWER_WAIT_SECONDS)
        exchange.event = {"type": exchange.event["type"]}  # this keeps the soak's memory down


def _choose_options(opponent: int, rng: Random) -> dict[str, int | str]:
    """Return random options for /tictactoe: a mode, and `opponent`, anyone or the computer."""
    (mode,) = rng.choices(list(MODES), weights=[MODE_WEIGHTS[mode] for mode in MODES])
    (against,) = rng.choices([{"opponent": opponent}, {}, {"level": "easy"}], weights=[8, 1, 1])
    return {"mode": mode} | against


def _bot_failed(press: Exchange) -> bool:
    """Return whether the bot answered that it was busy, or could not use its database."""
    return "busy" in press.private or "database" in press.private


def _can_be_lost_on_time(view: View) -> bool:
    """Return whether a view shows a binding game, with a member's clock running."""
    is_binding = view.progress >= MOVES_TO_BE_BINDING
    return is_binding and is_on_the_clock(view) and view.member_to_move is not None
