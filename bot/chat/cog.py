"""The cog, which is all that a host sees. docs/api.md is its reference."""

import inspect
import logging
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager, suppress
from functools import partial
from typing import Any, Self, TypeVar

import discord
from discord.ext import commands

from .. import locales
from ..core.levels import LEVELS, Level
from ..core.modes import MODES, Mode
from ..errors import DatabaseUnavailable, SetupError
from ..game.clock import PACES
from ..game.ending import Remark
from ..game.game import HostOptions
from ..game.ratings import PERIODS
from ..game.refusals import Refused, Why
from ..game.settings import LONGEST_CLOCK, TimeLimits
from ..locales.names import CommandNames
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
    info_of,
    result_of,
    standing_of,
    stats_of,
)
from .app import App, Config
from .arguments import LARGEST_ID, IdOrObject
from .clock import DiscordClock
from .commands import challenge, personal, prearranged, routes
from .interactions import checks, dispatch
from .views import phrases

Check = TypeVar("Check", bound=checks.SeatCheck)

log = logging.getLogger(__name__)

LEADERBOARD_SIZE = 100
LARGEST_PAGE = 1000

_DEFAULT_LIMITS = TimeLimits()


class TicTacToeCog(commands.Cog, name="TicTacToe"):
    """Tic-tac-toe, with its commands, clocks and computer player.

    Its methods raise ValueError for a wrong argument, and Refused for anything else.
    """

    def __init__(
        self,
        bot: commands.Bot | commands.AutoShardedBot,
        *,
        database_url: str = DEFAULT_URL,
        move_seconds: int = _DEFAULT_LIMITS.move_seconds,
        invite_seconds: int = _DEFAULT_LIMITS.invite_seconds,
        upload_emoji: bool = True,
        names: Mapping[str, str | None] | None = None,
        _clock: DiscordClock | None = None,
    ) -> None:
        """Check the options. Nothing is opened or started until the cog is added to `bot`."""
        super().__init__()
        self.bot = bot
        time_limits = TimeLimits(invite_seconds=invite_seconds, move_seconds=move_seconds)
        if not isinstance(database_url, str):
            raise SetupError(f"database_url has to be a string, such as {DEFAULT_URL!r}.")
        for name, seconds in time_limits._asdict().items():
            if type(seconds) is not int or not 1 <= seconds <= LONGEST_CLOCK:
                raise SetupError(f"{name} has to be a whole number from 1 to {LONGEST_CLOCK}.")
        config = Config(
            database_url=database_url,
            time_limits=time_limits,
            upload_emoji=upload_emoji,
            names=CommandNames(names or {}),
            interaction_check=self.interaction_check,
        )
        self._app = App(bot, _clock or DiscordClock(), config)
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
        await self._app.start(routes.registered)
        log.info("Games are stored in %s", self._app.db.location)

    async def cog_unload(self) -> None:
        """Finish the work in flight, and stop."""
        await self._app.stop()

    async def challenge(
        self,
        interaction: "discord.Interaction[Any]",
        opponent: IdOrObject | None = None,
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
        arguments.check_choice("mode", mode, MODES)
        arguments.check_choice("pace", pace, PACES)
        arguments.check_choice("level", level, LEVELS)
        arguments.check_choice("first", first, challenge.FIRST)
        user = None if opponent is None else arguments.snowflake("opponent", opponent)
        options = start.Options(mode=mode, pace=pace, level=level, first=first)
        host_options = HostOptions(note=arguments.note(note), rematch=bool(rematch), from_host=True)
        async with (
            self._running_app(interaction.locale.value) as app,
            dispatch.host_context(app, interaction) as ctx,
        ):
            game = await challenge.start_game(ctx, user, options, host_options)
        return info_of(game)

    async def start_game(
        self,
        channel: IdOrObject,
        x: IdOrObject,
        o: IdOrObject,
        *,
        mode: Mode | None = None,
        pace: Pace | None = None,
        note: str | None = None,
        rematch: bool = True,
    ) -> GameInfo:
        """Post a game that two members have already agreed to play. `x` moves first."""
        arguments.check_choice("mode", mode, MODES)
        arguments.check_choice("pace", pace, PACES)
        channel = arguments.snowflake("channel", channel)
        players = arguments.player_ids(self.bot, x, o)
        options = start.Options(mode=mode, pace=pace)
        host_options = HostOptions(
            note=arguments.note(note),
            rematch=bool(rematch),
            from_host=True,
            prearranged=True,
        )
        async with self._running_app() as app:
            with app.tasks.track_current():
                game = await prearranged.post_game(app, channel, players, options, host_options)
        return info_of(game)

    async def fetch_game(self, game_id: int) -> GameInfo | None:
        """Return a game, or None if there is none. One with no result is kept for a day."""
        game_id = arguments.snowflake("game_id", game_id).id
        async with self._running_app() as app:
            game = await app.db.run(games.get, game_id)
        return info_of(game) if game else None

    async def fetch_results(
        self, *, after: int | None = None, guild_id: int | None = None, limit: int = 100
    ) -> tuple[Result, ...]:
        """Return the results that follow the cursor `after`, in the order in which they ended.

        With no `guild_id` they are from everywhere. An empty page means that there are no more.
        """
        cursor = 0 if after is None else arguments.whole_number("after", after, 0, LARGEST_ID)
        server = None if guild_id is None else arguments.snowflake("guild_id", guild_id).id
        size = arguments.whole_number("limit", limit, 1, LARGEST_PAGE)
        async with self._running_app() as app:
            page = await app.db.run(games.results_after, cursor, server, size)
        return tuple(result_of(game) for game in page)

    async def cancel_game(self, game_id: int) -> GameInfo | None:
        """End a game with no result, unless it has ended, and return it as `fetch_game` does."""
        game_id = arguments.snowflake("game_id", game_id).id
        cancel = partial(moderation.cancel, remark=Remark.HOST)
        async with self._running_app() as app:
            with app.tasks.track_current(), suppress(Refused):  # there is no such game
                await app.boards.edit(game_id, cancel)
        return await self.fetch_game(game_id)

    async def fetch_stats(self, guild_id: int | None, user_id: int) -> tuple[ModeStats, ...]:
        """Return a member's results in a server or, with None, outside servers."""
        server = 0 if guild_id is None else arguments.snowflake("guild_id", guild_id).id
        member = arguments.snowflake("user_id", user_id).id
        async with self._running_app() as app:
            records = await app.db.run(standings.records_of, member, server)
        return tuple(stats_of(record) for record in records)

    async def fetch_leaderboard(
        self, guild_id: int, *, mode: Mode | None = None, period: Period = "all"
    ) -> tuple[Standing, ...]:
        """Return the first hundred of a server's leaderboard."""
        arguments.check_choice("mode", mode, MODES)
        arguments.check_choice("period", period, PERIODS)
        query = leaderboard.Query(
            guild_id=arguments.snowflake("guild_id", guild_id).id,
            mode=mode,
            period=period or "all",
            size=LEADERBOARD_SIZE,
        )
        async with self._running_app() as app:
            page = await app.db.run(leaderboard.look_up, query, caller=0, now=app.clock.now())
        return tuple(standing_of(place, entry) for place, entry in page.leaders)

    async def forget(self, user_id: int) -> None:
        """Resign a member's open games and erase their data, as /ttt forget does."""
        member = arguments.snowflake("user_id", user_id).id
        async with self._running_app() as app:
            with app.tasks.track_current():
                await personal.erase_member(app, member)

    def seat_check(self, check: Check) -> Check:
        """Have `check(interaction, game)` run before a member takes a seat. A decorator too.

        The check is removed when the extension that calls this is unloaded. It survives a
        reload of the game.
        """
        this_frame = inspect.currentframe()
        assert this_frame and this_frame.f_back
        calling_module = this_frame.f_back.f_globals.get("__name__", "__main__")
        checks.add_seat_check(self.bot, check, calling_module)
        return check

    def remove_seat_check(self, check: checks.SeatCheck) -> None:
        """Remove a check that `seat_check` added."""
        checks.remove_seat_check(self.bot, check)

    def _check_cog_name(self) -> None:
        """Raise SetupError if a host's own cog has our name. `add_cog` would give no advice."""
        other = self.bot.get_cog(self.qualified_name)
        if other and not isinstance(other, TicTacToeCog):
            raise SetupError(
                f"Your bot already has a cog named {self.qualified_name}. Rename yours, or load "
                "the game as a subclass, which has its own name: "
                "`class Noughts(TicTacToeCog): pass`, then `await bot.add_cog(Noughts(bot))`."
            )

    @asynccontextmanager
    async def _running_app(self, locale: str = "en") -> AsyncIterator[App]:
        """Yield the running game. Turn its failures into refusals, with messages in `locale`."""
        app = self._app
        try:
            try:
                app = await app.current()
                yield app
            except DatabaseUnavailable as error:
                log.error("The database is unavailable: %s", error)
                raise Refused(Why.NO_DATABASE) from None
        except Refused as refusal:
            refusal.words = phrases.refusal(refusal, locales.language(locale, app.config.names))
            raise
