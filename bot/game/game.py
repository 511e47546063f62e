"""A game's state. It is immutable: `turns`, `challenge` and `rematch` return the next state."""

from functools import lru_cache
from typing import NamedTuple, TypedDict, Unpack

from ..core.board import Board
from ..core.modes import VARIANT_OF, replay
from .clock import DAY, LONG_AGO, RETRY, ClockChanges, GameClock
from .ending import RESULTS, Ending, Reason, Remark
from .message import BoardMessage, MessageChanges
from .seats import COMPUTER, Seats
from .settings import ServerSettings

IDLE_LIMIT = DAY  # a game against the computer has no clock, but ends after this long with no move
KEPT_WITHOUT_RESULT = DAY  # a game that ended with no result is deleted after this long

_cached_replay = lru_cache(maxsize=256)(replay)


class Series(NamedTuple):
    """A game's place among the rematches on one message: the score so far, and any offer."""

    x_wins: int = 0
    o_wins: int = 0
    ties: int = 0
    offer: int = 0  # the player who offers a rematch, or 0
    next_id: int | None = None  # the game that has taken over the message
    previous_id: int | None = None
    tie_run: int = 0  # how many ties in a row came just before this game
    offer_mode: str | None = None  # set if the offer is for another mode
    called_off: bool = False  # the rematch was not played, so this game has the message again


class SeriesChanges(TypedDict, total=False):
    """The fields of a Series that change after its game has begun."""

    offer: int
    next_id: int | None
    offer_mode: str | None
    called_off: bool


class HostOptions(NamedTuple):
    """What a host asked for when its code began a game. A rematch has the defaults."""

    note: str | None = None
    rematch: bool = True  # the finished board offers one
    from_host: bool = False  # the host's code began the game, and not one of our commands
    prearranged: bool = False  # both members agreed to play before it was posted


class CupRound(NamedTuple):
    """A game's place in a cup."""

    cup_id: int
    cup_name: str | None
    size: int  # how many places the round has: 2 in the final
    ties: int  # how many earlier games of the match were tied
    bracket_id: int | None  # the id of the cup's message


class Game(NamedTuple):
    """One game. Its id is the id of the interaction that began it."""

    id: int
    mode: str
    seats: Seats
    clock: GameClock
    message: BoardMessage
    series: Series = Series()
    host_options: HostOptions = HostOptions()
    cup: CupRound | None = None
    variant: str | None = None  # rules that replace the mode's own
    version: int = 0  # rises with each change to be shown, and carries on into a rematch
    moves: tuple[int, ...] = ()
    picked_board: int | None = None  # in ultimate: the small board in which to pick a square
    ending: Ending | None = None
    ping_id: int | None = None  # the message that last pinged the players
    settings: ServerSettings = ServerSettings()  # its server's, as they were when it was read

    @property
    def board(self) -> Board:
        """The position, replayed from the moves. It is cached, so copy it before moving on it."""
        return _cached_replay(self.variant or self.mode, self.moves)

    @property
    def turn(self) -> int:
        """The player to move: 1 or 2."""
        return 1 + len(self.moves) % 2

    @property
    def seat_to_move(self) -> int:
        """The seat of the player to move."""
        return self.seats.of(self.turn)

    @property
    def against_computer(self) -> bool:
        """Whether the computer has a seat."""
        return bool(self.seats.level)

    @property
    def both_moved(self) -> bool:
        """Whether each side has made its first move."""
        return len(self.moves) >= 2

    @property
    def is_binding(self) -> bool:
        """Whether the game can be resigned and lost on time, and can no longer be cancelled."""
        return self.both_moved or self.host_options.prearranged

    @property
    def accepted(self) -> bool:
        """Whether the challenger's opponent has agreed to play."""
        opponent_has_moved = len(self.moves) >= self.seats.invited
        return (
            opponent_has_moved
            or bool(self.seats.accepted_at)
            or self.against_computer
            or self.host_options.prearranged
            or self.is_rematch
        )

    @property
    def is_rematch(self) -> bool:
        """Whether an earlier game was played on the same message."""
        return self.id != self.message.first_game_id

    @property
    def computer_to_move(self) -> bool:
        """Whether the game is waiting for the computer's move."""
        return not self.ending and self.seat_to_move == COMPUTER

    @property
    def can_lose_on_time(self) -> bool:
        """Whether the player to move loses if the deadline passes."""
        return self.is_binding and not self.ending and not self.against_computer

    @property
    def is_played_out(self) -> bool:
        """Whether the position is final, or neither player can still make a line."""
        board = self.board
        if board.is_over():
            return True
        return board.ends_early and not board.can_win(1) and not board.can_win(2)

    @property
    def has_result(self) -> bool:
        """Whether the game ended in a win or a tie."""
        return self.ending is not None and self.ending.reason in RESULTS

    @property
    def is_tie(self) -> bool:
        """Whether the game ended in a tie."""
        return self.ending is not None and self.ending.reason is Reason.TIE

    @property
    def winner(self) -> int:
        """The player who won, or 0."""
        return self.ending.winner if self.ending else 0

    @property
    def board_is_stale(self) -> bool:
        """Whether the message is not known to show this version of the game."""
        return self.message.shown_version != self.version

    @property
    def has_unconfirmed_edit(self) -> bool:
        """Whether Discord has neither confirmed nor rejected an edit, and so may still apply it."""
        if self.message.due_at == LONG_AGO:  # its edit was confirmed, but shows a wrong deadline
            return False
        return self.board_is_stale and not self.message.out_of_reach

    @property
    def turn_length(self) -> int:
        """How long the current turn lasts or, after the end, an offer of a rematch."""
        if self.computer_to_move:
            return RETRY
        if self.against_computer:
            return IDLE_LIMIT
        if self.both_moved and not self.ending:
            return self.clock.per_move
        return self.clock.per_invite

    @property
    def delete_at(self) -> int | None:
        """When the game is deleted, if it ended with no result."""
        if self.ending is None or self.has_result:
            return None
        return max(self.ending.at + KEPT_WITHOUT_RESULT, self.clock.deadline or 0)

    def with_clock(self, **changes: Unpack[ClockChanges]) -> "Game":
        """Return the game with these fields of its clock changed."""
        return self._replace(clock=self.clock._replace(**changes))

    def with_message(self, **changes: Unpack[MessageChanges]) -> "Game":
        """Return the game with these fields of its message changed."""
        return self._replace(message=self.message._replace(**changes))

    def with_series(self, **changes: Unpack[SeriesChanges]) -> "Game":
        """Return the game with these fields of its series changed."""
        return self._replace(series=self.series._replace(**changes))

    def with_next_version(self) -> "Game":
        """Return the game with a higher version, which makes its board stale."""
        return self._replace(version=self.version + 1)

    def with_new_turn(self, now: int) -> "Game":
        """Return the game with the clock restarted for the player to move."""
        deadline = now + self.turn_length
        return self.with_clock(moved_at=now, deadline=deadline, warned=False, reminded=False)

    def without_offer(self) -> "Game":
        """Return a finished game with no rematch on offer."""
        return self.with_series(offer=0, offer_mode=None).with_clock(deadline=None)

    def begun(self, now: int) -> "Game":
        """Return a new game with its clock started, under the mode's current rules."""
        return self._replace(variant=VARIANT_OF.get(self.mode)).with_new_turn(now)

    def ended(
        self, reason: Reason, now: int, winner: int = 0, remark: Remark | None = None
    ) -> "Game":
        """Return the game with this ending, and its clock stopped."""
        ending = Ending(reason=reason, at=now, winner=winner, remark=remark)
        game = self._replace(ending=ending, picked_board=None)
        return game.with_clock(deadline=None, warned=False)
