"""The limits that keep challenges from becoming spam, and channels from filling with boards."""

from ..game.clock import DAY, HOUR, MINUTE, SECOND
from ..game.ending import Reason
from ..game.game import Game
from ..game.refusals import Refused, Why
from ..game.seats import OPEN, is_member
from ..store import bans, counters, games, locks, opt_outs
from ..store.rows import Transaction

MAX_WAITING = 3  # a member's challenges that nobody has answered yet
MAX_OPEN = 10  # a member's unfinished games

COOLDOWN = MINUTE  # before challenging someone again, after a challenge to them was not played
COOLDOWN_GROWTH = 5  # each further decline by the same member multiplies that, up to a day
DECLINE_MEMORY = 2 * DAY
WITHDRAWAL_MEMORY = HOUR  # a member's first withdrawal in this time brings no cooldown

MAX_UNPLAYED = 5  # a member's challenges that may go unplayed within UNPLAYED_WINDOW
UNPLAYED_WINDOW = HOUR

ABANDONED_AFTER = 10 * MINUTE  # with no move for this long, a game does not count in its channel
POSTING_TIME = 4 * SECOND  # a board that has not appeared in this time never will


def check_challenge(tx: Transaction, game: Game, open_games: list[Game], now: int) -> None:
    """Refuse a new game that its challenger may not start. `open_games` are the challenger's."""
    member = game.seats.challenger_id
    opponent = game.seats.opponent_id
    check_not_banned(tx, game.message.guild_id, member, opponent)

    waiting = [other for other in open_games if not other.accepted and is_visible(other, now)]
    waiting.sort(key=lambda challenge: challenge.clock.deadline or 0)
    if is_member(opponent):
        _check_may_ping(tx, member, opponent, waiting, now)
    if not game.accepted and len(waiting) >= MAX_WAITING:
        raise _blocked_by(waiting, Why.TOO_MANY_WAITING, member)


def check_not_banned(tx: Transaction, guild_id: int, member: int, opponent: int = OPEN) -> None:
    """Refuse if a member or their opponent is banned from playing in a server."""
    banned = bans.among(tx, guild_id, (member, opponent))
    if member in banned:
        raise Refused(Why.BANNED, member=member)
    if opponent in banned:
        raise Refused(Why.OPPONENT_BANNED, member=opponent)


def counted_games(tx: Transaction, member: int) -> list[Game]:
    """Return the open games that count toward a member's limits."""
    return [game for game in games.open_of(tx, member) if member in _committed_members(game)]


def game_to_end_for_room(
    open_games: list[Game], member: int, for_opponent: bool = False
) -> Game | None:
    """Return the game against the computer to end, if a member needs room for another game.

    Return None if there is room beside their `open_games`, and refuse if none can be made.
    `for_opponent`: the member's opponent gets the refusal, so it must not link their boards.
    """
    if len(open_games) < MAX_OPEN:
        return None
    # A host may have a stake on its game, so its player must not get out of it this way.
    practice = [
        game for game in open_games if game.against_computer and not game.host_options.from_host
    ]
    if practice:
        return min(practice, key=lambda game: game.clock.moved_at)
    if for_opponent:
        raise Refused(Why.OPPONENT_FULL, member=member, limit=MAX_OPEN)
    boards = [game.message for game in open_games]
    raise Refused(Why.TOO_MANY_GAMES, boards=boards, limit=MAX_OPEN)


def check_channel(tx: Transaction, game: Game, now: int) -> None:
    """Refuse a new game if its channel already has as many as the server allows.

    Daily and abandoned games never count. For a challenger who has a game there, all others do.
    """
    limit = game.settings.games_per_channel
    if not limit:
        return
    locks.channel(tx, game.message.channel_id)
    active = games.active_in(tx, game.message.channel_id, since=now - ABANDONED_AFTER)
    counted = [other for other in active if other.clock.pace != "daily" and is_visible(other, now)]
    if not any(game.seats.challenger_id in _committed_members(other) for other in counted):
        counted = _counted_against_newcomer(counted, game)
    if len(counted) >= limit:
        raise Refused(Why.CHANNEL_FULL, boards=[other.message for other in counted[:MAX_OPEN]])


def count_unplayed(tx: Transaction, game: Game, reason: Reason, now: int) -> None:
    """Count a challenge that ended unaccepted, so that its challenger can't keep pinging people."""
    member = game.seats.challenger_id
    opponent = game.seats.opponent_id
    if not is_member(opponent) or game.accepted or not is_visible(game, now):
        return
    locks.members(tx, member)
    unplayed = counters.get(tx, f"unplayed {member}", now)
    counters.add(tx, f"unplayed {member}", now, expires=unplayed.expires or now + UNPLAYED_WINDOW)

    pair = f"{member} {opponent}"
    cooldown = COOLDOWN
    if reason is Reason.WITHDRAWN:
        withdrawals = counters.add(tx, f"withdrawals {pair}", now, expires=now + WITHDRAWAL_MEMORY)
        if withdrawals == 1:
            return
    elif reason is Reason.DECLINED:
        declines = counters.add(tx, f"declines {pair}", now, expires=now + DECLINE_MEMORY)
        cooldown = min(DAY, COOLDOWN * COOLDOWN_GROWTH ** (declines - 1))
    counters.add(tx, f"cooldown {pair}", now, expires=now + cooldown)


def is_visible(game: Game, now: int) -> bool:
    """Return whether a game's board is posted, or is being posted right now.

    A kill between storing a challenge and posting it leaves a game that nobody can see.
    """
    return bool(game.message.id) or now - game.clock.moved_at < POSTING_TIME


def _check_may_ping(
    tx: Transaction, member: int, opponent: int, waiting: list[Game], now: int
) -> None:
    """Refuse a challenge that would ping `opponent` against their wish, or too often."""
    if opt_outs.exists(tx, opponent):
        raise Refused(Why.OPTED_OUT, member=opponent)
    for challenge in waiting:
        if challenge.seats.has(opponent):
            raise _blocked_by([challenge], Why.ALREADY_WAITING, opponent)
    cooldown = counters.get(tx, f"cooldown {member} {opponent}", now)
    if cooldown.total:
        raise Refused(Why.TOO_SOON, member=opponent, when=cooldown.expires)
    unplayed = counters.get(tx, f"unplayed {member}", now)
    if unplayed.total >= MAX_UNPLAYED:
        raise Refused(Why.TOO_MANY_UNPLAYED, when=unplayed.expires)


def _counted_against_newcomer(in_channel: list[Game], new_game: Game) -> list[Game]:
    """Return the games in a channel that count against a challenger who has none there.

    All of one member's games count as one, so that nobody can fill a channel alone.
    Games against the computer never keep out a game between members.
    """
    counted = []
    members_counted: set[int] = set()
    for game in in_channel:
        if members_counted & _committed_members(game):
            continue
        if game.against_computer and not new_game.against_computer:
            continue
        counted.append(game)
        members_counted |= _committed_members(game)
    return counted


def _committed_members(game: Game) -> set[int]:
    """Return the members who have agreed to play a game: at first, only its challenger."""
    if game.accepted:
        return set(game.seats.members)
    return {game.seats.challenger_id}


def _blocked_by(waiting: list[Game], why: Why, member: int) -> Refused:
    """Return a refusal that links some waiting challenges, and says when the first one lapses."""
    return Refused(
        why,
        member=member,
        when=waiting[0].clock.deadline or 0,
        boards=[challenge.message for challenge in waiting],
        limit=MAX_WAITING,
    )
