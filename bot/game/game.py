"""A game as it stands. It never changes: `turns`, `challenge` and `rematch` return the next."""

from functools import lru_cache
from typing import Any, NamedTuple

from ..core.board import Board
from ..core.modes import VARIANT_OF, replay
from .clock import DAY, RETRY, GameClock
from .ending import RESULTS, Ending, Reason, Remark
from .message import BoardMessage
from .seats import COMPUTER, Seats
from .settings import ServerSettings

IDLE_LIFE = DAY  # of a game against the computer, which has no clock
UNPLAYED_KEPT = DAY

_replay = lru_cache(maxsize=256)(replay)


class Series(NamedTuple):
    """The games before this one on its message, and the one after."""

    x_wins: int = 0
    o_wins: int = 0
    ties: int = 0
    offer: int = 0  # the player who offers a rematch
    next_id: int | None = None  # the game that the message has passed to
    previous_id: int | None = None
    tie_run: int = 0  # the ties in a row just before this game
    offer_mode: str | None = None  # if the offer is of another mode
    called_off: bool = False  # its rematch came to nothing, and gave the message back


class HostOptions(NamedTuple):
    """What a host has laid down for one game. A rematch has none."""

    note: str | None = None
    rematch: bool = True
    from_host: bool = False  # begun by the host's code, not by one of our commands
    prearranged: bool = False  # agreed before it was posted


class Game(NamedTuple):
    """One game. Its id is that of the interaction that began it."""

    id: int
    mode: str
    seats: Seats
    clock: GameClock
    message: BoardMessage
    series: Series = Series()
    host_options: HostOptions = HostOptions()
    variant: str | None = None  # rules that stand in for the mode's own
    version: int = 0  # rises with every change that shows, and carries on into a rematch
    moves: tuple[int, ...] = ()
    picked_board: int | None = None  # a small board that is picked, with no square yet
    ending: Ending | None = None
    ping_id: int | None = None  # the message that last pinged its players
    settings: ServerSettings = ServerSettings()  # its server's, as they were when it was read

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
        """Whether the first moves, which have the invite clock, are made."""
        return len(self.moves) >= 2

    @property
    def is_binding(self) -> bool:
        """Whether the game can be resigned and lost on time, and no longer called off."""
        return self.both_moved or self.host_options.prearranged

    @property
    def accepted(self) -> bool:
        """Whether the challenger's opponent has agreed to play."""
        moved = len(self.moves) >= self.seats.invited
        agreed = self.seats.level or self.seats.accepted_at or self.host_options.prearranged
        return moved or bool(agreed) or self.is_rematch

    @property
    def is_rematch(self) -> bool:
        """Whether an earlier game was played on the same message."""
        return self.id != self.message.first_game_id

    @property
    def computer_to_move(self) -> bool:
        """Whether the computer owes a move."""
        return not self.ending and self.seats.of(self.turn) == COMPUTER

    @property
    def can_lose_on_time(self) -> bool:
        """Whether the player to move loses at the deadline."""
        return self.is_binding and not (self.ending or self.seats.level)

    @property
    def is_played_out(self) -> bool:
        """Whether the board leaves nothing to play for."""
        board = self.board
        return board.is_over() or (board.ends_early and not (board.can_win(1) or board.can_win(2)))

    @property
    def has_result(self) -> bool:
        """Whether the game ended in a win or a tie."""
        return self.ending is not None and self.ending.reason in RESULTS

    @property
    def winner(self) -> int:
        """The player who won, or 0."""
        return self.ending.winner if self.ending else 0

    @property
    def board_is_stale(self) -> bool:
        """Whether the board is not known to show the game as it is."""
        return self.message.shown_version != self.version

    @property
    def has_unconfirmed_edit(self) -> bool:
        """Whether an edit of the board was neither confirmed nor refused, and so may yet land."""
        return self.board_is_stale and not self.message.out_of_reach

    @property
    def turn_length(self) -> int:
        """How long the present turn, or rematch offer, lasts."""
        if self.seats.level:
            return RETRY if self.computer_to_move else IDLE_LIFE
        return self.clock.per_move if self.both_moved and not self.ending else self.clock.per_invite

    @property
    def discard_at(self) -> int | None:
        """When a game with no result is deleted."""
        if self.ending is None or self.has_result:
            return None
        return max(self.ending.at + UNPLAYED_KEPT, self.clock.deadline or 0)

    def with_clock(self, **changes: Any) -> "Game":
        """Return the game with these fields of its clock changed."""
        return self._replace(clock=self.clock._replace(**changes))

    def with_message(self, **changes: Any) -> "Game":
        """Return the game with these fields of its message changed."""
        return self._replace(message=self.message._replace(**changes))

    def with_series(self, **changes: Any) -> "Game":
        """Return the game with these fields of its series changed."""
        return self._replace(series=self.series._replace(**changes))

    def without_offer(self) -> "Game":
        """Return a finished game with no rematch on offer."""
        return self.with_series(offer=0, offer_mode=None).with_clock(deadline=None)

    def begun(self, now: int) -> "Game":
        """Start a new game, by today's rules."""
        return self._replace(variant=VARIANT_OF.get(self.mode)).with_new_turn(now)

    def with_new_turn(self, now: int) -> "Game":
        """Start the clock of the player to move."""
        deadline = now + self.turn_length
        return self.with_clock(moved_at=now, deadline=deadline, warned=False, reminded=False)

    def ended(
        self, reason: Reason, now: int, winner: int = 0, remark: Remark | None = None
    ) -> "Game":
        """End the game."""
        game = self._replace(ending=Ending(reason, now, winner, remark), picked_board=None)
        return game.with_clock(deadline=None, warned=False)
