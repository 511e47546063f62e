"""The cog: all that a host sees. docs/api.md is its reference."""

import inspect
import logging
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager, suppress
from typing import Any, Self, TypeVar

import discord
from discord.ext import commands

from .. import locales
from ..core.levels import LEVELS, Level
from ..core.modes import MODES, Mode
from ..errors import DatabaseUnavailable, SetupError
from ..game.clock import PACES
from ..game.game import HostOptions
from ..game.ratings import PERIODS
from ..game.refusals import Refused, Why
from ..game.settings import LONGEST_CLOCK, TimeLimits
from ..locales.names import Names
from ..service import leaderboard, moderation, start
from ..store import games, standings
from ..store.engine import DEFAULT_URL
from . import arguments
from .api_types import (
    First,
    GameInfo,
    ModeStats,
    Pace,
    Period,
    Result,
    Standing,
    info,
    result_of,
    stats_of,
)
from .app import App
from .arguments import Who
from .clock import DiscordClock
from .commands.challenge import FIRST
from .interactions import checks
from .rest.calls import CallFailed
from .views import phrases

Check = TypeVar("Check", bound=checks.SeatCheck)

log = logging.getLogger(__name__)

LEADERS = 100
LARGEST_PAGE = 1000

_DEFAULT = TimeLimits()


class TicTacToeCog(commands.Cog, name="TicTacToe"):
    """Tic-tac-toe, with its commands, clocks and computer player.

    Its methods raise ValueError for a wrong argument, and Refused for anything else.
    """

    def __init__(
        self,
        bot: commands.Bot | commands.AutoShardedBot,
        *,
        database_url: str = DEFAULT_URL,
        move_seconds: int = _DEFAULT.move_seconds,
        invite_seconds: int = _DEFAULT.invite_seconds,
        upload_emoji: bool = True,
        names: Mapping[str, str | None] | None = None,
        _clock: DiscordClock | None = None,
    ) -> None:
        """Keep the options. Nothing is opened or started until the cog is added to `bot`."""
        super().__init__()
        self.bot = bot
        clocks = TimeLimits(invite_seconds, move_seconds)
        if not isinstance(database_url, str):
            raise SetupError(f"database_url has to be a string, such as {DEFAULT_URL!r}.")
        for name, seconds in clocks._asdict().items():
            if type(seconds) is not int or not 1 <= seconds <= LONGEST_CLOCK:
                raise SetupError(f"{name} has to be a whole number from 1 to {LONGEST_CLOCK}.")
        self._app = App(
            bot,
            database_url,
            clocks,
            upload_emoji,
            Names(names or {}),
            _clock or DiscordClock(),
            self.challenge,
            self.interaction_check,
        )
        self._check_cog_name()

    @classmethod
    def of(cls, bot: commands.Bot | commands.AutoShardedBot) -> Self:
        """Return the cog that `bot` has loaded. You can keep it across a reload of the game."""
        for cog in bot.cogs.values():
            if isinstance(cog, cls):
                return cog
        raise SetupError(
            "Tic-tac-toe is not loaded in this bot. Load it before whatever builds on it, with "
            'await bot.load_extension("tictactoe_bot") in setup_hook.'
        )

    async def cog_load(self) -> None:
        """Start, or raise an error that says why not and leave nothing running."""
        await self._app.start()
        log.info("Games are stored in %s", self._app.db.location)

    async def cog_unload(self) -> None:
        """Finish the work in hand, and stop."""
        await self._app.stop()

    async def challenge(
        self,
        interaction: "discord.Interaction[Any]",
        opponent: Who | None = None,
        *,
        mode: Mode | None = None,
        pace: Pace | None = None,
        first: First | None = None,
        level: Level | None = None,
        note: str | None = None,
        rematch: bool = True,
    ) -> GameInfo:
        """Answer `interaction` with a challenge, as /tictactoe does. The game has its id.

        With no opponent it is an open challenge or, given a `level`, a game against the computer.
        """
        arguments.check_one_of(
            mode=(mode, MODES), pace=(pace, PACES), level=(level, LEVELS), first=(first, FIRST)
        )
        rival = None if opponent is None else arguments.snowflake("opponent", opponent)
        options = start.Options(mode, pace, level, first)
        host_options = HostOptions(arguments.note(note), bool(rematch))
        async with (
            self._running(interaction.locale.value) as app,
            app.intake.reply_to(interaction) as reply,
        ):
            host_options = host_options._replace(from_host=reply.is_host_s)
            return info(await app.challenger.challenge(reply, rival, options, host_options))

    async def start_game(
        self,
        channel: Who,
        x: Who,
        o: Who,
        *,
        mode: Mode | None = None,
        pace: Pace | None = None,
        note: str | None = None,
        rematch: bool = True,
    ) -> GameInfo:
        """Post a game that two members have already agreed to play. `x` moves first."""
        arguments.check_one_of(mode=(mode, MODES), pace=(pace, PACES))
        place, players = arguments.snowflake("channel", channel), arguments.players(self.bot, x, o)
        options = start.Options(mode, pace)
        host_options = HostOptions(
            arguments.note(note), bool(rematch), from_host=True, prearranged=True
        )
        async with self._running() as app:
            with app.tasks.including_this():
                return info(await app.arranger.arrange(place, *players, options, host_options))

    async def fetch_game(self, game_id: int) -> GameInfo | None:
        """Return a game, or None if there is none. One with no result is kept for a day."""
        game_id = arguments.snowflake("game_id", game_id).id
        async with self._running() as app:
            game = await app.db.run(games.get, game_id)
        return info(game) if game else None

    async def fetch_results(
        self, *, after: int | None = None, guild_id: int | None = None, limit: int = 100
    ) -> tuple[Result, ...]:
        """Return the results that follow the cursor `after`, in the order in which they ended.

        With no `guild_id` they are from everywhere. An empty page means that there are no more.
        """
        cursor = 0 if after is None else arguments.whole_number("after", after, 0, 2**63 - 1)
        server = None if guild_id is None else arguments.snowflake("guild_id", guild_id).id
        size = arguments.whole_number("limit", limit, 1, LARGEST_PAGE)
        async with self._running() as app:
            found = await app.db.run(games.results_after, cursor, server, size)
        return tuple(map(result_of, found))

    async def cancel_game(self, game_id: int) -> GameInfo | None:
        """End a game with no result, unless it has ended, and return it as `fetch_game` does."""
        game_id = arguments.snowflake("game_id", game_id).id
        async with self._running() as app:
            with app.tasks.including_this(), suppress(Refused):  # there is no such game
                await app.boards.edit(game_id, moderation.cancel)
        return await self.fetch_game(game_id)

    async def fetch_stats(self, guild_id: int | None, user_id: int) -> tuple[ModeStats, ...]:
        """Return a member's results in a server or, with None, outside servers."""
        server = 0 if guild_id is None else arguments.snowflake("guild_id", guild_id).id
        member = arguments.snowflake("user_id", user_id).id
        async with self._running() as app:
            found = await app.db.run(standings.records_of, member, guild_id=server)
        return tuple(map(stats_of, found))

    async def fetch_leaderboard(
        self, guild_id: int, *, mode: Mode | None = None, period: Period = "all"
    ) -> tuple[Standing, ...]:
        """Return the first hundred of a server's leaderboard."""
        arguments.check_one_of(mode=(mode, MODES), period=(period, PERIODS))
        server = arguments.snowflake("guild_id", guild_id).id
        query = leaderboard.Query(server, mode, period or "all", size=LEADERS)
        async with self._running() as app:
            board = await app.db.run(leaderboard.look_up, query, 0, app.clock.now())
        return tuple(Standing(place, *entry) for place, entry in board.leaders)

    async def forget(self, user_id: int) -> None:
        """Resign a member's open games and erase their data, as /ttt forget does."""
        member = arguments.snowflake("user_id", user_id).id
        async with self._running() as app:
            with app.tasks.including_this():
                await app.members.erase(member)

    def seat_check(self, check: Check) -> Check:
        """Have `check(interaction, game)` run before a member takes a seat. A decorator too.

        The check leaves with the extension that calls this, and outlasts a reload of the game.
        """
        this_frame = inspect.currentframe()
        assert this_frame and this_frame.f_back
        calling_module = this_frame.f_back.f_globals.get("__name__", "__main__")
        checks.add_seat_check(self.bot, check, calling_module)
        return check

    def remove_seat_check(self, check: checks.SeatCheck) -> None:
        """Undo `seat_check`."""
        checks.remove_seat_check(self.bot, check)

    def _check_cog_name(self) -> None:
        """Refuse the name of a host's own cog, which `add_cog` would do with no advice."""
        other = self.bot.get_cog(self.qualified_name)
        if other and not isinstance(other, TicTacToeCog):
            raise SetupError(
                f"Your bot already has a cog named {self.qualified_name}. Rename yours, or load "
                "the game as a subclass, which has its own name: "
                "`class Noughts(TicTacToeCog): pass`, then `await bot.add_cog(Noughts(bot))`."
            )

    @asynccontextmanager
    async def _running(self, locale: str = "en") -> AsyncIterator[App]:
        """Yield the running game. Turn its failures into refusals, and give those their words."""
        app = self._app
        try:
            try:
                app = await app.current()
                yield app
            except DatabaseUnavailable as error:
                log.error("The database is unavailable: %s", error)
                raise Refused(Why.NO_DATABASE) from None
            except CallFailed:
                raise Refused(Why.NOT_POSTED) from None
        except Refused as refusal:
            refusal.words = phrases.refusal(refusal, locales.language(locale, app.names))
            raise
