"""Finds the best moves in any mode: from its solution if it has one, else by alpha-beta search."""

from collections import defaultdict
from collections.abc import Sequence
from math import inf
from time import monotonic
from typing import NamedTuple

from .node import PROVEN, WIN, Node, one_move_earlier, result

SURE_DEPTH = 2  # searched whatever the clock says, to find a win in one and a block
FULL_DEPTH = 200  # longer than any game
NOISE = 3  # estimates this close count as equal, or mirror-image moves would seldom tie
# To save memory, a result is kept only while the table has under this many for each move of depth.
TABLE_SHARE = 6000


class Choice(NamedTuple):
    """The best score, and the squares that reach it or come close enough."""

    score: int
    squares: list[int]


def best_moves(node: Node, squares: Sequence[int], seconds: float) -> Choice:
    """Choose among `squares` as well as possible: perfectly if solved, else within `seconds`."""
    deadline = monotonic() + seconds
    scores = {}
    for square in squares:
        if (reply := node.after(square).solution()) is None:
            return look_ahead(node, squares, deadline - monotonic())
        scores[square] = one_move_earlier(reply)
    return _choice(scores, slack=0)


def sound_moves(node: Node) -> list[int]:
    """List the squares that win at once, else those that do not lose at once, else any."""
    return look_ahead(node, node.moves(), inf, SURE_DEPTH, slack=PROVEN // 2).squares


def look_ahead(
    node: Node, squares: Sequence[int], seconds: float, depth: int = FULL_DEPTH, slack: int = NOISE
) -> Choice:
    """Search deeper and deeper, up to `depth` moves or `seconds`, for the best of `squares`.

    An estimate within `slack` of the best counts as equal to it.
    """
    start = monotonic()
    search = _Search()
    scores = dict.fromkeys(squares, 0)
    for reach in range(1, depth + 1):
        if reach > SURE_DEPTH:
            search.deadline = start + seconds
            if monotonic() >= start + seconds / 2:  # a round takes as long as all before it
                break
        guesses = search.guesses
        try:
            scores = search.rescore(node, scores, reach, slack)
        except TimeoutError:
            break
        moves_to_end = WIN - abs(max(scores.values()))
        if search.guesses == guesses or moves_to_end <= reach:
            break
    return _choice(scores, slack)


def _choice(scores: dict[int, int], slack: int) -> Choice:
    best = max(scores.values())
    floor = _floor(best, slack)
    return Choice(best, sorted(square for square, score in scores.items() if score >= floor))


def _floor(best: int, slack: int) -> int:
    return best if result(best) else best - slack


class _Entry(NamedTuple):
    depth: float  # infinite where no estimate had a part in the bounds
    lower: int
    upper: int
    square: int


class _Search:
    """Principal variation search, and what one round of it remembers for the next."""

    def __init__(self) -> None:
        self.deadline = inf
        self.guesses = 0  # an estimate has stood in for the end of the game this often
        self._table: dict[Node, _Entry] = {}
        self._cutoffs: list[defaultdict[int, int]] = [defaultdict(int), defaultdict(int)]

    def rescore(self, node: Node, last: dict[int, int], depth: int, slack: int) -> dict[int, int]:
        """Score the squares of `last` again. One that is out of the running gets an upper bound."""
        first, *rest = sorted(last, key=last.__getitem__, reverse=True)
        scores = {first: -self._score(node.after(first), depth - 1, 1, -WIN, WIN)}
        for square in rest:
            alpha = _floor(max(scores.values()), slack) - 1
            scores[square] = self._challenge(node.after(square), depth - 1, 1, alpha, WIN)
        return scores

    def _challenge(self, child: Node, depth: int, ply: int, alpha: int, beta: int) -> int:
        """Score the move that led to `child`, asking first only whether it beats `alpha`."""
        score = -self._score(child, depth, ply, -alpha - 1, -alpha)
        if depth and alpha < score < beta:
            return -self._score(child, depth, ply, -beta, -alpha)
        return score

    def _score(self, node: Node, depth: int, ply: int, alpha: int, beta: int) -> int:
        """Score `node`, `ply` moves from the root: exactly between the bounds, else as a bound."""
        if not depth or not (moves := node.moves()):
            self.guesses += not depth
            score = node.score()
            return score - ply * result(score) if abs(score) == WIN else score
        if monotonic() > self.deadline:
            raise TimeoutError

        entry = self._table.get(node)
        if entry and entry.depth >= depth and (entry.lower >= beta or entry.upper <= alpha):
            self.guesses += entry.depth != inf
            return entry.lower if entry.lower >= beta else entry.upper

        cutoffs = self._cutoffs[ply % 2]
        squares = sorted(moves, key=cutoffs.__getitem__, reverse=True)
        if entry:
            squares.remove(entry.square)
            squares.insert(0, entry.square)

        guesses = self.guesses
        below = depth - 1 if len(squares) > 1 else depth  # a forced move costs no depth
        best_square = squares[0]
        best = -self._score(node.after(best_square), below, ply + 1, -beta, -alpha)
        for rank, square in enumerate(squares[1:], 1):
            if best >= beta:
                break
            child, bar = node.after(square), best if best > alpha else alpha
            # A move this far down the order is seldom best, so it must pass a shallow look first.
            doubted = rank >= 2 and below >= 3 and not result(bar)
            score = -self._score(child, below - 2, ply + 1, -bar - 1, -bar) if doubted else WIN
            if score > bar:
                score = self._challenge(child, below, ply + 1, bar, beta)
            if score > best:
                best, best_square = score, square

        if best >= beta:
            cutoffs[best_square] += depth * depth
        if entry or len(self._table) < depth * TABLE_SHARE:
            self._table[node] = _Entry(
                depth if self.guesses > guesses else inf,
                best if best > alpha else -WIN,
                best if best < beta else WIN,
                best_square,
            )
        return best
