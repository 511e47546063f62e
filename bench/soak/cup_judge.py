"""Judges a soak's cups by what the stand-in for Discord saw, with no code from the product.

4. A cup ends, with one bracket and one message that names its winner. Everyone who joined is in
   the bracket, and each round is played by the winners of the one before.
5. Each match went to the player to whom its boards give it, and has no board too many.
"""

import re
from collections.abc import Iterator
from time import monotonic
from typing import NamedTuple

from bench.soak.judge import OVER, View
from tests.standin.message import Message
from tests.standin.server import Exchange

HEADING = "### 🏆"
_DECIDED_MATCH = re.compile(r"✅ <@(\d+)>\W* vs ~~<@(\d+)>\W*~~(?: · (.*))?")


class SeenCup:
    """The public messages in one cup's channel, and what its members did."""

    def __init__(self, channel: int) -> None:
        self.channel = channel
        self.brackets: list[Message] = []  # the cup's message, and any that replaced it
        self.boards: list[Message] = []
        self.announcements: list[Message] = []
        self.answered_joins: dict[int, Exchange] = {}  # by member
        self.leavers: set[int] = set()
        self.last_message_at = monotonic()

    @property
    def has_ended(self) -> bool:
        """Whether a winner has been named, or the cup's message says that it is called off."""
        return bool(self.announcements) or "called off" in self.brackets[-1].text

    def record(self, message: Message) -> None:
        """Keep a message that has been sent or edited, if it is new and belongs to the cup."""
        if message.squares:
            messages = self.boards
        elif message.content.startswith(HEADING):
            messages = self.announcements
        elif message.text.startswith(HEADING):
            messages = self.brackets
        else:
            return
        if message not in messages:
            messages.append(message)
            self.last_message_at = monotonic()


class ShownMatch(NamedTuple):
    """A decided match, as a bracket shows it. `remark` is empty for one that was played."""

    winner: int
    loser: int
    remark: str


class ShownGame(NamedTuple):
    """A finished game, as its board showed it."""

    x: int
    o: int
    result: str
    is_decider: bool


def cup_breaches(cup: SeenCup, views: dict[int, list[View]]) -> Iterator[str]:
    """Yield a cup's breaches. `views` has what each board showed, by the id of its message."""
    joined = {member for member, press in cup.answered_joins.items() if not press.private}
    bracket = cup.brackets[-1]
    if any(not earlier.deleted for earlier in cup.brackets[:-1]):
        yield "rule 4, two brackets"
    if "called off" in bracket.text:
        if len(joined) >= 2 or cup.boards:
            yield "rule 4, called off with enough players"
        return
    if len(cup.announcements) != 1:
        yield f"rule 4, the winner was named {len(cup.announcements)} times"
        return

    rounds = [_matches_in(block) for block in bracket.text.split("\n\n")]
    byes = re.search(r"Bye: .*", bracket.text)
    through = _mentions(byes[0]) if byes else []
    entrants = through + _players_of(rounds[0])
    if not joined <= set(entrants) or len(entrants) != len(set(entrants)):
        yield "rule 4, the first round is not the members who joined"
    for played, following in zip(rounds, [*rounds[1:], None], strict=True):
        through += [match.winner for match in played]
        named = _players_of(following) if following else _mentions(cup.announcements[0].text)
        if sorted(named) != sorted(through):
            yield "rule 4, those who went on are not those who won"
        through = []

    games = [_game_on(board, views[board.id]) for board in cup.boards]
    for match in (match for played in rounds for match in played):
        own = [game for game in games if {game.x, game.o} == {match.winner, match.loser}]
        games = [game for game in games if game not in own]
        yield from match_breaches(match, own, cup.leavers)
    if games:
        yield "rule 5, a board of a match that is not in the bracket"


def match_breaches(match: ShownMatch, games: list[ShownGame], leavers: set[int]) -> Iterator[str]:
    """Yield the breaches in one match, given its games in the order in which they were posted."""
    ties = 0
    no_results = 0
    winner = None
    for game in games:
        if winner:
            yield "rule 5, a board after its match was decided"
            return
        first_x = game.o if ties == 1 else game.x
        if first_x != games[0].x or game.is_decider != (ties == 2):
            yield "rule 5, a board with the wrong sides or rules"
        if not game.result:
            yield "rule 5, a board that never ended"
        elif "no result" in game.result:
            no_results += 1
            winner = games[0].x if no_results == 3 else None
        elif "tie" in game.result:
            ties += 1
            winner = game.o if ties == 3 else None
        else:
            (winner,) = _mentions(game.result)

    if match.remark == "walkover":
        if match.loser not in leavers:
            yield "rule 5, a walkover against a player who did not leave"
    elif match.winner != winner or (match.remark == "on seeding") != (no_results == 3):
        yield "rule 5, the bracket and the boards differ on who won"


def _matches_in(text: str) -> list[ShownMatch]:
    return [
        ShownMatch(int(winner), int(loser), remark)
        for winner, loser, remark in _DECIDED_MATCH.findall(text)
    ]


def _players_of(matches: list[ShownMatch]) -> list[int]:
    return [player for match in matches for player in (match.winner, match.loser)]


def _game_on(board: Message, views: list[View]) -> ShownGame:
    x, o = board.players
    result = next((view.result for view in views if view.progress == OVER), "")
    return ShownGame(x, o, result, is_decider=views[0].is_decider)


def _mentions(text: str) -> list[int]:
    return [int(member) for member in re.findall(r"<@(\d+)>", text)]
