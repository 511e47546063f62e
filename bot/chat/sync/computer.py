"""Gets the computer's move from the search pool, as an action to run on its game."""

from functools import partial

from ...game.game import Game
from ...service import play
from ...service.changes import Action, Change
from ...workers.pool import SearchPool
from ..clock import DiscordClock

QUICK_SECONDS = 1.5  # a move found by then is shown in the same answer as the member's own


class Computer:
    """The computer as a player. Asking twice about one position starts only one search."""

    def __init__(self, searches: SearchPool, clock: DiscordClock) -> None:
        self._searches = searches
        self._clock = clock

    async def move(self, game: Game) -> Action[Change | None]:
        """Wait for the computer's move, and return the action that plays it."""
        return _playing(game, await self._searches.find_move(game))

    async def quick_move(self, game: Game, age: float) -> Action[Change | None] | None:
        """Return the action that plays the computer's move, or None if it is not found quickly.

        `age` is how many seconds the interaction that is waiting has already taken.
        """
        search = self._searches.find_move(game)
        await self._clock.wait(search, QUICK_SECONDS - age)
        if not search.done() or search.exception():
            return None
        return _playing(game, search.result())


def _playing(game: Game, square: int) -> Action[Change | None]:
    return partial(play.computer_move, after_moves=game.moves, square=square)
