"""A cup's bracket, as a list of matches under a heading for each round.

A large bracket does not fit in Discord's limit on text. So its earliest decided matches are left
out, and if that is not enough, its last links become buttons, whose addresses don't count as text.
"""

from itertools import groupby
from typing import NamedTuple

from discord import ui

from ...game.bracket import UNKNOWN, WonBy
from ...game.cup import Cup
from ...game.game import Game
from ...locales import Language
from ...service.matches import CupState
from . import phrases
from .layout import Item, text, text_length
from .phrases import SEPARATOR, bold, small

_BUTTONS_PER_ROW = 5


class _Entry(NamedTuple):
    """One line of a bracket."""

    round_size: int
    words: str
    is_decided: bool = False
    link: str | None = None  # to the game in progress
    button_label: str | None = None  # set if a button holds the link


def bracket_items(state: CupState, language: Language, room: int) -> list[Item]:
    """Return a started cup's matches, in at most `room` characters of text."""
    _ = language.gettext
    entries = _entries(state, language)
    footnote = ""
    while text_length(block := _as_text(entries, footnote, language)) > room:
        if decided := [entry for entry in entries if entry.is_decided]:
            entries.remove(decided[0])
            footnote = _("Earlier matches are left out.")
        else:
            entries = _with_one_more_button(entries)

    links: list[Item] = [
        ui.Button(label=entry.button_label, url=entry.link)
        for entry in entries
        if entry.button_label
    ]
    rows = [
        ui.ActionRow(*links[start : start + _BUTTONS_PER_ROW])
        for start in range(0, len(links), _BUTTONS_PER_ROW)
    ]
    return [block, *rows]


def _entries(state: CupState, language: Language) -> list[_Entry]:
    """Return a line for the byes, and one for each match that has a player so far."""
    _ = language.gettext
    bracket = state.cup.bracket
    assert bracket
    games = {game.id: game for game in state.games}
    entries = []
    byes = sorted(match.winner for match in bracket.matches if match.won_by is WonBy.BYE)
    if byes:
        names = " ".join(_name(state.cup, seed, language) for seed in byes)
        # Translators: These players skip a cup's first round.
        words = _("Bye: {members}").format(members=names)
        entries.append(_Entry(bracket.round_size(0), words, is_decided=True))

    for number, match in enumerate(bracket.matches):
        has_a_player = bracket.seeds_in(number) != (UNKNOWN, UNKNOWN)
        if has_a_player and match.won_by is not WonBy.BYE:
            entries.append(_match_entry(state.cup, number, games.get(match.game_id or 0), language))
    return entries


def _match_entry(cup: Cup, number: int, game: Game | None, language: Language) -> _Entry:
    """Return the line for one match. `game` is the one that is being played in it."""
    _ = language.gettext
    assert cup.bracket
    round_size = cup.bracket.round_size(number)
    match = cup.bracket.matches[number]
    seeds = cup.bracket.seeds_in(number)
    if not match.winner:
        words = " vs ".join(_name(cup, seed, language) for seed in seeds)
        if game and game.message.id and not cup.ending:
            return _Entry(round_size, words, link=phrases.board_link(game.message))
        return _Entry(round_size, words)

    (loser,) = [seed for seed in seeds if seed != match.winner]
    words = f"✅ {_name(cup, match.winner, language)} vs ~~{_name(cup, loser, language)}~~"
    if match.won_by is WonBy.WALKOVER:
        # Translators: After a match in a cup, which one player gave up or was taken out of.
        words += SEPARATOR + _("walkover")
    elif match.won_by is WonBy.SEED:
        # Translators: After a match in a cup. It had no result, so the higher seed went through.
        words += SEPARATOR + _("on seeding")
    return _Entry(round_size, words, is_decided=True)


def _name(cup: Cup, seed: int, language: Language) -> str:
    if seed == UNKNOWN:
        return "?"
    return phrases.seat_label(cup.member_at(seed), language, level="")


def _with_one_more_button(entries: list[_Entry]) -> list[_Entry]:
    """Return the entries with the last link in their text moved to a numbered button."""
    last = max(
        index for index, entry in enumerate(entries) if entry.link and not entry.button_label
    )
    entries = entries.copy()
    entries[last] = entries[last]._replace(button_label=f"#{last + 1}")
    return entries


def _as_text(entries: list[_Entry], footnote: str, language: Language) -> Item:
    rounds = []
    for round_size, in_round in groupby(entries, key=lambda entry: entry.round_size):
        title = bold(phrases.round_name(round_size, language))
        rounds.append("\n".join([title, *(_line(entry, language) for entry in in_round)]))
    return text(small(footnote), "\n\n".join(rounds))


def _line(entry: _Entry, language: Language) -> str:
    """Return an entry as an item of a list, whose indent keeps it together if it wraps."""
    _ = language.gettext
    if entry.button_label:
        return f"- {entry.words} {entry.button_label}"
    if entry.link:
        # Translators: A link to a game that is being played right now. Use one short word.
        label = _("Live")
        return f"- {entry.words} [{label}]({entry.link})"
    return f"- {entry.words}"
