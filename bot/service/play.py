"""Starting a game, and everything that can be pressed on its board."""

from functools import partial
from typing import NamedTuple

from ..core.clock import DAY, MINUTE
from ..core.game import COMPUTER, PACES, Game
from ..core.post import Post
from ..core.preferences import DEFAULT_LEVEL, DEFAULT_MODE, Clocks, Preferences
from ..core.refusals import Refused, Why
from ..store import counters, games, preferences
from ..store.transaction import Transaction
from . import limits, sync
from .results import Update, store_change

SLOW_MOVE = MINUTE  # After a wait this long, the other player is pinged.
QUESTION_LIFE = 10 * MINUTE  # The token that came with the question is good for a little longer.


class Challenge(NamedTuple):
    """A use of /tictactoe. The opponent is a member, OPEN or COMPUTER."""

    post: Post
    member: int
    opponent: int
    moves_first: bool
    mode: str | None = None
    level: str | None = None
    pace: str | None = None


class Press(NamedTuple):
    """A press of one of a board's buttons."""

    id: int
    member: int
    message_id: int
    channel_id: int
    pictures: bool
    action: str
    square: int | None = None  # For a pick, this is the small board.
    stamp: int | None = None  # The board showed this many moves.


def start(tx: Transaction, now: int, challenge: Challenge, clocks: Clocks) -> Update | None:
    """Begin a game, unless this challenge has been delivered before."""
    post = challenge.post
    tx.lock(challenge.member)
    if games.get(tx, post.first_game_id):
        return None
    chosen = preferences.of_server(tx, post.guild_id)
    if challenge.moves_first:
        player, x_id, o_id = 1, challenge.member, challenge.opponent
    else:
        player, x_id, o_id = 2, challenge.opponent, challenge.member
    mode = challenge.mode or chosen.mode or DEFAULT_MODE
    level = challenge.level or chosen.level or DEFAULT_LEVEL
    game = Game(post, post.first_game_id, mode, x_id, o_id, player, *chosen.clocks(clocks))
    game = game.begin(level if challenge.opponent == COMPUTER else "", challenge.pace, now)
    theirs = limits.open_games(tx, challenge.member)
    ended = _end_idle(tx, limits.check_room(theirs, challenge.member), now)
    limits.check_challenge(tx, game, theirs, now)
    limits.check_channel(tx, game, chosen, now)
    return store_change(tx, game, game, now)._replace(began=True, others=ended)


def press(tx: Transaction, before: Game, now: int, press: Press, clocks: Clocks) -> Update:
    """Judge a press, and store what it changes."""
    game = _act(tx, _pressed(before, press), press, clocks, now)
    ended = _make_room(tx, before, game, press.member, now)
    update = store_change(tx, before, game, now)
    return update._replace(ping=_ping(tx, before, game, press.member, now), others=ended)


def ask_to_resign(tx: Transaction, before: Game, now: int, press: Press) -> Update:
    """Refuse a member who could not resign. The game stays as it is until they confirm."""
    game = _pressed(before, press)
    game.resign(press.member, now)
    return store_change(tx, before, game, now)


def resign(tx: Transaction, game: Game, now: int, press: Press, asked_at: int) -> Update:
    """Resign, by the confirming press on the private question."""
    resigned = game.resign(press.member, now, press.stamp)
    if now - asked_at > QUESTION_LIFE:
        raise Refused(Why.QUESTION_LAPSED)
    return store_change(tx, game, resigned, now)


def on_message(tx: Transaction, game_id: int, message_id: int) -> tuple[Game, Preferences] | None:
    """Return the game that a message ought to show: this one of its games, or a later rematch."""
    game = games.newest_on_message(tx, game_id)
    if game is None or game.post.message_id not in (None, message_id):
        return None
    return game, preferences.of_server(tx, game.post.guild_id)


def repair(tx: Transaction, game: Game, now: int, message_id: int) -> Update | None:
    """Have a game shown again, after a press found its message out of date."""
    post = game.post._replace(message_id=game.post.message_id or message_id)
    return sync.refresh(tx, game._replace(post=post), now)


def computer_move(
    tx: Transaction, game: Game, now: int, seen: tuple[int, ...], square: int
) -> Update | None:
    """Play the square that the computer chose after the moves `seen`, unless there are more."""
    if not game.computer_to_move or game.moves != seen:
        return None
    return store_change(tx, game, game.play(COMPUTER, square, now), now)


def finished(tx: Transaction, game_id: int) -> Game:
    """Return a game for its review, which would be a hint while it is still open."""
    game = games.get(tx, game_id)
    if game is None:
        raise Refused(Why.NO_SUCH_GAME)
    if not game.has_result:
        raise Refused(Why.UNKNOWN_BUTTON)
    return game


def _pressed(game: Game, press: Press) -> Game:
    """Return the game, with what the press tells about its message."""
    post = game.post
    known = post.message_id in (None, press.message_id) or post.has_left(press.message_id)
    if press.channel_id != post.channel_id or not known:
        raise Refused(Why.ELSEWHERE, boards=[post])
    if game.rematch_id:
        raise Refused(Why.REMATCH_BEGUN)
    if post.message_id and post.pictures == press.pictures:
        return game
    message_id = post.message_id or press.message_id
    return game._replace(post=post._replace(message_id=message_id, pictures=press.pictures))


def _act(tx: Transaction, game: Game, press: Press, clocks: Clocks, now: int) -> Game:
    member, settings = press.member, partial(preferences.of_server, tx, game.post.guild_id)
    match press.action:
        case "move" | "pick" if game.is_early(member):
            return game.accept(member, now)
        case "move" if press.square is not None:
            return game.play(member, press.square, now, press.stamp)
        case "pick" | "back":
            return game.choose(member, press.square, press.stamp)
        case "decline" | "cancel":
            return game.decline(member, now)
        case "computer":
            return game.seat_computer(member, settings().level or DEFAULT_LEVEL, now)
        case "rematch" if not game.agrees_rematch(member):
            limits.check_not_banned(tx, game.post.guild_id, member)
            limits.check_room(limits.open_games(tx, member), member)
            return game.offer_rematch(member, now)
        case "rematch":
            rematch = game.rematch(member, press.id, settings().clocks(clocks), now)
            return _hand_over(tx, game, rematch, now)
        case "harder":
            return _hand_over(tx, game, game.step_up(member, press.id, now), now)
    raise Refused(Why.UNKNOWN_BUTTON)


def _hand_over(tx: Transaction, game: Game, successor: Game, now: int) -> Game:
    limits.check_channel(tx, successor, preferences.of_server(tx, game.post.guild_id), now)
    games.save(tx, game.followed_by(successor))
    return successor


def _make_room(tx: Transaction, old: Game, new: Game, member: int, now: int) -> tuple[Update, ...]:
    """See that whoever has just taken on a game may play here, and has room for it."""
    if new.id != old.id:
        joining = sorted(new.members, key=lambda each: each != member)
    elif old.accepted or new.level or not new.accepted:
        return ()
    else:
        joining = [member]
    limits.check_not_banned(tx, new.post.guild_id, *joining)
    idle = [
        limits.check_room(limits.open_games(tx, each), each, each != member) for each in joining
    ]
    return tuple(update for game in idle for update in _end_idle(tx, game, now))


def _end_idle(tx: Transaction, idle: Game | None, now: int) -> tuple[Update, ...]:
    game = games.get(tx, idle.id) if idle else None
    if game is None or game.ending:
        return ()
    return (store_change(tx, game, game.void(now), now, wait=0),)


def _ping(tx: Transaction, old: Game, new: Game, member: int, now: int) -> int | None:
    """Return the other player, if `member` has just done something that they would wait for."""
    if now - old.moved_at <= SLOW_MOVE and not PACES[new.pace or "normal"].pings_always:
        return None
    if (opponent := next((each for each in new.members if each != member), None)) is None:
        return None
    if new.offer:  # An old board must not be a way to ping somebody again and again.
        first = counters.add(tx, f"offers {new.id}", now, expires=now + DAY) == 1
        return opponent if first and not preferences.opted_out(tx, opponent) else None
    advanced = (new.id, new.moves, new.accepted) != (old.id, old.moves, old.accepted)
    return opponent if advanced else None
