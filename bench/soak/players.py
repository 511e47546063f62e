"""Members who play as people do: they wait until the board shows their turn."""

import asyncio
import re
import time
from contextlib import suppress
from dataclasses import replace
from random import Random

from bench.soak.judge import CATCH_UP, OVER, Judge, Press, View
from bench.soak.troubles import Troubles
from tests.standin.message import Message
from tests.standin.payloads import ADA, HERE
from tests.standin.server import Discord, Exchange
from tictactoe_bot.core.modes import MODES

WEIGHTS = {"classic": 50, "vanishing": 24, "five": 20, "ultimate": 6}  # long games are rarer
MEMBERS = 1000


class Players:
    """Tables that play one game after another, among members whom other tables use too."""

    def __init__(self, discord: Discord, judge: Judge, troubles: Troubles, games: int) -> None:
        self.discord, self.judge, self.troubles = discord, judge, troubles
        self.to_start = games
        self._edited: dict[int, asyncio.Event] = {}
        discord.on_edit, discord.on_fault = self._on_edit, judge.saw_fault
        discord.on_edit_of_deleted = judge.saw

    async def table(self, number: int, seed: int) -> None:
        """Play until enough games have been started."""
        rng = Random(f"{seed} {number}")
        place = replace(HERE, channel=number // 5 + 1, attach_files=number % 10 == 0)
        while self.to_start > 0:
            await asyncio.sleep(rng.uniform(0, 2))
            x, o = (ADA + member for member in rng.sample(range(MEMBERS), 2))
            (mode,) = rng.choices(list(MODES), [WEIGHTS[mode] for mode in MODES])
            against = rng.choices([{"opponent": o}, {}, {"level": "easy"}], [8, 1, 1])[0]
            start = await self.discord.command(x, "tictactoe", place, mode=mode, **against)
            await self._wait_for(start, rng)
            if start.original and start.original.squares and not start.original.private:
                self.to_start -= 1
                await self._play(start.original, o, rng)

    def _on_edit(self, message: Message) -> None:
        self.judge.saw(message)
        if edited := self._edited.get(message.id):
            edited.set()

    async def _play(self, board: Message, invited: int, rng: Random) -> None:
        """Play to the end, or until somebody walks away and leaves the game to the clock."""
        edited = self._edited[board.id] = asyncio.Event()
        rematch = rng.random() < 0.1
        while rng.random() > 0.004:
            await asyncio.sleep(rng.uniform(0.1, 0.6))
            view = self.judge.views[board.id][-1]
            edited.clear()
            if view.progress == OVER:
                if not (rematch and "Rematch" in board.controls):
                    break
                rematch = False
                for member in re.findall(r"<@(\d+)>", board.text.splitlines()[0]):
                    await self._wait_for(
                        await self.discord.press(int(member), board, f"ttt:rematch:{view.game}"),
                        rng,
                    )
            elif self.troubles.to_delete and _is_timed(view):
                self.troubles.to_delete -= 1
                board.deleted, self.judge.deleted[board.id] = True, time.monotonic()
                break
            elif "thinking" in board.text or not await self._move(board, view, invited, rng):
                try:  # they press no more until the board changes
                    await asyncio.wait_for(edited.wait(), CATCH_UP)
                except TimeoutError:
                    break
        if "Review" in board.controls:
            self.troubles.finished_board = board
        del self._edited[board.id]

    async def _move(self, board: Message, view: View, invited: int, rng: Random) -> bool:
        """Press once, and tell whether the player goes on without waiting for the board."""
        if late := self.troubles.to_press_late > 0 and _is_timed(view):
            self.troubles.to_press_late -= 1
            views = self.judge.views[board.id]
            while time.monotonic() < (view := views[-1]).deadline - 0.3:
                await asyncio.sleep(0.02)
            if not _is_timed(view):
                return True
        member, chance = view.mover or invited, rng.random()
        free = board.free
        if chance < 0.003:
            free = [board.button_id("Resign" if view.progress >= 2 else board.controls[-1])]
        elif chance < 0.03:  # an onlooker or a second tap comes at the same moment
            await self.discord.press(rng.choice((member, 2)), board, rng.choice(free))
        pressed_at = time.monotonic()
        delay = asyncio.sleep(2.5) if late else None
        press = await self.discord.press(member, board, rng.choice(free), on_the_way=delay)
        await self._wait_for(press, rng)
        if press.response_type in (6, 7) and "resign" in free[0]:
            await asyncio.sleep(1)
            for question in filter(lambda message: message.buttons, press.messages):
                await self.discord.press(member, question, "Yes, resign")
        if late:  # a refusal may follow the answer
            await asyncio.sleep(0.4)
        failed = bool(re.search("busy|database", press.private))
        self.judge.presses[view.game].append(
            Press(pressed_at, view, failed, "is over" in press.private)
        )
        if told_to_retry := failed or "refused to show" in press.private:
            await asyncio.sleep(rng.uniform(1, 4))
        return told_to_retry or (press.response_type is None and rng.random() < 0.5)

    async def _wait_for(self, exchange: Exchange, rng: Random) -> None:
        """Wait as Discord's client does, while Discord now and then errs or repeats itself."""
        if rng.random() < 0.005:
            self.troubles.spoil_an_answer(rng)
        if rng.random() < 0.01:
            self.troubles.counts["repeated events"] += 1
            await self.discord.deliver(exchange)
        with suppress(TimeoutError):
            await asyncio.wait_for(exchange.answered.wait(), 3.5)
        exchange.event = {"type": exchange.event["type"]}  # this keeps the soak's memory down


def _is_timed(view: View) -> bool:
    return 2 <= view.progress < OVER and bool(view.mover) and not view.patient
