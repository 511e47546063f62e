"""A cup: a knock-out tournament in one channel. It is immutable."""

import re
from collections.abc import Mapping
from enum import StrEnum
from typing import NamedTuple

from .bracket import Bracket, draw
from .post import Post
from .refusals import Refused, Why
from .seats import FORGOTTEN
from .settings import ServerSettings

MIN_PLAYERS = 2
MAX_PLAYERS = 64
LONGEST_NAME = 50
DEFAULT_MINUTES = 10
MAX_MINUTES = 7 * 24 * 60
DECIDER_MODE = "vanishing"

# Control characters, those that change the direction of the text around them, and surrogates.
_UNPRINTABLE = re.compile("[\0-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


class CupEnding(StrEnum):
    """Why a cup ended."""

    WON = "won"
    TOO_FEW = "too_few"
    CANCELLED = "cancelled"


class Caller(NamedTuple):
    """A member who wants to start a cup, cancel it, or remove a player from it."""

    id: int
    manages_events: bool


class Cup(NamedTuple):
    """One cup. Its id is the id of the command that opened it."""

    post: Post
    name: str | None
    mode: str
    pace: str | None
    organiser: int  # a member, or FORGOTTEN
    starts_at: int
    role_id: int | None = None  # the prize
    players: tuple[int, ...] = ()  # in the order of joining or, once it has started, of seeds
    bracket: Bracket | None = None  # None until it starts
    ending: CupEnding | None = None
    settings: ServerSettings = ServerSettings()  # its server's, as they were when it was read

    @property
    def id(self) -> int:
        """The id that the cup shares with its post."""
        return self.post.id

    @property
    def is_over(self) -> bool:
        """Whether the cup has ended, or its final has just been decided."""
        return bool(self.ending or (self.bracket and self.bracket.winner))

    @property
    def winner(self) -> int | None:
        """The member who won the cup, which may be FORGOTTEN. None if nobody has."""
        if self.bracket is None or self.ending is not CupEnding.WON:
            return None
        return self.member_at(self.bracket.winner)

    def member_at(self, seed: int) -> int:
        """Return the member who has a seed, or FORGOTTEN."""
        return self.players[seed - 1]

    def has_player(self, member: int) -> bool:
        """Return whether a member has joined the cup, and is not yet out of it."""
        if member not in self.players:
            return False
        return self.bracket is None or self.bracket.is_still_in(self._seed_of(member))

    def needs_game(self, game_id: int) -> bool:
        """Return whether a game's result would still count in the cup."""
        if self.ending or self.bracket is None:
            return False
        return any(match.game_id == game_id and not match.winner for match in self.bracket.matches)

    def check_run_by(self, caller: Caller) -> None:
        """Refuse a member who is not the organiser, and does not have Manage Events."""
        if caller.id != self.organiser and not caller.manages_events:
            raise Refused(Why.NOT_THE_ORGANISER)

    def check_not_started(self) -> None:
        """Refuse once the bracket has been drawn."""
        if self.bracket:
            raise Refused(Why.CUP_STARTED)

    def check_can_take(self, member: int) -> None:
        """Refuse a member if the cup has started, is full, or already has them."""
        self.check_not_started()
        if member in self.players:
            raise Refused(Why.ALREADY_IN_CUP)
        if len(self.players) >= MAX_PLAYERS:
            raise Refused(Why.CUP_FULL, limit=MAX_PLAYERS)

    def with_player(self, member: int) -> "Cup":
        """Return the cup after a member joins it."""
        self.check_can_take(member)
        return self._replace(players=(*self.players, member))

    def without_player(self, member: int) -> "Cup":
        """Return the cup without a member. Once it has started, they give a walkover."""
        if self.is_over or not self.has_player(member):
            return self
        if self.bracket is None:
            return self._replace(players=tuple(one for one in self.players if one != member))
        return self._replace(bracket=self.bracket.without(self._seed_of(member)))

    def without_trace_of(self, member: int) -> "Cup":
        """Return the cup without a member, and without their id."""
        cup = self.without_player(member)
        return cup._replace(
            players=tuple(FORGOTTEN if player == member else player for player in cup.players),
            organiser=FORGOTTEN if cup.organiser == member else cup.organiser,
        )

    def started(self, ratings: Mapping[int, int]) -> "Cup":
        """Return the cup with its bracket drawn, or called off if it has too few players."""
        if len(self.players) < MIN_PLAYERS:
            return self._replace(ending=CupEnding.TOO_FEW)
        # The sort is stable, so equal ratings stay in the order of joining.
        seeded = sorted(self.players, key=lambda member: -ratings[member])
        return self._replace(players=tuple(seeded), bracket=draw(len(seeded)))

    def _seed_of(self, member: int) -> int:
        return self.players.index(member) + 1


def checked_name(text: str | None) -> str | None:
    """Return a cup's name as one line of printable text, or None for a blank one."""
    if text is None:
        return None
    if len(text) > LONGEST_NAME:
        raise Refused(Why.LONG_CUP_NAME, limit=LONGEST_NAME)
    return " ".join(_UNPRINTABLE.sub(" ", text).split()) or None
