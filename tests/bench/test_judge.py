"""The soak's judge finds each kind of breach, and nothing else."""

import pytest

from bench.soak.judge import OVER, Judge, Press, View


def view(since, progress, game=1, result="", moves=None):
    return View(since, game, progress, None, result, (moves or progress,), patient=False)


def warning(since):
    return view(since, 2)._replace(warns=True)


def forfeit(since):
    return view(since, OVER, result="wins on time", moves=2)


def broken(*views, **seen):
    judge = Judge(turn=12)
    judge.views[1] = list(views)
    vars(judge).update(seen)
    return sorted({breach[:6] for breach in judge.verdict()})


@pytest.fixture(autouse=True)
def the_end(monkeypatch):
    monkeypatch.setattr("bench.soak.judge.monotonic", lambda: 500)


def test_a_forfeit_needs_a_whole_turn_that_was_shown_and_could_be_taken():
    fair = view(0, 2), warning(7), forfeit(15)
    assert broken(*fair) == []
    assert broken(view(0, 1), view(5, 2), *fair[1:]) == ["rule 1"]
    assert broken(*fair, deaf=[(5, 8)]) == ["rule 1"]
    assert broken(*fair, presses={1: [Press(6, view(0, 2), True)]}) == ["rule 1"]


def test_a_forfeit_needs_a_warning_in_good_time():
    assert broken(view(0, 2), forfeit(15)) == ["rule 1"]
    assert broken(view(0, 2), warning(12), forfeit(15)) == ["rule 1"]


@pytest.mark.parametrize(("at", "found"), [(11.7, ["rule 1"]), (12.1, [])])
def test_a_press_made_in_time_has_to_count(at, found):
    press = Press(at, warning(7)._replace(deadline=12), False, told_over=True)
    assert broken(view(0, 2), warning(7), forfeit(15), presses={1: [press]}) == found


@pytest.mark.parametrize(
    ("endings", "found"),
    [
        ([view(70, OVER, result="no result")], []),
        ([forfeit(15)], ["rule 1"]),
        ([view(15, OVER, result="no result")], ["rule 2"]),
        ([view(200, OVER, result="no result")], ["rule 2"]),
        ([], ["rule 2"]),
    ],
)
def test_a_deleted_board_ends_with_no_result_after_a_minute(endings, found):
    assert broken(view(0, 2), warning(7), *endings, deleted={1: 1}) == found


def test_no_other_board_ends_with_no_result():
    assert broken(view(0, 2), view(15, OVER, result="no result")) == ["rule 2"]


def test_a_game_has_to_end_soon_after_the_trouble():
    assert broken(view(490, 2)) == ["rule 2"]
    assert broken(view(0, 2), warning(90), forfeit(100)) == ["rule 2"]
    assert broken(view(0, 2), warning(90), forfeit(100), troubles=[(5, 40)]) == []


def test_a_late_edit_has_to_be_painted_over_in_time():
    assert broken(view(0, 3), view(1, OVER), view(2, 3), view(30, OVER)) == []
    assert broken(view(0, 3), view(1, OVER), view(2, 3), view(40, OVER)) == ["rule 3"]
    assert broken(view(0, 3), view(1, OVER), view(2, 3)) == ["rule 2", "rule 3"]


def test_a_move_has_to_be_shown_in_time():
    pressed = {1: [Press(1, view(0, 2), False)]}
    assert broken(view(0, 2), view(30, 3), view(41, OVER), presses=pressed) == []
    assert broken(view(0, 2), view(40, 3), view(41, OVER), presses=pressed) == ["rule 3"]


@pytest.mark.parametrize("stale", [3, OVER])
def test_an_old_game_over_its_rematch_is_a_board_that_is_behind(stale):
    before = view(0, 3), view(1, OVER), view(2, 0, game=2), view(3, stale)
    assert broken(*before, view(4, OVER, game=2)) == []
    assert broken(*before, view(40, OVER, game=2)) == ["rule 3"]
    assert "rule 3" in broken(*before)
