"""Tells the host, and the metrics, when a game begins or ends."""

import discord

from ..service.changes import Change
from . import metrics
from .api_types import info_of, result_of


def announce(client: discord.Client, change: Change) -> None:
    """Count and dispatch whatever a committed change began or ended."""
    game = change.game
    if change.began:
        metrics.GAMES_STARTED.labels(game.mode).inc()

    was_waiting = change.before is not None and not change.before.accepted
    if game.accepted and (change.began or was_waiting):
        client.dispatch("tictactoe_start", info_of(game))

    if change.ended and game.ending:
        metrics.GAMES_ENDED.labels(game.mode, game.ending.reason).inc()
        if game.has_result:
            client.dispatch("tictactoe_end", result_of(game))
        else:
            client.dispatch("tictactoe_cancel", info_of(game))
