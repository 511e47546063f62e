"""The failures that are not faults in this code."""


class SetupError(Exception):
    """Something the owner has to put right. The text says what, and holds no secret."""


class TokenError(SetupError):
    """The token is missing or wrong, which asking for another can put right."""


class NoNetwork(SetupError):
    """A start failed for want of a network, which waiting can put right."""


class DatabaseUnavailable(Exception):
    """The database is locked, full or out of reach."""


class RepeatedInteraction(ValueError):
    """An interaction has already begun a game: it was delivered twice, or passed in twice."""

    def __init__(self) -> None:
        super().__init__("interaction has already begun a game")
