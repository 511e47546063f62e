"""Limits how often each member may do something that is costly for the bot."""

from functools import lru_cache

from discord.app_commands import Cooldown

from ..game.refusals import Refused, Why

_REMEMBERED_MEMBERS = 1024


class MemberCooldown:
    """Allows each member `uses` uses in `seconds` seconds."""

    def __init__(self, uses: int, seconds: float) -> None:
        @lru_cache(_REMEMBERED_MEMBERS)
        def cooldown_of(member: int) -> Cooldown:
            return Cooldown(uses, seconds)

        self._cooldown_of = cooldown_of

    def use(self, member: int) -> None:
        """Count one use, or refuse a member who has none left."""
        if self._cooldown_of(member).update_rate_limit():
            raise Refused(Why.TOO_FAST)
