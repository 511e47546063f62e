"""A member's record in one mode, and how a result changes it."""

from dataclasses import dataclass

from openskill.models import PlackettLuce

RANKED_AFTER = 5  # rated games
RATED_PER_DAY = 10  # between the same two members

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
    streak: int = 0  # wins in a row
    rated: int = 0
    mu: float = _MODEL.mu
    sigma: float = _MODEL.sigma

    @property
    def rating(self) -> int:
        """The mean, scaled. Not `ordinal()`, which rises with any games at all, even ties."""
        return round(self.mu * _POINTS_PER_MU)

    def count(self, player: int, winner: int) -> None:
        """Add a game in which this member sat as `player`."""
        self.streak = self.streak + 1 if winner == player else 0
        if not winner:
            self.ties += 1
        elif winner == player:
            self.wins += 1
        else:
            self.losses += 1


def rate(x: Record, o: Record, winner: int) -> None:
    """Move both ratings after a game between `x` and `o`."""
    teams = [[_MODEL.rating(record.mu, record.sigma)] for record in (x, o)]
    teams = _MODEL.rate(teams, ranks=[int(winner == 2), int(winner == 1)])
    for record, (rating,) in zip((x, o), teams, strict=True):
        record.mu, record.sigma = rating.mu, rating.sigma
        record.rated += 1
