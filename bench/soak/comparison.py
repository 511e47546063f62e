"""Compares everything that the boards showed during a soak with the games in the database.

A `game` here is a row of the database, as a dict.
"""

from typing import Any

from bench.soak.judge import Judge, Position
from tests.audit import grid_of, moves_of
from tictactoe_bot.core.modes import replay

COMPUTER_SEAT = -1


def check_boards_match_games(judge: Judge, games: list[dict[str, Any]]) -> None:
    """Check that each view is a point in its stored game, and no board is left on an old game."""
    games_by_id = {game["id"]: game for game in games}
    for views in judge.views.values():
        for view in views:
            game = games_by_id[view.game_id]
            assert view.position.grid == _expected_grid(game, view.position), game
            if view.result:
                _check_result(game, view.result, view.position.move_count)
        last_game = games_by_id[views[-1].game_id]
        assert last_game["rematch_id"] in (None, last_game["previous_id"]), views[-1]


def _expected_grid(game: dict[str, Any], position: Position) -> str:
    """Return what the buttons should show of a stored game, after the position's moves."""
    if game["mode"] != "ultimate":
        return grid_of(game, position.move_count)
    board = replay("ultimate", moves_of(game)[: position.move_count])
    if position.action == "pick":
        cells = board.owners
    else:  # the buttons are the squares of one small board
        start = position.first_square
        cells = board.cells[start : start + len(position.grid)]
    return "".join(".XO-"[content] for content in cells)


def _check_result(game: dict[str, Any], shown_result: str, moves_shown: int) -> None:
    """Check that a game shown as over has ended, with the moves and the winner that were shown."""
    assert game["ending"], game
    assert moves_shown == len(moves_of(game)) or moves_shown < 2, game
    seats = {1: game["x_id"], 2: game["o_id"]}
    winner = seats.get(game["winner"])
    if not winner:
        assert "wins" not in shown_result, game
    elif winner == COMPUTER_SEAT:
        assert "Computer" in shown_result, game
    else:
        assert f"<@{winner}>" in shown_result, game
