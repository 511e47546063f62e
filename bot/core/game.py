"""A game's life: challenge, moves, ending and rematch.

A game never changes. Each action returns the game that follows it, or raises Refused.
"""

from enum import StrEnum
from functools import lru_cache
from typing import NamedTuple

from . import N_
from .board import Board, other
from .clock import DAY, RETRY, SECOND
from .levels import next_level
from .modes import VARIANT_OF, replay
from .post import NO_TOKEN, Post
from .refusals import Refused, Why

# A seat holds a member's id, which is positive, or one of these.
OPEN, COMPUTER, FORGOTTEN = 0, -1, -2

COMPUTER_TURN = RETRY  # After this the computer is asked again. It never loses on time.
PLAYER_TURN = DAY  # Against the computer there is no clock, but a game left this long ends.
UNPLAYED_KEPT = DAY

_WAITING_FOR = {OPEN: Why.SEAT_STILL_OPEN, COMPUTER: Why.COMPUTER_THINKING}

_replay = lru_cache(maxsize=256)(replay)


class Pace(NamedTuple):
    """A choice of clocks. Where one is None, the server's holds."""

    title: str
    invite_clock: int | None = None
    move_clock: int | None = None
    pings_always: bool = False


# Posted buttons hold a pace's place in this table, so new ones go at the end.
PACES = {
    "blitz": Pace(N_("Blitz"), move_clock=20 * SECOND),
    "normal": Pace(N_("Normal")),
    # Translators: This is a pace with a day for each move.
    "daily": Pace(N_("Daily"), DAY, DAY, pings_always=True),
}


class Ending(StrEnum):
    """Why a game ended. Only the first four are results, and leave a record."""

    LINE = "line"
    TIE = "tie"
    TIME = "time"
    RESIGNED = "resigned"
    DECLINED = "declined"
    WITHDRAWN = "withdrawn"
    LAPSED = "lapsed"
    VOID = "void"  # The game could not be played out.


class Remark(StrEnum):
    """What a finished board says of its result."""

    FIRST_WIN = "first_win"  # The member had not beaten this level in this mode before.
    NOT_A_SERVER = "not_a_server"  # This and the next two say why no rating moved.
    DAILY_LIMIT = "daily_limit"
    PAIR_LIMIT = "pair_limit"


RESULTS = Ending.LINE, Ending.TIE, Ending.TIME, Ending.RESIGNED


class Game(NamedTuple):
    """One game. `challenger`, `winner` and `offer` name a player: 1 (X), 2 (O) or 0 (neither)."""

    post: Post
    id: int
    mode: str
    x_id: int
    o_id: int
    challenger: int
    invite_clock: int
    move_clock: int
    level: str = ""  # This is empty between people.
    version: int = 0  # It rises with every change that shows, and carries on into a rematch.
    moves: tuple[int, ...] = ()
    moved_at: int = 0  # Until the first move, this is the start.
    deadline: int | None = None  # It ends the turn or, after the game, a rematch offer.
    chosen: int | None = None  # A small board has been picked, but not yet a square in it.
    ending: Ending | None = None
    winner: int = 0
    ended_at: int | None = None
    offer: int = 0
    rematch_id: int | None = None
    # These are the score of the earlier games on this message.
    x_score: int = 0
    o_score: int = 0
    tie_score: int = 0
    # After a rated game, these are the new ratings and their changes.
    x_rating: int | None = None
    x_change: int | None = None
    o_rating: int | None = None
    o_change: int | None = None
    pace: str | None = None  # This is None for the normal one.
    accepted_at: int | None = None  # The opponent accepted before it was their turn.
    variant: str | None = None  # These rules stand in for the mode's own.
    remark: str | None = None  # This is a Remark.
    warned: bool = False  # the board says that time is nearly up

    @property
    def board(self) -> Board:
        """The position, replayed from the moves. Games share it, so copy it before moving on it."""
        return _replay(self.variant or self.mode, self.moves)

    @property
    def turn(self) -> int:
        """The player to move."""
        return 1 + len(self.moves) % 2

    @property
    def both_moved(self) -> bool:
        """Whether the game counts: it can be won, resigned and lost on time."""
        return len(self.moves) >= 2

    @property
    def forfeits(self) -> bool:
        """Whether the player to move loses at the deadline."""
        return self.both_moved and not (self.ending or self.level)

    @property
    def is_behind(self) -> bool:
        """Whether the board is not known to show the game as it is."""
        return self.post.shown_version != self.version

    @property
    def has_result(self) -> bool:
        """Whether the game ended in a win or a tie."""
        return self.ending in RESULTS

    @property
    def is_rematch(self) -> bool:
        """Whether an earlier game was played on the same message."""
        return self.id != self.post.first_game_id

    @property
    def accepted(self) -> bool:
        """Whether the challenger's opponent has agreed to play."""
        moved = len(self.moves) >= other(self.challenger)
        return moved or bool(self.level or self.accepted_at) or self.is_rematch

    @property
    def members(self) -> tuple[int, ...]:
        """The people who have a seat."""
        return tuple(seat for seat in (self.x_id, self.o_id) if seat > 0)

    @property
    def computer_to_move(self) -> bool:
        """Whether the computer owes a move."""
        return not self.ending and self.seat(self.turn) == COMPUTER

    @property
    def can_rematch(self) -> bool:
        """Whether the same two could play again on this message."""
        agreed = self.both_moved or self.is_rematch
        return bool(self.ending) and agreed and FORGOTTEN not in (self.x_id, self.o_id)

    @property
    def turn_length(self) -> int:
        """How long the present turn, or rematch offer, lasts."""
        if self.computer_to_move:
            return COMPUTER_TURN
        if self.level:
            return PLAYER_TURN
        return self.move_clock if self.both_moved and not self.ending else self.invite_clock

    @property
    def discard_at(self) -> int | None:
        """When a game with no result is deleted."""
        if self.ended_at is None or self.has_result:
            return None
        return max(self.ended_at + UNPLAYED_KEPT, self.deadline or 0)

    def seat(self, player: int) -> int:
        """Return who sits as `player`."""
        return self.x_id if player == 1 else self.o_id

    def player_of(self, member: int) -> int:
        """Return the player that `member` sits as, and refuse an onlooker."""
        if member not in (self.x_id, self.o_id):
            raise Refused(Why.NOT_YOUR_GAME)
        return 1 if member == self.x_id else 2

    def score(self) -> tuple[int, int, int]:
        """Return the games won by X's member, won by O's, and tied, this one included."""
        return (
            self.x_score + (self.winner == 1),
            self.o_score + (self.winner == 2),
            self.tie_score + (self.ending is Ending.TIE),
        )

    def begin(self, level: str, pace: str | None, now: int) -> "Game":
        """Start a new game by today's rules: at a `level`, or else between people at a `pace`."""
        game = self._replace(level=level, variant=VARIANT_OF.get(self.mode))
        if not level and pace not in (None, "normal"):
            _, invite, move, _ = PACES[pace]
            invite, move = invite or self.invite_clock, move or self.move_clock
            game = game._replace(pace=pace, invite_clock=invite, move_clock=move)
        return game.start_turn(now)

    def start_turn(self, now: int) -> "Game":
        """Start the clock of the player to move."""
        return self._replace(moved_at=now, deadline=now + self.turn_length, warned=False)

    def is_early(self, member: int) -> bool:
        """Tell whether `member` could accept the challenge, but does not have the next move."""
        invited = self.seat(other(self.challenger))
        may_join = member == invited or (invited == OPEN and member != self.seat(self.challenger))
        return may_join and not (self.ending or self.accepted) and self.turn == self.challenger

    def accept(self, member: int, now: int) -> "Game":
        """Accept the challenge, or take the open seat, without a move."""
        return (
            self._seated(other(self.challenger), member)._replace(accepted_at=now).start_turn(now)
        )

    def play(self, member: int, square: int, now: int, seen: int | None = None) -> "Game":
        """Make a move, from a board that showed `seen` moves. It also takes an open seat."""
        self._check_turn(member, seen)
        if not self.board.is_legal(square):
            taken = any(self.board.cells[square : square + 1])
            barred = not self.moves and square < len(self.board.cells) and self.variant
            why = Why.SQUARE_TAKEN if taken else Why.NO_EDGE if barred else Why.UNKNOWN_BUTTON
            raise Refused(why)
        game = self._seated(self.turn, member)._replace(moves=(*self.moves, square), chosen=None)
        game = game.start_turn(now)
        if outcome := game.board.outcome():
            return game._ended(Ending.LINE if outcome.winner else Ending.TIE, now, outcome.winner)
        return game

    def choose(self, member: int, small_board: int | None, seen: int | None) -> "Game":
        """Pick one of the live small boards, or go back with None."""
        self._check_turn(member, seen)
        live = self.board.live_boards()
        if not live or small_board not in (None, *live):
            raise Refused(Why.UNKNOWN_BUTTON)
        return self._replace(chosen=small_board)

    def seat_computer(self, member: int, level: str, now: int) -> "Game":
        """Give the open seat to the computer."""
        self._check_open()
        self.player_of(member)
        if OPEN not in (self.x_id, self.o_id):
            raise Refused(Why.SEAT_TAKEN)
        game = self._seated(other(self.challenger), COMPUTER)._replace(level=level, pace=None)
        return game.start_turn(now)

    def decline(self, member: int, now: int) -> "Game":
        """Decline the challenge, or withdraw one's own."""
        self._check_open()
        withdraws = self.player_of(member) == self.challenger
        if self.both_moved:
            raise Refused(Why.UNDER_WAY)
        return self._ended(Ending.WITHDRAWN if withdraws else Ending.DECLINED, now)

    def resign(self, member: int, now: int, seen: int | None = None) -> "Game":
        """Give the game to the opponent, unless there has been a move since the first `seen`."""
        self._check_open()
        player = self.player_of(member)
        if not self.both_moved:
            raise Refused(Why.BOARD_CHANGED)
        if seen not in (None, len(self.moves)):
            raise Refused(Why.QUESTION_LAPSED)
        return self._ended(Ending.RESIGNED, now, winner=other(player))

    def run_out(self, now: int) -> "Game":
        """Act on a deadline that has passed."""
        if self.ending:
            return self._replace(offer=0, deadline=None)
        if self.level:  # Release 1.0.0 gave these games a clock, which no longer counts.
            left_until = self.moved_at + PLAYER_TURN
            return self.void(now) if left_until <= now else self._replace(deadline=left_until)
        if self.both_moved:
            return self._ended(Ending.TIME, now, winner=other(self.turn))
        return self._ended(Ending.LAPSED, now)

    def void(self, now: int) -> "Game":
        """End the game with no result."""
        return self._ended(Ending.VOID, now)

    def agrees_rematch(self, member: int) -> bool:
        """Tell whether `member`'s press of Rematch starts one, as against offering it."""
        player = self.player_of(member)
        if not self.can_rematch:
            raise Refused(Why.NO_REMATCH)
        if self.offer == player:
            raise Refused(Why.ALREADY_OFFERED, member=self.seat(other(player)))
        return bool(self.offer or self.level)

    def offer_rematch(self, member: int, now: int) -> "Game":
        """Offer a rematch until the invite clock runs out."""
        return self._replace(offer=self.player_of(member)).start_turn(now)

    def rematch(self, member: int, game_id: int, clocks: tuple[int, int], now: int) -> "Game":
        """Return the next game on this message, with the sides swapped."""
        challenger = other(self.offer or self.player_of(member))
        x_score, o_score, ties = self.score()
        game = Game(self.post, game_id, self.mode, self.o_id, self.x_id, challenger, *clocks)
        game = game._replace(x_score=o_score, o_score=x_score, tie_score=ties)
        return game._replace(version=self.version).begin(self.level, self.pace, now)

    def step_up(self, member: int, game_id: int, now: int) -> "Game":
        """Return a fresh game on this message, against the computer's next level."""
        self.player_of(member)
        if not (self.ending and (level := next_level(self.level))):
            raise Refused(Why.UNKNOWN_BUTTON)
        game = Game(
            self.post, game_id, self.mode, member, COMPUTER, 1, self.invite_clock, self.move_clock
        )
        return game._replace(version=self.version).begin(level, None, now)

    def followed_by(self, rematch: "Game") -> "Game":
        """Hand the message over to a rematch."""
        game = self._replace(
            rematch_id=rematch.id, offer=0, deadline=None, version=self.version + 1
        )
        post = self.post.with_token(NO_TOKEN)
        return game._replace(post=post._replace(shown_version=game.version, due_at=game.discard_at))

    def _check_open(self) -> None:
        if self.ending:
            raise Refused(Why.GAME_OVER)

    def _check_turn(self, member: int, seen: int | None) -> None:
        self._check_open()
        takes_seat = OPEN in (self.x_id, self.o_id) and member != self.seat(self.challenger)
        player = other(self.challenger) if takes_seat else self.player_of(member)
        if player != self.turn:
            awaited = self.seat(self.turn)
            raise Refused(_WAITING_FOR.get(awaited, Why.NOT_YOUR_TURN), member=awaited)
        if seen not in (None, len(self.moves)):
            raise Refused(Why.BOARD_CHANGED)

    def _seated(self, player: int, member: int) -> "Game":
        if self.seat(player) == member:
            return self
        return self._replace(x_id=member) if player == 1 else self._replace(o_id=member)

    def _ended(self, ending: Ending, now: int, winner: int = 0) -> "Game":
        return self._replace(ending=ending, winner=winner, ended_at=now, deadline=None, chosen=None)
