"""Judges a soak by what the stand-in for Discord saw, without looking at the bot's database.

1. A player loses on time only if the board showed their turn, then warned them, and the bot could
   take their press all that turn. A press made before the shown deadline counts.
2. Every game ends, within a turn and a minute after the disruptions stop. A deleted board's game
   has no result, and first leaves a minute for /ttt board.
3. Every board catches up within 30 seconds after they stop, and keeps to Discord's limits.

Times are in seconds, by `time.monotonic`, unless they are said to be Discord's.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from http import HTTPStatus
from time import monotonic, time
from typing import NamedTuple

from tests.standin.message import Message
from tests.standin.server import Fault

WARNING_SECONDS = 20  # the least notice of a loss on time, unless a third of the turn is shorter
OVERDUE_SECONDS = 60  # how long a game may go on after its turn has run out
RESCUE_SECONDS = 60  # how long a deleted board's game waits for /ttt board
CATCH_UP_SECONDS = 30  # how long a board may be stale

# Two values of `View.progress` that are not a number of moves.
OVER = 1000
BEFORE_START = -1

# What a board says of a cancelled rematch, or a cancelled next game against the computer.
NOT_PLAYED = "was not played."


class Period(NamedTuple):
    """A stretch of time."""

    start: float
    end: float


class Position(NamedTuple):
    """The squares that a board showed, and what the id of the first one said."""

    move_count: int
    action: str  # "move", or "pick" if the buttons are ultimate's small boards
    first_square: int
    grid: str


class View(NamedTuple):
    """What a board showed, from one edit to the next."""

    shown_at: float
    game_id: int
    progress: int  # the number of moves, or OVER
    member_to_move: int | None
    result: str
    position: Position
    has_no_clock: bool  # a member is to move against the computer, which waits for ever
    has_warning: bool = False
    deadline: float = 0
    is_decider: bool = False  # in a cup

    @classmethod
    def read(cls, board: Message, previous: "View | None", discord_time: float) -> "View":
        """Read a board as a player would.

        `previous` is the last view of the newest game on the same message.
        """
        # A game with no result can leave a single line of text, or the board of the game before it.
        game_id = _game_id_on(board)
        if not game_id:
            return previous.ended_with(board.text)
        if NOT_PLAYED in board.text and game_id != previous.game_id:
            return previous.ended_with(NOT_PLAYED)

        position = _position_on(board)
        member_to_move = _member_to_move_on(board)
        if board.is_over:
            progress = OVER
            result = re.search(r"\*\*(.*)\*\*", board.text)[1]
        else:
            progress = position.move_count
            result = ""
        return cls(
            shown_at=monotonic(),
            game_id=game_id,
            progress=progress,
            member_to_move=member_to_move,
            result=result,
            position=position,
            has_no_clock=member_to_move is not None and "Computer" in board.text,
            has_warning=board.warns,
            deadline=_deadline_on(board, discord_time),
            is_decider="decides the match" in board.text and "Vanishing" in board.text,
        )

    def ended_with(self, result: str) -> "View":
        """Return a view, from now, of this game having ended in this position."""
        return self._replace(
            shown_at=monotonic(),
            progress=OVER,
            member_to_move=None,
            result=result,
            has_no_clock=False,
        )


class Showing(NamedTuple):
    """A view, and the period for which it stayed on its board."""

    view: View
    period: Period


class Press(NamedTuple):
    """A member's press on their own turn, and what came of it."""

    pressed_at: float
    view: View  # what the member was looking at
    failed: bool  # the bot was busy, or could not use its database
    told_game_over: bool = False


class Judge:
    """Collects what happened during a soak, and then lists the breaches of the rules."""

    def __init__(self, turn_seconds: float, discord_clock: Callable[[], float] = time) -> None:
        self.turn_seconds = turn_seconds
        self._discord_clock = discord_clock
        self.views: defaultdict[int, list[View]] = defaultdict(list)  # by message id
        self.presses: defaultdict[int, list[Press]] = defaultdict(list)  # by game id
        self.deleted_at: dict[int, float] = {}  # by message id
        # When something was wrong, whether or not the bot could tell.
        self.disruptions: list[Period] = []
        # When the bot could take no press at all.
        self.outages: list[Period] = []
        # When Discord would not take an edit, by message id.
        self.blocked_edits: defaultdict[int, list[Period]] = defaultdict(list)
        # `find_breaches` counts these two.
        self.losses_on_time = 0
        self.boards_overwritten = 0

    def record_edit(self, message: Message) -> None:
        """Record what a board shows or, if it was deleted, what it would show."""
        is_board = bool(message.squares) or message.id in self.views
        if not is_board or message.private:
            return
        views = self.views[message.id]
        previous = _last_view_of_newest_game(views)
        views.append(View.read(message, previous, self._discord_clock()))

    def record_fault(self, message_id: int, fault: Fault) -> None:
        """Record the period in which Discord will not take an edit of one message, or of any."""
        seconds = fault.stall
        if fault.status == HTTPStatus.TOO_MANY_REQUESTS:
            seconds += fault.retry_after
        now = monotonic()
        period = Period(now, now + seconds)
        if fault.is_global:
            self.disruptions.append(period)
        else:
            self.blocked_edits[message_id].append(period)

    def find_breaches(self) -> list[str]:
        """Return a description of every breach of the rules."""
        now = monotonic()
        breaches = []
        for message_id, views in self.views.items():
            games = _showings_by_game(views, now)
            newest_game_id = list(games)[-1]
            for game_id, showings in games.items():
                is_newest = game_id == newest_game_id
                for breach in self._check_game(message_id, game_id, showings, is_newest=is_newest):
                    breaches.append(f"{breach}: game {game_id}, last shown as {_history(showings)}")
            if views[-1].game_id != newest_game_id:
                breaches.append(f"rule 3, an old game lies over its rematch: message {message_id}")
        return breaches

    def _check_game(
        self, message_id: int, game_id: int, showings: list[Showing], *, is_newest: bool
    ) -> Iterator[str]:
        """Yield one game's breaches. `is_newest`: no later game was shown on its message."""
        if is_newest and message_id in self.deleted_at:
            yield from self._check_deleted_board(self.deleted_at[message_id], showings)
        else:
            yield from self._check_loss_on_time(game_id, showings)
            yield from self._check_ending(showings, is_newest=is_newest)
            yield from self._check_overdue_turns(showings)
            yield from self._check_catching_up(message_id, game_id, showings)

    def _check_loss_on_time(self, game_id: int, showings: list[Showing]) -> Iterator[str]:
        """Yield the breaches of rule 1, if the game was lost on time."""
        views = [showing.view for showing in showings]
        loss = next((view for view in views if "wins on time" in view.result), None)
        if loss is None:
            return
        self.losses_on_time += 1
        last_turn = loss.position.move_count

        usable = self._usable_seconds(game_id, _periods_showing(showings, last_turn))
        if usable < self.turn_seconds:
            yield f"rule 1, lost on time with {usable:.0f} s of a {self.turn_seconds:.0f} s turn"

        warned_at = min(
            (view.shown_at for view in views if view.progress == last_turn and view.has_warning),
            default=loss.shown_at,
        )
        least_notice = min(WARNING_SECONDS, self.turn_seconds / 3)
        if warned_at > loss.shown_at - least_notice:
            yield "rule 1, lost on time with no warning"

        for press in self.presses[game_id]:
            was_in_time = press.pressed_at < press.view.deadline
            if press.told_game_over and press.view.progress == last_turn and was_in_time:
                yield "rule 1, a press made in time did not count"

    def _usable_seconds(self, game_id: int, periods: list[Period]) -> float:
        """Return the longest stretch of any of `periods` with no outage and no failed press."""
        interruptions = list(self.outages)
        for press in self.presses[game_id]:
            if press.failed:
                interruptions.append(Period(press.pressed_at, press.pressed_at))
        return max((_longest_stretch(period, interruptions) for period in periods), default=0)

    def _check_deleted_board(self, deleted_at: float, showings: list[Showing]) -> Iterator[str]:
        """Yield the breach, if any, in how a game ended after its board was deleted."""
        ending = next((view for view, _ in showings if view.progress == OVER), None)
        if ending is None:
            yield "rule 2, deleted and never ended"
        elif "on time" in ending.result:
            yield "rule 1, lost on time on a deleted board"
        elif "no result" in ending.result and ending.shown_at - deleted_at < RESCUE_SECONDS:
            yield "rule 2, deleted and ended with no time for /ttt board"
        else:
            waited = _longest_stretch(Period(deleted_at, ending.shown_at), self.disruptions)
            if waited > self.turn_seconds + RESCUE_SECONDS + CATCH_UP_SECONDS:
                yield "rule 2, deleted and ended late"

    def _check_ending(self, showings: list[Showing], *, is_newest: bool) -> Iterator[str]:
        """Yield the breaches of rule 2 in how a game ended, on a board that was not deleted."""
        views = [showing.view for showing in showings]
        if is_newest:
            is_settled = not is_on_the_clock(views[-1])
        else:  # its rematch has replaced it, so the ending need not be its last view
            is_settled = any(view.progress == OVER for view in views)
        if not is_settled:
            yield "rule 2, never shown to end"
        if any("no result" in view.result for view in views):
            yield "rule 2, ended with no result on a board that could be shown"

    def _check_overdue_turns(self, showings: list[Showing]) -> Iterator[str]:
        """Yield a breach of rule 2 for each turn that went on too long with nothing wrong."""
        limit = self.turn_seconds + OVERDUE_SECONDS
        timed_turns = {view.progress for view, _ in showings if is_on_the_clock(view)}
        for turn in timed_turns:
            periods = _periods_showing(showings, turn)
            if any(_longest_stretch(period, self.disruptions) > limit for period in periods):
                yield "rule 2, overdue for more than a turn and a minute"

    def _check_catching_up(
        self, message_id: int, game_id: int, showings: list[Showing]
    ) -> Iterator[str]:
        """Yield a breach of rule 3 for each time that a board stayed stale with nothing wrong."""
        excuses = self.disruptions + self.blocked_edits[message_id]
        for period in self._stale_periods(game_id, showings):
            seconds = _longest_stretch(period, excuses)
            if seconds > CATCH_UP_SECONDS:
                yield f"rule 3, behind its game for {seconds:.0f} s"

    def _stale_periods(self, game_id: int, showings: list[Showing]) -> list[Period]:
        """Return when a board was stale, and count the times that an older edit covered it."""
        stale = []
        furthest = showings[0].view
        for view, period in showings:
            if view.progress < furthest.progress:
                self.boards_overwritten += 1
                stale.append(period)
            elif view.progress > furthest.progress:
                press_times = [
                    press.pressed_at
                    for press in self.presses[game_id]
                    if press.view.progress == furthest.progress
                ]
                shows_new_move = view.position.move_count > furthest.position.move_count
                if press_times and shows_new_move:  # it was stale from the press until now
                    stale.append(Period(max(press_times), view.shown_at))
                furthest = view
        return _merge(stale)


def is_on_the_clock(view: View) -> bool:
    """Return whether a view shows a game that the clock has to end, if nobody presses."""
    return view.progress != OVER and not view.has_no_clock


def _game_id_on(board: Message) -> int | None:
    """Return the id of the game whose squares a message shows, or None if it shows none."""
    if not board.squares:
        return None
    return int(board.squares[0]["custom_id"].split(":")[2])


def _position_on(board: Message) -> Position:
    """Return a board's position. A square's id is `ttt:ACTION:GAME:SQUARE[:MOVES]`."""
    _prefix, action, _game_id, first_square, *optional = board.squares[0]["custom_id"].split(":")
    grid = board.grid
    marks_shown = len(grid) - grid.count(".")
    move_count = int(optional[0]) if optional else marks_shown
    return Position(move_count=move_count, action=action, first_square=int(first_square), grid=grid)


def _member_to_move_on(board: Message) -> int | None:
    """Return the member whose turn a board shows, or None if it names none."""
    match = re.search(r"<@(\d+)> to move", board.text)
    return int(match[1]) if match else None


def _deadline_on(board: Message, discord_time: float) -> float:
    """Return a board's deadline, converted from Discord's time, or 0 if it shows none."""
    match = re.search(r"<t:(\d+):R>", board.text)
    if not match:
        return 0
    return monotonic() + int(match[1]) - discord_time


def _last_view_of_newest_game(views: list[View]) -> View | None:
    """Return the last view of the game that was the last to appear, or None with no views."""
    if not views:
        return None
    last_view_by_game = {view.game_id: view for view in views}
    return list(last_view_by_game.values())[-1]


def _showings_by_game(views: list[View], now: float) -> dict[int, list[Showing]]:
    """Group one message's views by game id, with the games in the order of their appearance.

    An old game that lands on top of its rematch counts as the rematch, shown before its start.
    """
    end_times = [view.shown_at for view in views[1:]] + [now]
    games: dict[int, list[Showing]] = {}
    for view, end in zip(views, end_times, strict=True):
        games.setdefault(view.game_id, [])
        newest_game_id = list(games)[-1]
        if view.game_id != newest_game_id:
            view = view._replace(progress=BEFORE_START, result="")
        games[newest_game_id].append(Showing(view, Period(view.shown_at, end)))
    return games


def _history(showings: list[Showing]) -> str:
    """Describe a game's last six views, each as `PROGRESS@TIME`."""
    return " ".join(f"{view.progress}@{view.shown_at:.0f}" for view, _ in showings[-6:])


def _periods_showing(showings: list[Showing], progress: int) -> list[Period]:
    """Return the unbroken periods in which a board showed its game at this progress."""
    return _merge(period for view, period in showings if view.progress == progress)


def _merge(periods: Iterable[Period]) -> list[Period]:
    """Return periods in order, with those that overlap or touch merged into one."""
    merged: list[Period] = []
    for period in sorted(periods):
        if merged and period.start <= merged[-1].end:
            merged[-1] = Period(merged[-1].start, max(period.end, merged[-1].end))
        else:
            merged.append(period)
    return merged


def _longest_stretch(period: Period, interruptions: list[Period]) -> float:
    """Return the seconds in the longest stretch of `period` that no interruption touches."""
    overlapping = [
        interruption
        for interruption in interruptions
        if interruption.end >= period.start and interruption.start <= period.end
    ]
    longest = 0.0
    stretch_start = period.start
    for interruption in _merge(overlapping):
        longest = max(longest, interruption.start - stretch_start)
        stretch_start = interruption.end
    return max(longest, period.end - stretch_start)
