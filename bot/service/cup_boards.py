"""The boards of a cup's games. Such a game is stored first, and its board is posted afterwards.

Until then it has no due time. So the boards' loop leaves it alone, and nobody can lose it on time.
"""

from ..game.clock import RETRY
from ..game.game import Game
from ..game.timers import with_next_due_time
from ..store import games
from ..store.rows import Transaction
from .changes import Change, store_change


def prepare(tx: Transaction, game: Game, now: int) -> Game | None:
    """Return a game as its board should be sent now, or None if it no longer needs one."""
    if game.ending or game.message.id:
        return None
    game = game.with_new_turn(now).with_next_version()
    games.save(tx, game)
    return game


def may_be_posted(game: Game) -> bool:
    """Return whether a try at posting came before the latest change to a game with no board.

    A new game has the version 0. Each try adds one, and so does the game's ending.
    """
    return game.version > 1


def record(tx: Transaction, game: Game, now: int, message_id: int) -> Change | None:
    """Store the id of a board that has been sent, and start its clock."""
    if game.message.id:  # another process has had a press on it
        return None
    game = game.with_message(id=message_id)
    took = now - game.clock.moved_at
    if not may_be_posted(game) and 0 <= took <= RETRY:
        shown = with_next_due_time(game.with_message(shown_version=game.version), delay=took)
        games.save(tx, shown)
        return Change(None, shown)

    # This may be the board of an earlier try, whose deadline is out of date. If instead that board
    # could not be found, `earlier_id` makes a press turn it into a link to this one.
    change = store_change(tx, game, game.with_message(earlier_id=message_id - 1), now)
    return change if game.ending else change._replace(before=None)


def link_to_bracket(tx: Transaction, game: Game, now: int, bracket_id: int | None) -> Change | None:
    """Have a board link to the bracket's new message."""
    assert game.cup
    relinked = game._replace(cup=game.cup._replace(bracket_id=bracket_id))
    if game.message.out_of_reach:  # another rejected edit would start its wait again
        games.save(tx, relinked)
        return None
    return store_change(tx, game, relinked, now)
