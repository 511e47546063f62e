"""Simulated members who run cups: they join, play each board, and now and then leave."""

import asyncio
import itertools
import time
from dataclasses import replace
from random import Random

from bench.driver import DEFERRED_UPDATE
from bench.soak.cup_judge import SeenCup
from bench.soak.players import MEMBER_COUNT, Players
from tests.standin.message import Message
from tests.standin.payloads import ADA, EVENTS_MANAGER
from tests.standin.server import Exchange

ORGANISER = 3  # a member who is in no game
SIZES = (2, 3, 3, 4, 5, 6, 8, 11)
MODE_WEIGHTS = {"classic": 6, "vanishing": 2, "five": 2}
FIRST_CHANNEL = 10_000
STUCK_SECONDS = 300  # a cup with no new message for this long is left for the judge

START_BY_BUTTON_CHANCE = 0.8
LEAVE_CHANCE = 0.01  # this and the next are for each second of a cup
DELETE_BRACKET_CHANCE = 0.005


class Cups:
    """Runs the soak's cups, each in a channel of its own. `seen` holds them for the judge."""

    def __init__(self, players: Players) -> None:
        self.players = players
        self.discord = players.discord
        self.seen: dict[int, SeenCup] = {}  # by channel
        self._channels = itertools.count(FIRST_CHANNEL)
        players.also_on_edit = self._on_edit

    async def run_table(self, table_number: int, seed: int) -> None:
        """Run one cup after another, until the other tables have started enough games."""
        rng = Random(f"{seed} cups {table_number}")
        while not self.players.have_started_all_games():
            channel = next(self._channels)
            cup = SeenCup(channel)
            self.seen[channel] = cup
            await self._open(cup, rng)
            await self._enter(cup, rng)
            await self._play(cup, rng)

    def _on_edit(self, message: Message) -> None:
        cup = self.seen.get(message.place.channel)
        if cup and not message.private:
            cup.record(message)

    async def _open(self, cup: SeenCup, rng: Random) -> None:
        """Use /ttt-cup new, again and again until the cup's message appears."""
        place = replace(EVENTS_MANAGER, channel=cup.channel)
        (mode,) = rng.choices(list(MODE_WEIGHTS), weights=list(MODE_WEIGHTS.values()))
        while not cup.brackets:
            command = await self.discord.command(
                ORGANISER, "ttt-cup new", place, mode=mode, minutes=1
            )
            await self.players.wait_for_answer(command, rng)
            await asyncio.sleep(1)

    async def _enter(self, cup: SeenCup, rng: Random) -> None:
        """Have some members press Join at once, and perhaps the organiser Start."""

        async def join(member: int) -> None:
            press = await self._press(member, cup, "Join", rng)
            await asyncio.sleep(0.5)  # a refusal may follow a slow answer
            if press and press.response_type == DEFERRED_UPDATE:
                cup.answered_joins[member] = press

        numbers = rng.sample(range(MEMBER_COUNT), rng.choice(SIZES))
        await asyncio.gather(*[join(ADA + number) for number in numbers])
        if rng.random() < START_BY_BUTTON_CHANCE:
            await self._press(ORGANISER, cup, "Start", rng)

    async def _play(self, cup: SeenCup, rng: Random) -> None:
        """Play each board as it appears, until the cup has ended."""
        playing: dict[int, asyncio.Task[None]] = {}
        while not cup.has_ended and time.monotonic() < cup.last_message_at + STUCK_SECONDS:
            for board in cup.boards:
                if board.id not in playing:
                    game = self.players.play(board, board.players[1], Random(rng.random()))
                    playing[board.id] = asyncio.create_task(game)
            if cup.boards and rng.random() < LEAVE_CHANCE:
                await self._leave(cup, rng.choice(cup.boards[-1].players), rng)
            if "Leave" in cup.brackets[-1].controls and rng.random() < DELETE_BRACKET_CHANCE:
                cup.brackets[-1].deleted = True
            await asyncio.sleep(1)
        await asyncio.gather(*playing.values())

    async def _leave(self, cup: SeenCup, member: int, rng: Random) -> None:
        """Press Leave, and say yes to the question."""
        press = await self._press(member, cup, "Leave", rng)
        for question in press.messages if press else []:
            if question.buttons:
                cup.leavers.add(member)
                yes = await self.discord.press(member, question, "Yes, leave")
                await self.players.wait_for_answer(yes, rng)

    async def _press(self, member: int, cup: SeenCup, label: str, rng: Random) -> Exchange | None:
        """Press a button on a cup's message, if it is there."""
        message = cup.brackets[-1]
        if message.deleted or label not in message.controls:
            return None
        press = await self.discord.press(member, message, label)
        await self.players.wait_for_answer(press, rng)
        return press
