"""Finds the best moves in any mode: from its solution if it has one, else by alpha-beta search."""

from collections import defaultdict
from collections.abc import Sequence
from math import inf
from time import monotonic
from typing import NamedTuple

from .node import PROVEN, TIED, WIN, Node, one_move_earlier, proven_result

MIN_DEPTH = 2  # searched even with no time left, so that a win in one move or a block is found
MAX_DEPTH = 200  # longer than any game
# Estimates this close count as equal. Otherwise mirror-image moves would seldom score the same.
DEFAULT_SLACK = 3
# To save memory, a position is added to the table only while the table holds fewer than this many
# entries for each move of depth to which that position was searched.
TABLE_ENTRIES_PER_DEPTH = 6000

# Late move reduction. A move far down the order is seldom the best, so it gets the full search
# only if it passes a shallower one.
_FIRST_REDUCED_RANK = 2  # counting from 0
_MIN_DEPTH_TO_REDUCE = 3
_DEPTH_REDUCTION = 2


class Choice(NamedTuple):
    """The best score, and the squares that reach it or come close enough."""

    score: int
    squares: list[int]


def best_moves(node: Node, squares: Sequence[int], seconds: float) -> Choice:
    """Return the best of `squares`: exactly if `node` has a solution, else within `seconds`."""
    deadline = monotonic() + seconds
    scores = {}
    for square in squares:
        child_score = node.after(square).solution()
        if child_score is None:
            return look_ahead(node, squares, deadline - monotonic())
        scores[square] = one_move_earlier(child_score)
    return _choose(scores, slack=0)


def safe_moves(node: Node) -> list[int]:
    """List the squares that win at once, else those that do not lose at once, else any."""
    # With this much slack, all estimates count as equal.
    return look_ahead(node, node.moves(), inf, MIN_DEPTH, slack=PROVEN // 2).squares


def look_ahead(
    node: Node,
    squares: Sequence[int],
    seconds: float,
    max_depth: int = MAX_DEPTH,
    slack: int = DEFAULT_SLACK,
) -> Choice:
    """Return the best of `squares`, searching ever deeper up to `max_depth` moves or `seconds`.

    An estimate within `slack` of the best counts as equal to it.
    """
    start = monotonic()
    search = _Search()
    scores = dict.fromkeys(squares, 0)
    for depth in range(1, max_depth + 1):
        if depth > MIN_DEPTH:
            search.deadline = start + seconds
            # Each depth takes as long as all those before it, so one begun this late won't finish.
            if monotonic() >= start + seconds / 2:
                break
        estimates_before = search.estimate_count
        try:
            scores = search.score_squares(node, scores, depth, slack)
        except TimeoutError:
            break
        is_exact = search.estimate_count == estimates_before
        moves_to_end = WIN - abs(max(scores.values()))  # huge, unless a win or loss is proven
        if is_exact or moves_to_end <= depth:
            break
    return _choose(scores, slack)


def _choose(scores: dict[int, int], slack: int) -> Choice:
    """Return the best of the squares' scores, and the squares that count as equal to it."""
    best = max(scores.values())
    threshold = _lowest_equal_score(best, slack)
    return Choice(best, sorted(square for square, score in scores.items() if score >= threshold))


def _lowest_equal_score(best: int, slack: int) -> int:
    """Return the lowest score that counts as equal to `best`. A proven win or loss has no slack."""
    if proven_result(best) == TIED:
        return best - slack
    return best


class _TableEntry(NamedTuple):
    """What an earlier search of a position showed."""

    depth: float  # how deep it went. Infinite if it used no estimate, so that it holds at any depth
    lower_bound: int
    upper_bound: int
    best_square: int


class _Search:
    """A principal variation search, which remembers what it learns at one depth for the next.

    In its methods, `depth` is how many more moves to look ahead, and `ply` is how many moves a
    position is from the root. Only a score between `alpha` and `beta` has to be exact.
    """

    def __init__(self) -> None:
        self.deadline = inf
        self.estimate_count = 0  # how often an estimate was used in place of the end of the game
        self._table: dict[Node, _TableEntry] = {}
        # For each of the two players: how much each square has caused cutoffs so far.
        self._cutoff_history: list[defaultdict[int, int]] = [defaultdict(int), defaultdict(int)]

    def score_squares(
        self, root: Node, previous_scores: dict[int, int], depth: int, slack: int
    ) -> dict[int, int]:
        """Score the squares of `previous_scores` at a new depth, starting with the best so far.

        A square that is more than `slack` below the best gets only an upper bound.
        """
        first, *rest = sorted(previous_scores, key=previous_scores.__getitem__, reverse=True)
        scores = {first: -self._score(root.after(first), depth - 1, ply=1, alpha=-WIN, beta=WIN)}
        for square in rest:
            alpha = _lowest_equal_score(max(scores.values()), slack) - 1
            child = root.after(square)
            scores[square] = self._score_later_move(child, depth - 1, ply=1, alpha=alpha, beta=WIN)
        return scores

    def _score_later_move(self, child: Node, depth: int, ply: int, alpha: int, beta: int) -> int:
        """Score the move that led to `child`, when a likelier move has already been scored.

        It is cheap to ask only whether the move beats `alpha`. The full search follows if it does.
        """
        score = -self._score(child, depth, ply, -alpha - 1, -alpha)
        if depth > 0 and alpha < score < beta:
            return -self._score(child, depth, ply, -beta, -alpha)
        return score

    def _score(self, node: Node, depth: int, ply: int, alpha: int, beta: int) -> int:
        """Return the score of `node`. Outside `alpha` and `beta` it is only a bound.

        Raises TimeoutError once the deadline has passed.
        """
        if depth == 0:
            self.estimate_count += 1
            return _leaf_score(node, ply)
        moves = node.moves()
        if not moves:
            return _leaf_score(node, ply)
        if monotonic() > self.deadline:
            raise TimeoutError

        entry = self._table.get(node)
        if entry and entry.depth >= depth:
            is_too_good = entry.lower_bound >= beta
            if is_too_good or entry.upper_bound <= alpha:
                if entry.depth != inf:
                    self.estimate_count += 1
                return entry.lower_bound if is_too_good else entry.upper_bound

        # Try the square that was best here before, and then those that have caused most cutoffs.
        cutoff_history = self._cutoff_history[ply % 2]
        squares = sorted(moves, key=cutoff_history.__getitem__, reverse=True)
        if entry:
            squares.remove(entry.best_square)
            squares.insert(0, entry.best_square)

        estimates_before = self.estimate_count
        best_score, best_square = self._try_squares(node, squares, depth, ply, alpha, beta)

        if best_score >= beta:
            cutoff_history[best_square] += depth * depth
        if entry or len(self._table) < depth * TABLE_ENTRIES_PER_DEPTH:
            valid_depth = depth if self.estimate_count > estimates_before else inf
            lower_bound = best_score if best_score > alpha else -WIN
            upper_bound = best_score if best_score < beta else WIN
            self._table[node] = _TableEntry(valid_depth, lower_bound, upper_bound, best_square)
        return best_score

    def _try_squares(
        self, node: Node, squares: list[int], depth: int, ply: int, alpha: int, beta: int
    ) -> tuple[int, int]:
        """Search `squares` in order until one reaches `beta`. Return the best score and square."""
        child_depth = depth - 1 if len(squares) > 1 else depth  # a forced move costs no depth
        child_ply = ply + 1
        best_square = squares[0]
        best_score = -self._score(node.after(best_square), child_depth, child_ply, -beta, -alpha)
        for rank in range(1, len(squares)):
            if best_score >= beta:
                break
            if best_score > alpha:
                alpha = best_score
            square = squares[rank]
            child = node.after(square)
            if (
                child_depth >= _MIN_DEPTH_TO_REDUCE
                and rank >= _FIRST_REDUCED_RANK
                and proven_result(alpha) == TIED
            ):
                reduced_depth = child_depth - _DEPTH_REDUCTION
                score = -self._score(child, reduced_depth, child_ply, -alpha - 1, -alpha)
                if score > alpha:
                    score = self._score_later_move(child, child_depth, child_ply, alpha, beta)
            else:
                score = self._score_later_move(child, child_depth, child_ply, alpha, beta)
            if score > best_score:
                best_score = score
                best_square = square
        return best_score, best_square


def _leaf_score(node: Node, ply: int) -> int:
    """Score a position without searching. A win or loss counts for less the later it comes."""
    score = node.score()
    if score == WIN:
        return WIN - ply
    if score == -WIN:
        return ply - WIN
    return score
