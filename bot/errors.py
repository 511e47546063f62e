"""The errors that end a start with one plain message."""


class SetupError(Exception):
    """Something the owner has to put right. The text says what, and holds no secret."""


class TokenError(SetupError):
    """The token is missing or wrong, which asking for another can put right."""
