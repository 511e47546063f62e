"""Judges a run by what the stand-in saw, and knows nothing of the bot's database.

1. A player loses on time only if the board showed their turn, then warned them, and the bot could
   take their press all that turn. A press made before the shown deadline counts.
2. Every game ends, within a turn and a minute of trouble stopping. A deleted board's game has no
   result, and first leaves a minute for /ttt board.
3. Every board catches up within 30 seconds of that, and keeps to Discord's limits.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from itertools import pairwise
from time import monotonic, time
from typing import NamedTuple

from tests.standin.message import Message
from tests.standin.server import Fault

CATCH_UP, RESCUE = 30, 60  # seconds
OVER = 1000  # the progress of a game that has ended

Span = tuple[float, float]
UNPLAYED = "was not played."  # a rematch, or the next game against the computer


class View(NamedTuple):
    """What a board showed, from one edit to the next."""

    since: float
    game: int
    progress: int  # the number of moves, or OVER
    mover: int | None
    result: str
    position: tuple[object, ...]
    patient: bool  # the computer is waiting for a move, with no clock
    warns: bool = False
    deadline: float = 0

    @classmethod
    def of(cls, board: Message, before: "View | None", now: float) -> "View":
        """Read a board as a player would, when Discord's clock says `now`.

        `before` is the last view of the newest game on its message.
        """
        shown_id = int(board.squares[0]["custom_id"].split(":")[2]) if board.squares else None
        # A game that came to nothing leaves one line, or the board of the game before it.
        if not shown_id or (UNPLAYED in board.text and shown_id != before.game):
            result = UNPLAYED if shown_id else board.text
            return before._replace(
                since=monotonic(), progress=OVER, mover=None, result=result, patient=False
            )
        _, action, game, first, *stamp = board.squares[0]["custom_id"].split(":")
        moves = int(stamp[0]) if stamp else len(board.grid) - board.grid.count(".")
        mover = re.search(r"<@(\d+)> to move", board.text)
        over = board.is_over
        result = re.search(r"\*\*(.*)\*\*", board.text)[1] if over else ""
        position = moves, action, int(first), board.grid
        progress, patient = OVER if over else moves, bool(mover) and "Computer" in board.text
        shown = re.search(r"<t:(\d+):R>", board.text)
        clock = board.warns, monotonic() + int(shown[1]) - now if shown else 0
        return cls(
            monotonic(),
            int(game),
            progress,
            mover and int(mover[1]),
            result,
            position,
            patient,
            *clock,
        )


class Press(NamedTuple):
    """A player's move on their own turn, and whether the bot failed to take it."""

    at: float
    view: View
    failed: bool
    told_over: bool = False


class Judge:
    """Collects what happened, and then lists what broke a rule."""

    def __init__(self, turn: float, clock: Callable[[], float] = time) -> None:
        self.turn, self._clock = turn, clock
        self.views: defaultdict[int, list[View]] = defaultdict(list)  # by message
        self.presses: defaultdict[int, list[Press]] = defaultdict(list)  # by game
        self.deaf: list[Span] = []  # the bot could take no press at all
        self.troubles: list[Span] = []  # something was wrong, whether or not the bot could tell
        self.refused: defaultdict[int, list[Span]] = defaultdict(list)  # by message
        self.deleted: dict[int, float] = {}  # when, by message
        self.forfeits = self.overwritten = 0

    def saw(self, message: Message) -> None:
        """Keep what a board showed or, if it was deleted, would have."""
        if (message.squares or message.id in self.views) and not message.private:
            views = self.views[message.id]
            *_, newest = None, *{view.game: view for view in views}.values()
            views.append(View.of(message, newest, self._clock()))

    def saw_fault(self, message_id: int, fault: Fault) -> None:
        """Keep the time for which Discord would not take an edit of one message, or of any."""
        wait = fault.stall + (fault.retry_after if fault.status == 429 else 0)
        spans = self.troubles if fault.is_global else self.refused[message_id]
        spans.append((monotonic(), monotonic() + wait))

    def verdict(self) -> list[str]:
        """Return every breach of the rules."""
        end, breaches = monotonic(), []
        for message, views in self.views.items():
            for game, own in (games := _by_game(views, end)).items():
                if (is_last := game == list(games)[-1]) and message in self.deleted:
                    found = list(self._deleted(self.deleted[message], own))
                else:
                    found = [
                        *self._unfair(game, own),
                        *self._endless(own, is_last),
                        *self._behind(game, own, self.refused[message]),
                    ]
                last = " ".join(f"{view.progress}@{view.since:.0f}" for view, _ in own[-6:])
                breaches += [f"{breach}: game {game}, last shown as {last}" for breach in found]
            if views[-1].game != list(games)[-1]:
                breaches.append(f"rule 3, an old game lies over its rematch: message {message}")
        return breaches

    def _unfair(self, game: int, shown: list[tuple[View, float]]) -> Iterator[str]:
        final = next((view for view, _ in shown if "wins on time" in view.result), None)
        if final is None:
            return
        self.forfeits += 1
        moves = final.position[0]
        turns = _joined((view.since, until) for view, until in shown if view.progress == moves)
        failed = [(press.at, press.at) for press in self.presses[game] if press.failed]
        usable = max((_longest_clear(turn, self.deaf + failed) for turn in turns), default=0)
        if usable < self.turn:
            yield f"rule 1, lost on time with {usable:.0f} s of a {self.turn:.0f} s turn"
        warnings = [view.since for view, _ in shown if view.progress == moves and view.warns]
        if min(warnings, default=final.since) > final.since - min(20, self.turn / 3):
            yield "rule 1, lost on time with no warning"
        for press in self.presses[game]:
            if press.told_over and press.view.progress == moves and press.at < press.view.deadline:
                yield "rule 1, a press made in time did not count"

    def _deleted(self, at: float, shown: list[tuple[View, float]]) -> Iterator[str]:
        final = next((view for view, _ in shown if view.progress == OVER), None)
        if final is None:
            yield "rule 2, deleted and never ended"
        elif "on time" in final.result:
            yield "rule 1, lost on time on a deleted board"
        elif "no result" in final.result and final.since - at < RESCUE:
            yield "rule 2, deleted and ended with no time for /ttt board"
        elif _longest_clear((at, final.since), self.troubles) > self.turn + RESCUE + CATCH_UP:
            yield "rule 2, deleted and ended late"

    def _endless(self, shown: list[tuple[View, float]], is_last: bool) -> Iterator[str]:
        endings = shown[-1:] if is_last else shown  # otherwise its rematch has replaced it
        if not any(view.progress == OVER or (view.patient and is_last) for view, _ in endings):
            yield "rule 2, never shown to end"
        if any("no result" in view.result for view, _ in shown):
            yield "rule 2, ended with no result on a board that could be shown"
        for progress in {view.progress for view, _ in shown if not view.patient} - {OVER}:
            spans = _joined(
                (view.since, until) for view, until in shown if view.progress == progress
            )
            if any(_longest_clear(span, self.troubles) > self.turn + 60 for span in spans):
                yield "rule 2, overdue for more than a turn and a minute"

    def _behind(
        self, game: int, shown: list[tuple[View, float]], refused: list[Span]
    ) -> Iterator[str]:
        behind, furthest = [], shown[0][0]
        for view, until in shown:
            if view.progress < furthest.progress:
                self.overwritten += 1
                behind.append((view.since, until))
            elif view.progress > furthest.progress:
                causes = [p.at for p in self.presses[game] if p.view.progress == furthest.progress]
                if causes and view.position[0] > furthest.position[0]:
                    behind.append(
                        (max(causes), view.since)
                    )  # a move was made, and is shown only now
                furthest = view
        for span in _joined(behind):
            if (late := _longest_clear(span, self.troubles + refused)) > CATCH_UP:
                yield f"rule 3, behind its game for {late:.0f} s"


def _by_game(views: list[View], end: float) -> dict[int, list[tuple[View, float]]]:
    """Return each of a message's games with its views, and when each view was replaced.

    An old game that lands over its rematch counts as the rematch, shown before its start.
    """
    games: dict[int, list[tuple[View, float]]] = {}
    for view, until in zip(views, [*(later.since for later in views[1:]), end], strict=True):
        games.setdefault(view.game, [])
        newest = list(games)[-1]
        counted = view if view.game == newest else view._replace(progress=-1, result="")
        games[newest].append((counted, until))
    return games


def _joined(spans: Iterable[Span]) -> list[Span]:
    joined: list[Span] = []
    for start, end in sorted(spans):
        if joined and start <= joined[-1][1]:
            joined[-1] = joined[-1][0], max(end, joined[-1][1])
        else:
            joined.append((start, end))
    return joined


def _longest_clear(span: Span, troubles: list[Span]) -> float:
    """Return the longest stretch of `span` that none of `troubles` touches."""
    start, end = span
    inside = _joined(each for each in troubles if each[1] >= start and each[0] <= end)
    edges = [(start, start), *inside, (end, end)]
    return max(0.0, *(after[0] - before[1] for before, after in pairwise(edges)))
