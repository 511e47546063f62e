"""What the bot counts. monitor.py serves it."""

from prometheus_client import Counter, Histogram

GAMES_STARTED = Counter("tictactoe_games_started", "Games begun.", ["mode"])
GAMES_ENDED = Counter("tictactoe_games_ended", "Games ended, by why.", ["mode", "ending"])
PRESSES = Counter("tictactoe_presses", "Button presses, by outcome.", ["outcome"])
DISCORD_ERRORS = Counter("tictactoe_discord_errors", "Failed calls to Discord.", ["cause"])
ANSWER_SECONDS = Histogram(
    "tictactoe_answer_seconds",
    "From an interaction's arrival to Discord's receipt of the first response.",
    buckets=(0.025, 0.05, 0.1, 0.25, 0.5, 1, 2, 3, 5),
)
