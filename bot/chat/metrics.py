"""The cog's Prometheus metrics. The standalone bot serves them at /metrics."""

from functools import partial

from prometheus_client import CollectorRegistry, Counter, Histogram

# A registry of our own, since the default one belongs to the host.
REGISTRY = CollectorRegistry()

_counter = partial(Counter, registry=REGISTRY)

GAMES_STARTED = _counter("tictactoe_games_started", "Games begun.", ["mode"])
GAMES_ENDED = _counter("tictactoe_games_ended", "Games ended, by why.", ["mode", "ending"])
PRESSES = _counter("tictactoe_presses", "Button presses, by outcome.", ["outcome"])
DISCORD_ERRORS = _counter("tictactoe_discord_errors", "Failed calls to Discord.", ["cause"])
ANSWER_SECONDS = Histogram(
    "tictactoe_answer_seconds",
    "From an interaction's arrival to Discord's receipt of the first response.",
    buckets=(0.025, 0.05, 0.1, 0.25, 0.5, 1, 2, 3, 5),
    registry=REGISTRY,
)
