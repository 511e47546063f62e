"""Mistakes in updating a game. .ci/run fails unless mypy and pyright reject each of them."""

from tictactoe_bot.game.game import Game


def update(game: Game) -> None:
    game.with_clock(deadline=1).with_message(due_at=None).with_series(offer=2)

    game.with_clock(dedline="x")  # type: ignore[call-arg]
    game.with_clock(deadline="x")  # type: ignore[arg-type]
    game.with_message(shown=1)  # type: ignore[call-arg]
    game.with_message(in_thread=None)  # type: ignore[arg-type]
    game.with_series(ofer=1)  # type: ignore[call-arg]
    game.with_series(offer_mode=1)  # type: ignore[arg-type]
