"""What members and organisers can do with a cup. Each change makes the cup's post due."""

from typing import NamedTuple

from ..game.clock import HOUR, LONG_AGO
from ..game.cup import Caller, Cup, CupEnding
from ..game.game import Game
from ..game.refusals import Refused, Why
from ..game.seats import OPEN, Seats
from ..game.settings import TimeLimits
from ..store import counters, cups, erasures, locks, posts, tables
from ..store.rows import Transaction
from . import limits, matches
from .matches import CupState


class Entry(NamedTuple):
    """A member has joined a cup."""

    seat_taken_in: Game  # a game like those that they will play, for the seat checks


def create(tx: Transaction, cup: Cup) -> None:
    """Store a new cup and its post. Refuse if its channel already has a cup."""
    locks.channel(tx, cup.post.channel_id)
    if other := cups.post_in_channel(tx, cup.post.channel_id):
        raise Refused(Why.CUP_ALREADY_HERE, boards=[other.message])
    posts.save(tx, cup.post)
    cups.save(tx, cup)


def join(tx: Transaction, cup_id: int, member: int, now: int) -> Entry:
    """Add a member to a cup that has not started."""
    _check_may_join(tx, cup_id, member, now)
    cup = _lock_open(tx, cup_id).cup
    _store(tx, cup.with_player(member))
    game = Game(
        id=cup.id,
        mode=cup.mode,
        seats=Seats(x=member, o=OPEN, challenger=1),
        clock=cup.settings.new_clock(TimeLimits()),
        message=cup.post.message,
    )
    return Entry(game)


def leave_before_start(tx: Transaction, cup_id: int, member: int) -> bool:
    """Take a member out of a cup, and return True. If it has started, only return False."""
    cup = _lock_with_player(tx, cup_id, member).cup
    if cup.bracket:
        return False
    _store(tx, cup.without_player(member))
    return True


def leave(tx: Transaction, cup_id: int, member: int) -> list[Game]:
    """Take a member out of a cup. Return any game of theirs that is in progress."""
    return _take_out(tx, _lock_with_player(tx, cup_id, member), member)


def start(tx: Transaction, cup_id: int, caller: Caller) -> None:
    """Start a cup before its time."""
    cup = _lock_open(tx, cup_id).cup
    cup.check_run_by(caller)
    cup.check_not_started()
    _store(tx, matches.started(tx, cup))


def id_to_run(tx: Transaction, channel_id: int, caller: Caller) -> int:
    """Return the id of a channel's cup. Refuse if it has none, or the caller may not run it."""
    post = cups.post_in_channel(tx, channel_id)
    if post is None:
        raise Refused(Why.NO_CUP_HERE)
    _lock_open(tx, post.id).cup.check_run_by(caller)
    return post.id


def remove(tx: Transaction, cup_id: int, member: int, now: int) -> list[Game]:
    """Take a member out of a cup for good. Return any game of theirs that is in progress."""
    state = _lock_open(tx, cup_id)
    if not state.cup.has_player(member):
        raise Refused(Why.MEMBER_NOT_IN_CUP, member=member)
    if state.cup.bracket is None:
        counters.add(tx, f"removed {cup_id} {member}", now, expires=state.cup.starts_at + HOUR)
    return _take_out(tx, state, member)


def cancel(tx: Transaction, cup_id: int, caller: Caller) -> list[Game]:
    """Call a cup off. Return its games that are in progress."""
    cup, in_progress = _lock_open(tx, cup_id)
    cup.check_run_by(caller)
    _store(tx, cup._replace(ending=CupEnding.CANCELLED))
    return in_progress


def take_out_banned(tx: Transaction, guild_id: int, member: int) -> list[int]:
    """Take a member out of every cup in a server, and return the ids of those cups."""
    cup_ids = cups.lock_ids_naming(tx, member, guild_id)
    for cup_id in cup_ids:
        _take_out(tx, matches.lock_cup(tx, cup_id), member)
    return cup_ids


def forget(tx: Transaction, member: int) -> list[int]:
    """Take a member and their id out of every cup, and return the ids of those cups."""
    cup_ids = cups.lock_ids_naming(tx, member)
    for cup_id in cup_ids:
        _store(tx, matches.lock_cup(tx, cup_id).cup.without_trace_of(member))
    erasures.mark(tx, tables.cups)
    return cup_ids


def _check_may_join(tx: Transaction, cup_id: int, member: int, now: int) -> None:
    """Refuse a member who may not join. This takes no lock, since joins come in a rush."""
    cup = cups.get(tx, cup_id)
    if cup is None or cup.is_over:
        raise Refused(Why.CUP_OVER)
    limits.check_not_banned(tx, cup.post.guild_id, member)
    cup.check_can_take(member)  # so a member who is being removed right now is refused too
    if counters.get(tx, f"removed {cup_id} {member}", now).total:
        raise Refused(Why.REMOVED_FROM_CUP)


def _lock_open(tx: Transaction, cup_id: int) -> CupState:
    """Lock a cup, and refuse one that has ended."""
    state = matches.lock_cup(tx, cup_id)
    if state.cup.is_over:
        raise Refused(Why.CUP_OVER)
    return state


def _lock_with_player(tx: Transaction, cup_id: int, member: int) -> CupState:
    """Lock a cup, and refuse a member who is not in it."""
    state = _lock_open(tx, cup_id)
    if not state.cup.has_player(member):
        raise Refused(Why.NOT_IN_CUP)
    return state


def _take_out(tx: Transaction, state: CupState, member: int) -> list[Game]:
    _store(tx, state.cup.without_player(member))
    return [game for game in state.games if game.seats.has(member)]


def _store(tx: Transaction, cup: Cup) -> None:
    matches.store(tx, cup)
    if cup.post.due_at != LONG_AGO:
        posts.make_due(tx, cup.id)
