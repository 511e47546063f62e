import asyncio

from bot.thinker import LEAST_SECONDS, MOST_SECONDS, WORKERS


async def test_the_more_searches_wait_the_less_each_thinks(thinker):
    assert await thinker._run(float) <= MOST_SECONDS  # as a search, float returns its budget
    budgets = await asyncio.gather(*(thinker._run(float) for _ in range(21 * WORKERS)))
    assert LEAST_SECONDS <= budgets[WORKERS] < MOST_SECONDS / 10
    assert len(thinker._pool._processes) <= WORKERS
