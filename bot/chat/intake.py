"""The door: every interaction is let in, told that the bot is busy, or ignored as a repeat.

Only a few are let in at each turn of the event loop. The gateway's socket then never
backs up, and how long an interaction has waited here is how far behind the bot is.
"""

import asyncio
from collections import OrderedDict, deque
from contextlib import suppress
from time import monotonic
from typing import TYPE_CHECKING

from bot.chat import buttons, languages, metrics, presses, shortcuts
from bot.chat.calls import Undelivered, call
from bot.chat.shortcuts import Event
from bot.core.refusals import Why

if TYPE_CHECKING:
    from bot.chat.client import Bot

BUSY_SECONDS = 0.5  # one that has waited longer is told "busy", which costs far less than a press
LOST_SECONDS = 2.5  # after this no answer would reach Discord in time

_PER_TURN = 4
_REMEMBERED = 2048
_PRESS = 3


class Intake:
    """Takes interactions from the gateway ahead of discord.py."""

    def __init__(self, bot: "Bot") -> None:
        self._bot = bot
        self._to_library = shortcuts.intercept(bot, self._receive)
        self._recent: OrderedDict[str, None] = OrderedDict()
        self.waiting: deque[tuple[float, Event]] = deque()
        self._next_turn: asyncio.Handle | None = None

    def _receive(self, event: Event) -> None:
        if event["id"] in self._recent:
            return
        self._recent[event["id"]] = None
        if len(self._recent) > _REMEMBERED:
            self._recent.popitem(last=False)
        self.waiting.append((monotonic(), event))
        if self._next_turn is None:
            self._turn()

    def _turn(self) -> None:
        self._next_turn = asyncio.get_running_loop().call_soon(self._turn) if self.waiting else None
        room = _PER_TURN
        while self.waiting and room:
            arrived, event = self.waiting.popleft()
            waited = monotonic() - arrived
            if waited > LOST_SECONDS or self._bot.workload.is_swamped:
                _count(event, "dropped")
                continue
            room -= 1
            if waited > BUSY_SECONDS or self._bot.workload.is_full:
                _count(event, "busy")
                self._bot.workload.spawn(
                    self._say_busy(event["id"], event["token"], event.get("locale", ""))
                )
            elif event["data"].get("custom_id", "").startswith(buttons.PREFIX):
                self._bot.workload.spawn(presses.on_press(shortcuts.press(self._bot, event)))
            else:
                self._to_library(event)

    async def _say_busy(self, interaction_id: str, token: str, locale: str) -> None:
        words = languages.language(locale).gettext(Why.BUSY.value)
        with suppress(Undelivered):
            await call(shortcuts.tell(self._bot, interaction_id, token, words))


def _count(event: Event, outcome: str) -> None:
    if event["type"] == _PRESS:
        metrics.PRESSES.labels(outcome).inc()
