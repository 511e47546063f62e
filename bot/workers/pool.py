"""Runs searches off the event loop: quick ones in a thread, and long ones in worker processes."""

import asyncio
from collections.abc import Callable, Sequence
from functools import partial
from random import Random
from typing import Any, TypeVar, cast

from ..core.computer import choose_move
from ..core.levels import Level
from ..core.puzzle import Puzzle, Verdict, judge
from ..core.review import Review, review
from ..core.search.node import MAX_SOLVABLE_SQUARES
from ..game.game import Game
from .cores import usable_cores
from .worker import ProcessWorker, ThreadWorker

T = TypeVar("T")

MAX_PROCESSES = 4
MAX_CACHED_REVIEWS = 256

TARGET_SECONDS = 1.2  # the aim for a search's wait in the queue and its run together
MAX_SEARCH_SECONDS = 1.0
MIN_SEARCH_SECONDS = 0.01


class SearchPool:
    """Finds the computer's moves, reviews games and judges moves in puzzles.

    Use it with `async with`. It starts no thread or process until a search needs one.
    """

    def __init__(self) -> None:
        spare_cores = usable_cores() - 1  # one is left for answering presses
        process_count = max(1, min(MAX_PROCESSES, spare_cores))
        self._process_workers = [ProcessWorker() for _ in range(process_count)]
        self._process_queue = _SearchQueue(self._process_workers)
        self._thread_queue = _SearchQueue([ThreadWorker()])
        # The searches in flight, by the game's id and its number of moves.
        self._move_tasks: dict[tuple[int, int], asyncio.Task[int]] = {}
        # The latest reviews, finished or in flight, by the game's id. The oldest comes first.
        self._review_tasks: dict[int, asyncio.Task[Review]] = {}

    async def __aenter__(self) -> "SearchPool":
        return self

    async def __aexit__(self, *_: object) -> None:
        tasks: list[asyncio.Task[Any]] = [*self._move_tasks.values(), *self._review_tasks.values()]
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
        await self._thread_queue.close()
        await self._process_queue.close()

    def find_move(self, game: Game) -> asyncio.Task[int]:
        """Return a task that finds the computer's square. Callers share a search in flight."""
        move_count = len(game.moves)
        key = (game.id, move_count)
        if key not in self._move_tasks:
            level = cast(Level, game.seats.level)
            rng = Random(game.id + move_count)
            search = partial(choose_move, game.board, level, rng)
            task = asyncio.create_task(self._queue_for_move(game).run(search))
            task.add_done_callback(lambda _: self._move_tasks.pop(key))
            self._move_tasks[key] = task
        return self._move_tasks[key]

    async def review(self, game: Game) -> Review:
        """Return the review of a game. The latest reviews are cached, so each is computed once."""
        if game.id not in self._review_tasks:
            self._start_review(game)
        try:
            return await asyncio.shield(self._review_tasks[game.id])
        except Exception:
            self._review_tasks.pop(game.id, None)  # so that the next request tries again
            raise

    async def judge(self, puzzle: Puzzle, played: tuple[int, ...], square: int) -> Verdict:
        """Judge a move in a puzzle. That is quick and cached, so it runs in the thread."""
        return await self._thread_queue.run(lambda _seconds: judge(puzzle, played, square))

    def _start_review(self, game: Game) -> None:
        """Start to review a game and cache the task, dropping the oldest if the cache is full."""
        search = partial(review, game.variant or game.mode, game.moves)
        queue = self._thread_queue if _has_small_board(game) else self._process_queue
        self._review_tasks[game.id] = asyncio.create_task(queue.run(search))
        if len(self._review_tasks) > MAX_CACHED_REVIEWS:
            oldest_game_id = next(iter(self._review_tasks))
            del self._review_tasks[oldest_game_id]

    def _queue_for_move(self, game: Game) -> "_SearchQueue":
        """Return the queue that should find the computer's move in this game."""
        level = game.seats.level
        if _has_small_board(game) or level in ("easy", "medium"):
            return self._thread_queue
        if level == "master":
            return self._process_queue
        # One search at `hard` is quick, but a stream of them in the thread delays every press.
        has_running_process = any(worker.is_running() for worker in self._process_workers)
        if has_running_process or self._thread_queue.is_busy():
            return self._process_queue
        return self._thread_queue


def _has_small_board(game: Game) -> bool:
    """Return whether the game's board is small enough to be solved outright."""
    return len(game.board.cells) <= MAX_SOLVABLE_SQUARES


class _SearchQueue:
    """Hands searches to a group of workers. The more searches wait, the less time each gets."""

    def __init__(self, workers: Sequence[ThreadWorker]) -> None:
        self._workers = workers
        # The worker used last is used next, so no more processes start than are busy at once.
        self._idle_workers: asyncio.LifoQueue[ThreadWorker] = asyncio.LifoQueue()
        for worker in workers:
            self._idle_workers.put_nowait(worker)
        self._waiting_searches = 0

    def is_busy(self) -> bool:
        """Return whether a new search would have to wait for a worker."""
        return self._idle_workers.empty()

    async def run(self, search: Callable[[float], T]) -> T:
        """Wait for a worker, and return `search(seconds)`, where `seconds` is its time budget."""
        loop = asyncio.get_running_loop()
        deadline = loop.time() + TARGET_SECONDS
        self._waiting_searches += 1
        try:
            worker = await self._idle_workers.get()
        finally:
            self._waiting_searches -= 1
        try:
            seconds = self._time_budget(seconds_left=deadline - loop.time())
            return await worker.run(search, seconds)
        finally:
            self._idle_workers.put_nowait(worker)

    async def close(self) -> None:
        """Wait for the running searches to end, and stop the workers."""
        for worker in self._workers:
            await worker.close()

    def _time_budget(self, seconds_left: float) -> float:
        """Return one search's share of `seconds_left`, given how many others wait behind it."""
        waiting_per_worker = self._waiting_searches / len(self._workers)
        share = seconds_left / (1 + waiting_per_worker)
        return max(MIN_SEARCH_SECONDS, min(MAX_SEARCH_SECONDS, share))
