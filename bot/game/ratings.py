"""A member's record in one mode, and how a result changes it."""

from dataclasses import dataclass
from datetime import UTC, datetime
from math import inf

from openskill.models import PlackettLuce

from ..core import N_
from .clock import DAY, SECOND

RANKED_AFTER = 5  # a member is ranked after this many rated games
RATED_PER_DAY = 10  # the same two members get this many rated games a day
# A member can be this many points up from games with one opponent, for this long.
PAIR_ALLOWANCE, PAIR_MEMORY = 250, 90 * DAY

# Posted buttons hold a period's place in this table, so new ones go at the end.
PERIODS = {"all": N_("All time"), "month": N_("This month"), "last-month": N_("Last month")}

_MODEL = PlackettLuce()
_POINTS_PER_MU = 40  # a newcomer's 25 shows as 1000


@dataclass
class Record:
    """Results in one server and mode, against people or against one level of the computer."""

    user_id: int
    guild_id: int
    mode: str
    level: str = ""
    wins: int = 0
    losses: int = 0
    ties: int = 0
    streak: int = 0  # counts wins in a row
    rated: int = 0
    mu: float = _MODEL.mu
    sigma: float = _MODEL.sigma

    @property
    def rating(self) -> int:
        """The mean, scaled. Not `ordinal()`, which rises with any games at all, even ties."""
        return round(self.mu * _POINTS_PER_MU)

    @property
    def mu_above(self) -> float:
        """The mean at which the next higher rating begins."""
        return (self.rating + 0.5) / _POINTS_PER_MU

    def count(self, player: int, winner: int) -> None:
        """Add a game in which this member sat as `player`."""
        self.streak = self.streak + 1 if winner == player else 0
        if not winner:
            self.ties += 1
        elif winner == player:
            self.wins += 1
        else:
            self.losses += 1


def month_of(time: int) -> int:
    """Return the number of a time's month, by UTC."""
    date = datetime.fromtimestamp(time // SECOND, UTC)
    return 12 * date.year + date.month - 1


def end_of_month(month: int) -> int:
    """Return the time at which a month ends, given its number from `month_of`."""
    year, next_month = divmod(month + 1, 12)
    return int(datetime(year, next_month + 1, 1, tzinfo=UTC).timestamp()) * SECOND


def rate(x: Record, o: Record, winner: int, allowances: tuple[float, float] = (inf, inf)) -> float:
    """Move both ratings after a game, but by no more than the one who gains is allowed.

    Return the share of the usual change that was made.
    """
    teams = [[_MODEL.rating(record.mu, record.sigma)] for record in (x, o)]
    teams = _MODEL.rate(teams, ranks=[int(winner == 2), int(winner == 1)])
    pairs = [(record, rating) for record, (rating,) in zip((x, o), teams, strict=True)]
    gains = [(rating.mu - record.mu) * _POINTS_PER_MU for record, rating in pairs]
    share = min(
        [1, *(left / gain for left, gain in zip(allowances, gains, strict=True) if gain > 0)]
    )
    for record, rating in pairs:
        record.mu += share * (rating.mu - record.mu)
        record.sigma += share * (rating.sigma - record.sigma)
        record.rated += 1
    return share
