"""Exceptions for expected failures, whose cause is not a bug in this package."""


class SetupError(Exception):
    """A problem that the owner or host has to fix. The message says how, and holds no secret."""


class TokenError(SetupError):
    """The bot's token is missing or wrong. Asking for another token may fix it."""


class NoNetwork(SetupError):
    """Discord or the database server could not be reached at start-up. Waiting may fix it."""


class DatabaseUnavailable(Exception):
    """The database is locked, full or unreachable."""


class RepeatedInteraction(ValueError):
    """An interaction has already started a game: it was delivered twice, or passed in twice."""

    def __init__(self) -> None:
        super().__init__("interaction has already begun a game")
