"""The soak's judge of cups passes a real cup, and finds each way in which one could be wrong."""

import pytest

from bench.soak.cup_judge import SeenCup, ShownGame, ShownMatch, cup_breaches, match_breaches
from bench.soak.judge import Judge
from tests.cups import ORGANISER, TIE, X_WINS, open_cup, play_only_game
from tests.standin.payloads import ADA, EVE, HERE, LIN, SAM


@pytest.fixture
async def judged(world, discord):
    """A cup of three that needed a decider, and a function that returns its breaches."""
    judge = Judge(turn_seconds=120)
    cup = SeenCup(HERE.channel)

    def on_edit(message):
        judge.record_edit(message)
        cup.record(message)

    discord.on_edit = on_edit
    message = await open_cup(world)
    for member in (ADA, LIN, SAM):
        cup.answered_joins[member] = await world.press(member, message, "Join")
    await world.press(ORGANISER, message, "Start")
    for squares in (TIE, TIE, X_WINS, X_WINS):
        await play_only_game(world, squares)
    return cup, lambda: [breach.split(",")[0] for breach in cup_breaches(cup, judge.views)]


def rewrite_bracket(cup, old, new):
    block = cup.brackets[-1].components[0]["components"][1]
    assert old in block["content"]
    block["content"] = block["content"].replace(old, new)


@pytest.mark.parametrize(
    ("spoil", "rules"),
    [
        (lambda cup: None, set()),
        (lambda cup: cup.announcements.clear(), {"rule 4"}),
        (lambda cup: cup.announcements.extend(cup.announcements[:]), {"rule 4"}),
        (lambda cup: cup.brackets.extend(cup.brackets[:]), {"rule 4"}),
        (lambda cup: cup.answered_joins.update({EVE: cup.answered_joins[ADA]}), {"rule 4"}),
        (lambda cup: rewrite_bracket(cup, f"~~<@{LIN}>", f"~~<@{SAM}>"), {"rule 4", "rule 5"}),
        (lambda cup: cup.boards.append(cup.boards[-1]), {"rule 5"}),
        (lambda cup: cup.boards.pop(1), {"rule 5"}),
        (lambda cup: cup.boards.pop(), {"rule 5"}),
    ],
)
async def test_a_real_cup_passes_and_a_spoiled_one_does_not(judged, spoil, rules):
    cup, broken_rules = judged
    spoil(cup)
    assert set(broken_rules()) == rules


def test_a_match_that_nobody_won_on_a_board():
    def is_fair(match, *games, leavers=frozenset()):
        return not list(match_breaches(match, list(games), leavers))

    void = ShownGame(ADA, LIN, "The game ended with no result", is_decider=False)
    assert is_fair(ShownMatch(ADA, LIN, "on seeding"), void, void, void)
    assert not is_fair(ShownMatch(LIN, ADA, "on seeding"), void, void, void)
    assert not is_fair(ShownMatch(ADA, LIN, "on seeding"), void, void)
    assert is_fair(ShownMatch(ADA, LIN, "walkover"), leavers={LIN})
    assert not is_fair(ShownMatch(ADA, LIN, "walkover"), leavers={ADA})
    assert not is_fair(ShownMatch(ADA, LIN, "walkover"), void._replace(result=""), leavers={LIN})
