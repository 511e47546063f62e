"""Works out what to store about a game after Discord has confirmed or rejected a board's edit.

A change that has to be shown is stored with its board stale, and due again after RETRY. So an
edit that fails with no clear answer needs no record: the loop will repeat it.
"""

from ..game.clock import GRACE, LONG_AGO, RETRY
from ..game.game import Game
from ..game.refusals import Refused, Why
from ..game.timers import with_board_out_of_reach, with_next_due_time
from ..store import games
from ..store.rows import Transaction
from .changes import Change


def lock_game(tx: Transaction, game_id: int, last_edit: Game | None) -> Game:
    """Lock a game, and bring it up to date with what this process has not stored yet.

    `last_edit` is the game as `confirmed` or `rejected` last returned it.
    """
    game = games.lock(tx, game_id)
    if game is None:
        raise Refused(Why.NO_SUCH_GAME)
    if last_edit and last_edit.version == game.version:
        game = game._replace(message=last_edit.message)
    return game


def confirmed(change: Change, now: int, steady_for: int) -> Game:
    """Return a change's game as it should be stored, now that its board has been edited.

    `steady_for` is the time since the clock last jumped, or else since the last process stopped.
    """
    game = change.game
    sent_at = (game.message.due_at or 0) - RETRY
    if change.before and change.before.has_unconfirmed_edit:
        wait = _time_left_for_late_edit(change.before, sent_at, steady_for)
        if wait > 0:  # the earlier edit may still cover this one, so the board stays stale
            return game.with_message(due_at=now + wait)
    if sent_at > now + GRACE:  # the clock has since been set back, so the shown deadline is wrong
        return game.with_message(due_at=LONG_AGO)
    # The player could not see the board while the edit was on its way, so they get that time.
    delay = min(max(now - sent_at, 0), RETRY)
    return with_next_due_time(game.with_message(shown_version=game.version), delay)


def rejected(change: Change, now: int, steady_for: int, board_is_gone: bool) -> Game:
    """Return a change's game as it should be stored, now that Discord has rejected its edit.

    If the board already shows the current turn, and can still be pressed, the game plays on.
    """
    if change.game.ending or (_shows_current_turn(change) and not board_is_gone):
        return confirmed(change, now, steady_for)
    return with_board_out_of_reach(change.game, now)


def _time_left_for_late_edit(before: Game, sent_at: int, steady_for: int) -> int:
    """Return for how much longer Discord might apply the unconfirmed edit of `before`."""
    stored_wait = min((before.message.due_at or 0) - sent_at, RETRY)
    # Another clock may have stored that time, and then the edit may be as recent as this clock.
    return max(stored_wait, RETRY - steady_for)


def _shows_current_turn(change: Change) -> bool:
    """Return whether the board, as it was before a change, shows the same turn as after it."""
    before = change.before
    if before is None or before.board_is_stale:
        return False
    return before.moves == change.game.moves and before.accepted == change.game.accepted
