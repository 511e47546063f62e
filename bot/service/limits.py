"""The limits that keep challenges from becoming spam."""

from ..game.clock import DAY, HOUR, MINUTE, SECOND
from ..game.ending import Reason
from ..game.game import Game
from ..game.refusals import Refused, Why
from ..game.settings import ServerSettings
from ..store import bans, counters, games, locks, opt_outs
from ..store.rows import Transaction

MAX_WAITING = 3
MAX_OPEN = 10
COOLDOWN = MINUTE
COOLDOWN_GROWTH = 5  # each further decline by the same person multiplies the wait, up to a day
DECLINE_MEMORY = 2 * DAY
MAX_UNPLAYED, UNPLAYED_WINDOW = 5, HOUR  # this many challenges can come to nothing in this time
ABANDONED = 10 * MINUTE  # a game that has been still for this long takes no place in its channel
POSTING = 4 * SECOND  # a board that has not appeared by then never will
WITHDRAWAL_MEMORY = HOUR  # after this long without one, a withdrawal is a first again


def check_challenge(tx: Transaction, game: Game, theirs: list[Game], now: int) -> None:
    """Refuse a new game that its challenger, whose open games are `theirs`, may not start."""
    member, opponent = game.seats.of(game.seats.challenger), game.seats.of(game.seats.invited)
    waiting = [mine for mine in theirs if not mine.accepted and is_visible(mine, now)]
    waiting.sort(key=lambda mine: mine.clock.deadline or 0)
    check_not_banned(tx, game.message.guild_id, member, opponent)
    if opponent > 0:
        if opt_outs.exists(tx, opponent):
            raise Refused(Why.OPTED_OUT, member=opponent)
        for mine in waiting:
            if mine.seats.has(opponent):
                raise _in_the_way(Why.ALREADY_WAITING, [mine], opponent)
        if (cooldown := counters.get(tx, f"cooldown {member} {opponent}", now)).total:
            raise Refused(Why.TOO_SOON, member=opponent, when=cooldown.expires)
        if (unplayed := counters.get(tx, f"unplayed {member}", now)).total >= MAX_UNPLAYED:
            raise Refused(Why.TOO_MANY_UNPLAYED, when=unplayed.expires)
    if not game.accepted and len(waiting) >= MAX_WAITING:
        raise _in_the_way(Why.TOO_MANY_WAITING, waiting, member)


def check_not_banned(tx: Transaction, guild_id: int, member: int, opponent: int = 0) -> None:
    """Refuse if either of the two may not play in this server."""
    banned = bans.among(tx, guild_id, (member, opponent))
    if member in banned:
        raise Refused(Why.BANNED, member=member)
    if opponent in banned:
        raise Refused(Why.OPPONENT_BANNED, member=opponent)


def open_games(tx: Transaction, member: int) -> list[Game]:
    """Return the games that count against `member`. A challenge to them is not yet theirs."""
    return [game for game in games.open_of(tx, member) if member in _holders(game)]


def check_room(theirs: list[Game], member: int, private: bool = False) -> Game | None:
    """Refuse if `member` has no room for another game. Return any that has to give up its place.

    With `private`, the refusal goes to someone else, and so links no boards.
    """
    if len(theirs) < MAX_OPEN:
        return None
    # A host may have a stake on its game, which its player must not be able to walk away from.
    if practice := [
        game for game in theirs if game.seats.level and not game.host_options.from_host
    ]:
        return min(practice, key=lambda game: game.clock.moved_at)
    if private:
        raise Refused(Why.OPPONENT_FULL, member=member, limit=MAX_OPEN)
    raise Refused(Why.TOO_MANY_GAMES, boards=[game.message for game in theirs], limit=MAX_OPEN)


def check_channel(tx: Transaction, game: Game, chosen: ServerSettings, now: int) -> None:
    """Refuse a new game if its channel holds as many as the server allows.

    Against others, all of one member's games take one place, and those against the computer
    take none from a game between people. Daily and abandoned games take no place at all.
    """
    if not (cap := chosen.games_per_channel):
        return
    locks.place(tx, game.message.channel_id)
    active = games.active_in(tx, game.message.channel_id, since=now - ABANDONED)
    present = [each for each in active if each.clock.pace != "daily" and is_visible(each, now)]
    if not any(game.seats.of(game.seats.challenger) in _holders(each) for each in present):
        seen: set[int] = set()
        for each in present[:]:
            if seen & _holders(each) or (each.seats.level and not game.seats.level):
                present.remove(each)
            else:
                seen |= _holders(each)
    if len(present) >= cap:
        raise Refused(Why.CHANNEL_FULL, boards=[each.message for each in present[:MAX_OPEN]])


def count_unplayed(tx: Transaction, game: Game, reason: Reason, now: int) -> None:
    """Count a challenge that nobody accepted, so that its author can't keep pinging people."""
    member, opponent = game.seats.of(game.seats.challenger), game.seats.of(game.seats.invited)
    if opponent <= 0 or game.accepted or not is_visible(game, now):
        return
    locks.members(tx, member)
    window = counters.get(tx, f"unplayed {member}", now).expires or now + UNPLAYED_WINDOW
    counters.add(tx, f"unplayed {member}", now, expires=window)
    wait = COOLDOWN
    if reason is Reason.WITHDRAWN:
        if counters.add(tx, f"withdrawals {member} {opponent}", now, now + WITHDRAWAL_MEMORY) == 1:
            return
    elif reason is Reason.DECLINED:
        declines = counters.add(tx, f"declines {member} {opponent}", now, now + DECLINE_MEMORY)
        wait = min(DAY, COOLDOWN * COOLDOWN_GROWTH ** (declines - 1))
    counters.add(tx, f"cooldown {member} {opponent}", now, expires=now + wait)


def _holders(game: Game) -> set[int]:
    """Return whose game it is. A challenge that they have not answered is not a member's."""
    return set(game.seats.members) if game.accepted else {game.seats.of(game.seats.challenger)}


def is_visible(game: Game, now: int) -> bool:
    """A kill between storing a challenge and posting it leaves a game that nobody can see."""
    return bool(game.message.id) or now - game.clock.moved_at < POSTING


def _in_the_way(why: Why, waiting: list[Game], member: int) -> Refused:
    lapses, boards = waiting[0].clock.deadline or 0, [game.message for game in waiting]
    return Refused(why, member=member, when=lapses, boards=boards, limit=MAX_WAITING)
