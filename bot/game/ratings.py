"""A member's record in one mode, and how a result changes their rating."""

from dataclasses import dataclass
from datetime import UTC, datetime
from math import inf

from openskill.models import PlackettLuce

from ..core import N_
from .clock import DAY, SECOND

RANKED_AFTER = 5  # a member is on the leaderboard after this many rated games
RATED_PER_DAY = 10  # the same two members get this many rated games a day
PAIR_ALLOWANCE = 250  # a member can be at most this many points up on one opponent
PAIR_MEMORY = 90 * DAY  # how long those points count against the allowance

# Posted buttons hold a period's index in this table, so add new ones at the end.
PERIODS = {"all": N_("All time"), "month": N_("This month"), "last-month": N_("Last month")}

_MODEL = PlackettLuce()
_POINTS_PER_MU = 40  # so a newcomer's mu of 25 shows as a rating of 1000
_RANKS_BY_WINNER = {0: [0, 0], 1: [0, 1], 2: [1, 0]}  # X's and O's; the lower rank is the better


@dataclass
class Record:
    """A member's results in one server and mode, against members or one level of the computer."""

    user_id: int
    guild_id: int
    mode: str
    level: str = ""
    wins: int = 0
    losses: int = 0
    ties: int = 0
    streak: int = 0  # wins in a row
    rated: int = 0  # the number of rated games
    mu: float = _MODEL.mu  # openskill's estimate of their skill
    sigma: float = _MODEL.sigma  # how uncertain that estimate is

    @property
    def rating(self) -> int:
        """The rating that members see. It is not `ordinal()`, which rises even with ties."""
        return round(self.mu * _POINTS_PER_MU)

    @property
    def mu_above(self) -> float:
        """The lowest mu that gives a higher rating than this one."""
        return (self.rating + 0.5) / _POINTS_PER_MU

    def count(self, player: int, winner: int) -> None:
        """Add a game in which this member was `player`, and `winner` won. A tie is 0."""
        if winner == player:
            self.wins += 1
            self.streak += 1
        elif winner:
            self.losses += 1
            self.streak = 0
        else:
            self.ties += 1
            self.streak = 0


def month_of(time: int) -> int:
    """Return the number of the UTC month that a time is in, counting from the year 0."""
    date = datetime.fromtimestamp(time // SECOND, UTC)
    return 12 * date.year + date.month - 1


def end_of_month(month: int) -> int:
    """Return the time at which a month ends, given its number from `month_of`."""
    year, next_month = divmod(month + 1, 12)
    return int(datetime(year, next_month + 1, 1, tzinfo=UTC).timestamp()) * SECOND


def rate(x: Record, o: Record, winner: int, allowances: tuple[float, float] = (inf, inf)) -> float:
    """Change both records' ratings after a game, and return the share of the change that was made.

    `allowances` are the most points that X and O may gain. If the usual change would give one of
    them more, only a share of it is made, to both.
    """
    teams = [[_MODEL.rating(x.mu, x.sigma)], [_MODEL.rating(o.mu, o.sigma)]]
    (new_x,), (new_o,) = _MODEL.rate(teams, ranks=list(_RANKS_BY_WINNER[winner]))
    changes = [(x, new_x), (o, new_o)]

    share = 1.0
    for (record, new), allowance in zip(changes, allowances, strict=True):
        gain = (new.mu - record.mu) * _POINTS_PER_MU
        if gain > 0:
            share = min(share, allowance / gain)

    for record, new in changes:
        record.mu += share * (new.mu - record.mu)
        record.sigma += share * (new.sigma - record.sigma)
        record.rated += 1
    return share
