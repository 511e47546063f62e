"""Moves a cup on: starts it, counts its results, and begins the games that follow from them."""

from collections.abc import Callable
from typing import NamedTuple

from ..game.bracket import TIES_BEFORE_DECIDER, Pairing
from ..game.cup import DECIDER_MODE, Cup, CupEnding
from ..game.game import CupRound, Game, HostOptions
from ..game.refusals import Refused, Why
from ..game.seats import Seats, is_member
from ..game.settings import TimeLimits
from ..store import bans, cups, games, standings
from ..store.rows import Transaction


class CupState(NamedTuple):
    """A cup, and those of its games that are in progress."""

    cup: Cup
    games: list[Game]


def lock_cup(tx: Transaction, cup_id: int) -> CupState:
    """Lock a cup, and count the games that have ended since it was stored. Refuse if it is gone."""
    cup = cups.lock(tx, cup_id)
    if cup is None:
        raise Refused(Why.CUP_OVER)
    bracket = cup.bracket
    if bracket is None:
        return CupState(cup, [])

    stored = {game.id: game for game in games.get_many(tx, list(bracket.game_ids.values()))}
    for match_number, game_id in bracket.game_ids.items():
        game = stored.get(game_id)  # one with no result is deleted after a day
        if game is None or game.ending:
            winner = game.winner if game and game.has_result else None
            bracket = bracket.after_game(match_number, winner)
    in_progress = [stored[game_id] for game_id in bracket.game_ids.values()]
    return CupState(cup._replace(bracket=bracket), in_progress)


def store(tx: Transaction, cup: Cup) -> Cup:
    """Store a locked cup. If its final has just been decided, end it and count the win."""
    if cup.bracket and cup.bracket.winner and not cup.ending:
        cup = cup._replace(ending=CupEnding.WON)
        if cup.winner and is_member(cup.winner):
            cups.count_win(tx, cup.post.guild_id, cup.winner)
    cups.save(tx, cup)
    return cup


def started(tx: Transaction, cup: Cup) -> Cup:
    """Return a cup with its players seeded by their ratings in its mode."""
    records = standings.records_for(tx, cup.players, cup.post.guild_id, cup.mode)
    return cup.started({record.user_id: record.rating for record in records})


def advance(
    tx: Transaction, cup_id: int, now: int, defaults: TimeLimits, new_id: Callable[[], int]
) -> CupState:
    """Do all that a cup is due for. A new game is stored with no board, and no running clock."""
    cup, in_progress = lock_cup(tx, cup_id)
    # A ban takes its member out at once, unless it was made just as they joined.
    for member in sorted(bans.among(tx, cup.post.guild_id, cup.players)):
        cup = cup.without_player(member)
    if not cup.ending and cup.bracket is None and now >= cup.starts_at:
        cup = started(tx, cup)

    bracket = cup.bracket
    if bracket and not cup.ending:
        for pairing in bracket.pairings():
            round_size = bracket.round_size(pairing.match_number)
            game = _new_game(cup, pairing, round_size, new_id(), defaults).begun(now)
            games.insert(tx, game)
            in_progress.append(game)
            bracket = bracket.with_game(pairing.match_number, game.id)
    return CupState(store(tx, cup._replace(bracket=bracket)), in_progress)


def abandon(tx: Transaction, cup_id: int) -> list[Game]:
    """Call off a cup that can't be shown, unless it has ended. Return its games in progress."""
    cup, in_progress = lock_cup(tx, cup_id)
    if not cup.is_over:
        cup = cup._replace(ending=CupEnding.CANCELLED)
    store(tx, cup)
    return in_progress


def winners(tx: Transaction, cup_id: int) -> list[int]:
    """Return a cup's winner in a list. It is empty if they have erased their data."""
    winner = lock_cup(tx, cup_id).cup.winner
    return [winner] if winner and is_member(winner) else []


def _new_game(
    cup: Cup, pairing: Pairing, round_size: int, game_id: int, defaults: TimeLimits
) -> Game:
    is_decider = pairing.ties == TIES_BEFORE_DECIDER
    return Game(
        id=game_id,
        mode=DECIDER_MODE if is_decider else cup.mode,
        seats=Seats(x=cup.member_at(pairing.x), o=cup.member_at(pairing.o), challenger=1),
        clock=cup.settings.new_clock(defaults).at_pace(cup.pace),
        message=cup.post.message._replace(first_game_id=game_id, id=None),
        host_options=HostOptions(rematch=False, prearranged=True),
        cup=CupRound(
            cup_id=cup.id,
            cup_name=cup.name,
            size=round_size,
            ties=pairing.ties,
            bracket_id=cup.post.message_id,
        ),
        settings=cup.settings,
    )
