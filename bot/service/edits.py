"""Works out what to store about a game after Discord has confirmed or rejected a board's edit.

A change that has to be shown is stored with its board stale, and due again after RETRY. So an
edit that fails with no clear answer needs no record: the loop will repeat it.
"""

from ..game.clock import GRACE, RETRY, SECOND
from ..game.game import Game
from ..game.refusals import Refused, Why
from ..game.timers import with_board_out_of_reach, with_next_due_time
from ..store import games
from ..store.rows import Transaction
from .changes import Change

_SHORTEST_RESTART = 3 * SECOND  # from one process's last edit to the next process's start
_LONG_AGO = 1  # a time that has passed by any clock


def lock_game(
    tx: Transaction, game_id: int, last_edit: Game | None, jumped_forward: int = 0
) -> Game:
    """Lock a game, and bring it up to date with what this process has not stored yet.

    `last_edit` is the game as `confirmed` or `rejected` last returned it.
    `jumped_forward` is how far the clock has jumped since the stored times were adjusted.
    """
    game = games.lock(tx, game_id)
    if game is None:
        raise Refused(Why.NO_SUCH_GAME)
    if last_edit and last_edit.version == game.version:
        game = game._replace(message=last_edit.message)
    if jumped_forward and game.board_is_stale and game.message.due_at:
        game = game.with_message(due_at=game.message.due_at + jumped_forward)
    return game


def confirmed(change: Change, now: int, process_started: int = 0) -> Game:
    """Return a change's game as it should be stored, now that its board has been edited."""
    game = change.game
    sent_at = (game.message.due_at or 0) - RETRY
    if change.before and change.before.has_unconfirmed_edit:
        wait = _time_left_for_late_edit(change.before, sent_at, now, process_started)
        if wait > 0:  # the earlier edit may still cover this one, so the board stays stale
            return game.with_message(due_at=now + wait)
    if sent_at > now + GRACE:  # the clock has since been set back, so the shown deadline is wrong
        return game.with_message(due_at=_LONG_AGO)
    # The player could not see the board while the edit was on its way, so they get that time.
    delay = min(max(now - sent_at, 0), RETRY)
    return with_next_due_time(game.with_message(shown_version=game.version), delay)


def rejected(change: Change, now: int, board_is_gone: bool) -> Game:
    """Return a change's game as it should be stored, now that Discord has rejected its edit.

    If the board already shows the current turn, and can still be pressed, the game plays on.
    """
    if change.game.ending or (_shows_current_turn(change) and not board_is_gone):
        return confirmed(change, now)
    return with_board_out_of_reach(change.game, now)


def _time_left_for_late_edit(before: Game, sent_at: int, now: int, process_started: int) -> int:
    """Return for how much longer Discord might apply the unconfirmed edit of `before`."""
    wait = min((before.message.due_at or 0) - sent_at, RETRY)
    if before.clock.moved_at < process_started:
        # The last process may have sent it. If this machine's clock is fast, the stored time
        # seems to have passed, so count from our own start as well.
        wait = max(wait, process_started - _SHORTEST_RESTART + RETRY - now)
    return wait


def _shows_current_turn(change: Change) -> bool:
    """Return whether the board, as it was before a change, shows the same turn as after it."""
    before = change.before
    if before is None or before.board_is_stale:
        return False
    return before.moves == change.game.moves and before.accepted == change.game.accepted
