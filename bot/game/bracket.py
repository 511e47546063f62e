"""A knock-out bracket. It is immutable, and knows its players only by their seeds: 1 is the best.

The matches are numbered from 0, round by round, so the final is the last. Put the first round's
seeds in a list, and add the winner of each match in turn. Match n is then between the entries 2n
and 2n + 1 of that list.
"""

from enum import StrEnum
from functools import cache
from typing import NamedTuple

UNKNOWN = 0  # in place of a seed that an earlier match has yet to decide
TIES_BEFORE_DECIDER = 2
MAX_NO_RESULTS = 3  # after this many games with no result, the better seed goes through


class WonBy(StrEnum):
    """How a match was decided."""

    PLAY = "play"
    BYE = "bye"
    WALKOVER = "walkover"
    SEED = "seed"


class Match(NamedTuple):
    """What has happened between two players so far."""

    game_id: int | None = None  # of the game in progress, which may outlast a walkover
    ties: int = 0
    no_results: int = 0
    winner: int = UNKNOWN
    won_by: WonBy | None = None


class Pairing(NamedTuple):
    """The next game of a match."""

    match_number: int
    x: int
    o: int
    ties: int  # how many of the match's earlier games were tied


class Bracket(NamedTuple):
    """Every match of a cup, and the seeds who have dropped out of it."""

    player_count: int
    matches: tuple[Match, ...]
    withdrawn: frozenset[int] = frozenset()

    @property
    def winner(self) -> int:
        """The seed who won the final, or UNKNOWN."""
        return self.matches[-1].winner

    @property
    def game_ids(self) -> dict[int, int]:
        """The id of each game in progress, by the number of its match."""
        return {number: match.game_id for number, match in enumerate(self.matches) if match.game_id}

    def seeds_in(self, match_number: int) -> tuple[int, int]:
        """Return a match's two seeds, the better first. One that is UNKNOWN comes last."""
        pair = (self._entry(2 * match_number), self._entry(2 * match_number + 1))
        better, worse = sorted(pair, key=lambda seed: (seed == UNKNOWN, seed))
        return better, worse

    def round_size(self, match_number: int) -> int:
        """Return how many places a match's round has: 2 in the final, 4 in a semi-final."""
        return _power_of_two_for(len(self.matches) + 1 - match_number)

    def is_still_in(self, seed: int) -> bool:
        """Return whether a seed has neither lost a match nor dropped out."""
        has_lost = any(
            match.winner not in (UNKNOWN, seed) and seed in self.seeds_in(number)
            for number, match in enumerate(self.matches)
        )
        return not has_lost and seed not in self.withdrawn

    def pairings(self) -> list[Pairing]:
        """Return the games that can begin now."""
        busy = {seed for number in self.game_ids for seed in self.seeds_in(number)}
        ready = []
        for number, match in enumerate(self.matches):
            seeds = self.seeds_in(number)
            if not match.winner and UNKNOWN not in seeds and busy.isdisjoint(seeds):
                ready.append(self._pairing(number))
        return ready

    def with_game(self, match_number: int, game_id: int) -> "Bracket":
        """Return the bracket after a match's next game has begun."""
        match = self.matches[match_number]._replace(game_id=game_id)
        return _with_match(self, match_number, match)

    def after_game(self, match_number: int, winner: int | None) -> "Bracket":
        """Return the bracket after a game. `winner` is 1 (X), 2 (O), 0 (a tie) or None (nobody)."""
        match = self.matches[match_number]._replace(game_id=None)
        if not match.winner:
            match = _counted(match, self._pairing(match_number), winner)
        return _with_walkovers(_with_match(self, match_number, match))

    def without(self, seed: int) -> "Bracket":
        """Return the bracket after a player has dropped out."""
        return _with_walkovers(self._replace(withdrawn=self.withdrawn | {seed}))

    def _entry(self, index: int) -> int:
        """Return one seed from the list of the first round's seeds, followed by the winners."""
        first_round = _first_round(len(self.matches) + 1)
        if index < len(first_round):
            return first_round[index]
        return self.matches[index - len(first_round)].winner

    def _pairing(self, match_number: int) -> Pairing:
        """Return who has which side. The better seed begins as X, and each tie swaps the sides."""
        better, worse = self.seeds_in(match_number)
        ties = self.matches[match_number].ties
        if ties % 2 == 0:
            return Pairing(match_number, x=better, o=worse, ties=ties)
        return Pairing(match_number, x=worse, o=better, ties=ties)


def draw(player_count: int) -> Bracket:
    """Return a new bracket for two or more players. The best seeds have any byes."""
    match_count = _power_of_two_for(player_count) - 1
    return _with_walkovers(Bracket(player_count, (Match(),) * match_count))


def _with_match(bracket: Bracket, match_number: int, match: Match) -> Bracket:
    matches = list(bracket.matches)
    matches[match_number] = match
    return bracket._replace(matches=tuple(matches))


def _with_walkovers(bracket: Bracket) -> Bracket:
    """Return a bracket with every match decided in which only one player can play."""
    for number, match in enumerate(bracket.matches):
        better, worse = bracket.seeds_in(number)
        if match.winner or worse == UNKNOWN:
            continue
        if worse > bracket.player_count:
            match = match._replace(winner=better, won_by=WonBy.BYE)
        elif worse in bracket.withdrawn:
            match = match._replace(winner=better, won_by=WonBy.WALKOVER)
        elif better in bracket.withdrawn:
            match = match._replace(winner=worse, won_by=WonBy.WALKOVER)
        bracket = _with_match(bracket, number, match)
    return bracket


def _counted(match: Match, game: Pairing, winner: int | None) -> Match:
    """Return a match with one more game counted."""
    if winner is None:
        match = match._replace(no_results=match.no_results + 1)
        if match.no_results < MAX_NO_RESULTS:
            return match
        return match._replace(winner=min(game.x, game.o), won_by=WonBy.SEED)
    if winner == 0 and match.ties < TIES_BEFORE_DECIDER:
        return match._replace(ties=match.ties + 1)
    if winner == 1:
        return match._replace(winner=game.x, won_by=WonBy.PLAY)
    return match._replace(winner=game.o, won_by=WonBy.PLAY)  # O has won, or has tied the decider


@cache
def _first_round(places: int) -> tuple[int, ...]:
    """Return the seeds of a full first round, in pairs that keep the best apart for longest."""
    seeds = [1]
    while len(seeds) < places:
        pair_total = 2 * len(seeds) + 1
        seeds = [entry for seed in seeds for entry in (seed, pair_total - seed)]
    return tuple(seeds)


def _power_of_two_for(count: int) -> int:
    """Return the lowest power of two that is at least `count`."""
    return 1 << (count - 1).bit_length()
