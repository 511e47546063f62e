"""The soak's judge finds each kind of breach, and nothing else."""

import pytest

from bench.soak.judge import OVER, Judge, Period, Position, Press, View


def view(shown_at, progress, game_id=1, result="", move_count=None):
    """Return what a board showed from a certain time. `progress` is a number of moves, or OVER."""
    return View(
        shown_at=shown_at,
        game_id=game_id,
        progress=progress,
        member_to_move=None,
        result=result,
        position=Position(move_count or progress, action="move", first_square=0, grid=""),
        has_no_clock=False,
    )


def warning(shown_at):
    """Return a view that warns the player to move, after two moves."""
    return view(shown_at, 2)._replace(has_warning=True)


def forfeit(shown_at):
    """Return a view of a game that was lost on time, after two moves."""
    return view(shown_at, OVER, result="wins on time", move_count=2)


def broken_rules(*views, presses=(), outages=(), disruptions=(), deleted_at=None):
    """Return the rules that the judge finds broken, given one board's views and 12-second turns."""
    judge = Judge(turn_seconds=12)
    judge.views[1] = list(views)
    judge.presses[1] = list(presses)
    judge.outages = list(outages)
    judge.disruptions = list(disruptions)
    if deleted_at is not None:
        judge.deleted_at[1] = deleted_at
    return sorted({breach.split(",")[0] for breach in judge.find_breaches()})


@pytest.fixture(autouse=True)
def judged_after_500_seconds(monkeypatch):
    monkeypatch.setattr("bench.soak.judge.monotonic", lambda: 500)


def test_a_forfeit_needs_a_whole_turn_that_was_shown_and_could_be_taken():
    fair = [view(0, 2), warning(7), forfeit(15)]
    assert broken_rules(*fair) == []
    assert broken_rules(view(0, 1), view(5, 2), warning(7), forfeit(15)) == ["rule 1"]
    assert broken_rules(*fair, outages=[Period(5, 8)]) == ["rule 1"]
    assert broken_rules(*fair, presses=[Press(6, view(0, 2), failed=True)]) == ["rule 1"]


def test_a_forfeit_needs_a_warning_in_good_time():
    assert broken_rules(view(0, 2), forfeit(15)) == ["rule 1"]
    assert broken_rules(view(0, 2), warning(12), forfeit(15)) == ["rule 1"]


@pytest.mark.parametrize(("pressed_at", "expected"), [(11.7, ["rule 1"]), (12.1, [])])
def test_a_press_made_in_time_has_to_count(pressed_at, expected):
    press = Press(pressed_at, warning(7)._replace(deadline=12), failed=False, told_game_over=True)
    assert broken_rules(view(0, 2), warning(7), forfeit(15), presses=[press]) == expected


@pytest.mark.parametrize(
    ("endings", "expected"),
    [
        ([view(70, OVER, result="no result")], []),
        ([forfeit(15)], ["rule 1"]),
        ([view(15, OVER, result="no result")], ["rule 2"]),
        ([view(200, OVER, result="no result")], ["rule 2"]),
        ([], ["rule 2"]),
    ],
)
def test_a_deleted_board_ends_with_no_result_after_a_minute(endings, expected):
    assert broken_rules(view(0, 2), warning(7), *endings, deleted_at=1) == expected


def test_no_other_board_ends_with_no_result():
    assert broken_rules(view(0, 2), view(15, OVER, result="no result")) == ["rule 2"]


def test_a_game_has_to_end_soon_after_a_disruption():
    assert broken_rules(view(490, 2)) == ["rule 2"]
    ends_late = [view(0, 2), warning(90), forfeit(100)]
    assert broken_rules(*ends_late) == ["rule 2"]
    assert broken_rules(*ends_late, disruptions=[Period(5, 40)]) == []


def test_a_late_edit_has_to_be_corrected_in_time():
    overwritten = [view(0, 3), view(1, OVER), view(2, 3)]
    assert broken_rules(*overwritten, view(30, OVER)) == []
    assert broken_rules(*overwritten, view(40, OVER)) == ["rule 3"]
    assert broken_rules(*overwritten) == ["rule 2", "rule 3"]


def test_a_move_has_to_be_shown_in_time():
    presses = [Press(1, view(0, 2), failed=False)]
    assert broken_rules(view(0, 2), view(30, 3), view(41, OVER), presses=presses) == []
    assert broken_rules(view(0, 2), view(40, 3), view(41, OVER), presses=presses) == ["rule 3"]


@pytest.mark.parametrize("old_progress", [3, OVER])
def test_an_old_game_over_its_rematch_is_a_stale_board(old_progress):
    overwritten = [view(0, 3), view(1, OVER), view(2, 0, game_id=2), view(3, old_progress)]
    assert broken_rules(*overwritten, view(4, OVER, game_id=2)) == []
    assert broken_rules(*overwritten, view(40, OVER, game_id=2)) == ["rule 3"]
    assert "rule 3" in broken_rules(*overwritten)
