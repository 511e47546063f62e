"""Remembers when the loop next has to poll the database, so that an idle bot never does."""

NEVER = 2**63


class Alarm:
    """The earliest time at which anything is known to be due. At first, it is ringing."""

    def __init__(self) -> None:
        self.at = 0

    def ring_by(self, time: int | None) -> None:
        """Make sure that the alarm rings no later than this. None changes nothing."""
        if time is not None:
            self.at = min(self.at, time)

    def ring_now(self) -> None:
        """Have the loop poll at its next tick."""
        self.at = 0

    def clear(self) -> None:
        """Turn the alarm off, until something sets it again."""
        self.at = NEVER
