"""The two ways in which the stand-in rejects a call."""


class Rejected(Exception):
    """A call that Discord answers with this HTTP status and this error code."""

    def __init__(self, status, code, message="refused"):
        self.status = status
        self.code = code
        self.message = message


class InvalidBody(Exception):
    """A body that breaks one of Discord's rules. The stand-in records it as a violation."""


def require(condition, complaint):
    """Raise `InvalidBody` with the complaint, unless the condition holds."""
    if not condition:
        raise InvalidBody(complaint)
