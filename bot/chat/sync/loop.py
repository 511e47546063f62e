"""The loop: once a second it watches for outages, and visits what has come due."""

from typing import NamedTuple

from ...game.clock import MINUTE
from ...store.schedule import DueGame
from ..tasks import Tasks
from .daily_queue import DailyQueue
from .erasures import Erasures
from .gateway import Gateway
from .poller import Poller
from .posts import PostVisitor
from .visitor import Visitor

VISITS_PER_TICK = 50
MAX_VISITS_IN_FLIGHT = 2000


class Visitors(NamedTuple):
    """What deals with each kind of row that comes due."""

    games: Visitor
    cups: PostVisitor
    daily_posts: DailyQueue


class Loop:
    """Starts the work that each second calls for. A Ticker calls its `tick`."""

    def __init__(
        self, gateway: Gateway, poller: Poller, visitors: Visitors, erasures: Erasures, tasks: Tasks
    ) -> None:
        self._gateway = gateway
        self._poller = poller
        self._visitors = visitors
        self._erasures = erasures
        self._tasks = tasks
        self._is_polling = False
        self._visiting: set[int] = set()  # the ids of games

    async def tick(self) -> None:
        """Start this second's work in the background."""
        self._gateway.watch(send_heartbeats=self._poller.is_anything_due_within(MINUTE))
        self._erasures.tick()
        can_poll = self._gateway.has_ever_connected and not self._is_polling
        if can_poll and self._poller.should_poll(self._gateway.shards):
            self._is_polling = True
            self._tasks.spawn(self._visit_what_is_due())

    async def _visit_what_is_due(self) -> None:
        # A game that is being visited is still due, so the poll returns it again.
        already_visiting = set(self._visiting)
        limit = min(len(already_visiting) + VISITS_PER_TICK, MAX_VISITS_IN_FLIGHT)
        try:
            shards = self._gateway.shards
            poll = await self._poller.poll(shards, self._gateway.connected_shards, limit)
        finally:
            self._is_polling = False

        self._visitors.cups.visit_soon(*poll.due_post_ids.get("cup", []))
        self._visitors.daily_posts.fill(poll.due_post_ids.get("daily", []))
        new_games = [game for game in poll.due_games if game.id not in already_visiting]
        for game in new_games[: limit - len(already_visiting)]:
            self._visiting.add(game.id)
            self._tasks.spawn(self._visit(game, shards.shard_of(game.guild_id)))

    async def _visit(self, game: DueGame, shard: int) -> None:
        try:
            await self._visitors.games.visit(game, shard)
        finally:
            self._visiting.remove(game.id)
