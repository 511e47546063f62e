"""Runs searches off the event loop: brief ones in a thread, and long ones in worker processes."""

import asyncio
from collections.abc import Callable
from functools import partial
from random import Random
from typing import Any, TypeVar, cast

from ..core.computer import choose_move
from ..core.levels import Level
from ..core.puzzle import Puzzle, Verdict, judge
from ..core.review import Review, review
from ..core.search.node import SOLVABLE
from ..game.game import Game
from .worker import ProcessWorker, ThreadWorker, usable_cores

T = TypeVar("T")

MOST_PROCESSES = 4
MOST_SECONDS, LEAST_SECONDS = 1.0, 0.01
REVIEWS_KEPT = 256
ANSWER_SECONDS = 1.2  # the aim for waiting and searching together


class SearchPool:
    """Starts nothing until it is needed. Use with `async with`."""

    def __init__(self) -> None:
        processes = max(1, min(MOST_PROCESSES, usable_cores() - 1))  # the presses keep a core
        self._brief = _Queue([ThreadWorker()])
        self._processes = [ProcessWorker() for _ in range(processes)]
        self._long = _Queue([*self._processes])
        self._reviews: dict[int, asyncio.Task[Review]] = {}
        self._moves: dict[tuple[int, int], asyncio.Task[int]] = {}

    async def __aenter__(self) -> "SearchPool":
        return self

    async def __aexit__(self, *_: object) -> None:
        searches: list[asyncio.Task[Any]] = [*self._moves.values(), *self._reviews.values()]
        for search in searches:
            search.cancel()
        await asyncio.gather(*searches, return_exceptions=True)
        for worker in self._brief.workers + self._long.workers:
            await worker.close()

    def move(self, game: Game) -> asyncio.Task[int]:
        """Find the computer's square, or join the search that is already finding it."""
        key = game.id, len(game.moves)
        if key not in self._moves:
            level = cast(Level, game.seats.level)
            search = partial(choose_move, game.board, level, Random(sum(key)))
            self._moves[key] = asyncio.create_task(self._queue_for(game).run(search))
            self._moves[key].add_done_callback(lambda _: self._moves.pop(key))
        return self._moves[key]

    async def review(self, game: Game) -> Review:
        """Return the review of a game. The latest are kept, so that each is worked out once."""
        if game.id not in self._reviews:
            search = partial(review, game.variant or game.mode, game.moves)
            queue = self._brief if _is_small(game) else self._long
            self._reviews[game.id] = asyncio.create_task(queue.run(search))
            if len(self._reviews) > REVIEWS_KEPT:
                del self._reviews[next(iter(self._reviews))]
        try:
            return await asyncio.shield(self._reviews[game.id])
        except Exception:
            self._reviews.pop(game.id, None)
            raise

    async def judge(self, puzzle: Puzzle, played: tuple[int, ...], square: int) -> Verdict:
        """Judge a move in a puzzle, which is brief and cached."""
        return await self._brief.run(lambda _seconds: judge(puzzle, played, square))

    def _queue_for(self, game: Game) -> "_Queue":
        """One search at `hard` is brief, but a stream of them in a thread delays every press."""
        if _is_small(game) or game.seats.level in ("easy", "medium"):
            return self._brief
        crowded = self._brief.is_busy() or any(each.is_running() for each in self._processes)
        return self._long if game.seats.level == "master" or crowded else self._brief


def _is_small(game: Game) -> bool:
    return len(game.board.cells) <= SOLVABLE


class _Queue:
    """Hands searches to its workers, and gives each less time the more of them wait."""

    def __init__(self, workers: list[ThreadWorker]) -> None:
        self.workers = workers
        # The last one used is the next, so that no more processes start than are busy together.
        self._free: asyncio.LifoQueue[ThreadWorker] = asyncio.LifoQueue()
        self._waiting = 0
        for worker in workers:
            self._free.put_nowait(worker)

    def is_busy(self) -> bool:
        return self._free.empty()

    async def run(self, search: Callable[[float], T]) -> T:
        loop = asyncio.get_running_loop()
        due = loop.time() + ANSWER_SECONDS
        self._waiting += 1
        try:
            worker = await self._free.get()
        finally:
            self._waiting -= 1
        try:
            share = (due - loop.time()) / (1 + self._waiting / len(self.workers))
            return await worker.run(search, max(LEAST_SECONDS, min(MOST_SECONDS, share)))
        finally:
            self._free.put_nowait(worker)
