"""The cog: all that a host sees. docs/api.md is its reference."""

import logging
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import Any, TypeVar

import discord
from discord.ext import commands

from .. import locales
from ..core.levels import LEVELS
from ..core.modes import MODES
from ..errors import SetupError, Unavailable
from ..game.clock import PACES
from ..game.game import Terms
from ..game.preferences import LONGEST_CLOCK, Clocks
from ..game.ratings import PERIODS
from ..game.refusals import Refused, Why
from ..locales.names import Names
from ..service import leaderboard, moderation, start
from ..store import games, standings
from ..store.engine import DEFAULT_URL
from . import arguments
from .app import App
from .arguments import Who
from .clock import DiscordClock
from .commands.challenge import FIRST
from .extensions import GameInfo, ModeStats, Result, Standing, info, result_of, stats_of
from .interactions.checks import SeatCheck
from .rest.calls import Undelivered
from .views import phrases

Check = TypeVar("Check", bound=SeatCheck)

log = logging.getLogger(__name__)

LEADERS = 100
LARGEST_PAGE = 1000

_DEFAULT = Clocks()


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
        clocks = Clocks(invite_seconds, move_seconds)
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

    async def cog_load(self) -> None:
        """Start, or raise an error that says why not and leave nothing running."""
        await self._app.start()
        log.info("Games are stored in %s", self._app.db.place)

    async def cog_unload(self) -> None:
        """Finish the work in hand, and stop."""
        await self._app.stop()

    async def challenge(
        self,
        interaction: "discord.Interaction[Any]",
        opponent: Who | None = None,
        *,
        mode: str | None = None,
        pace: str | None = None,
        first: str | None = None,
        level: str | None = None,
        note: str | None = None,
        rematch: bool = True,
    ) -> GameInfo:
        """Answer `interaction` with a challenge, as /tictactoe does. The game has its id."""
        arguments.check_one_of(
            mode=(mode, MODES), pace=(pace, PACES), level=(level, LEVELS), first=(first, FIRST)
        )
        rival = None if opponent is None else arguments.snowflake("opponent", opponent)
        terms = Terms(arguments.note(note), bool(rematch))
        with self._refusing(interaction.locale.value):
            async with self._app.intake.reply_to(interaction) as reply:
                options, terms = (
                    start.Options(mode, pace, level, first),
                    terms._replace(hosted=reply.is_host_s),
                )
                return info(await self._app.challenger.challenge(reply, rival, options, terms))

    async def start_game(
        self,
        channel: Who,
        x: Who,
        o: Who,
        *,
        mode: str | None = None,
        pace: str | None = None,
        note: str | None = None,
        rematch: bool = True,
    ) -> GameInfo:
        """Post a game that two members have already agreed to play. `x` moves first."""
        arguments.check_one_of(mode=(mode, MODES), pace=(pace, PACES))
        place, players = arguments.snowflake("channel", channel), arguments.players(self.bot, x, o)
        terms = Terms(arguments.note(note), bool(rematch), hosted=True, arranged=True)
        with self._refusing():
            return info(
                await self._app.arranger.arrange(place, *players, start.Options(mode, pace), terms)
            )

    async def fetch_game(self, game_id: int) -> GameInfo | None:
        """Return a game, or None if there is none. One with no result is kept for a day."""
        with self._refusing():
            game = await self._app.db.run(games.get, arguments.snowflake("game_id", game_id).id)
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
        with self._refusing():
            found = await self._app.db.run(games.results_after, cursor, server, size)
        return tuple(map(result_of, found))

    async def cancel_game(self, game_id: int) -> GameInfo | None:
        """End a game with no result, unless it has ended, and return it as `fetch_game` does."""
        with self._refusing(), suppress(Refused):  # there is no such game
            await self._app.boards.edit(
                arguments.snowflake("game_id", game_id).id, moderation.cancel
            )
        return await self.fetch_game(game_id)

    async def fetch_stats(self, guild_id: int | None, user_id: int) -> tuple[ModeStats, ...]:
        """Return a member's results in a server or, with None, outside servers."""
        server = 0 if guild_id is None else arguments.snowflake("guild_id", guild_id).id
        member = arguments.snowflake("user_id", user_id).id
        with self._refusing():
            found = await self._app.db.run(standings.records_of, member, guild_id=server)
        return tuple(map(stats_of, found))

    async def fetch_leaderboard(
        self, guild_id: int, *, mode: str | None = None, period: str = "all"
    ) -> tuple[Standing, ...]:
        """Return the first hundred of a server's leaderboard."""
        arguments.check_one_of(mode=(mode, MODES), period=(period, PERIODS))
        server = arguments.snowflake("guild_id", guild_id).id
        query = leaderboard.Query(server, mode, period or "all", size=LEADERS)
        with self._refusing():
            board = await self._app.db.run(leaderboard.look_up, query, 0, self._app.clock.now())
        return tuple(Standing(place, *entry) for place, entry in board.leaders)

    async def forget(self, user_id: int) -> None:
        """Resign a member's open games and erase their data, as /ttt forget does."""
        with self._refusing():
            await self._app.members.erase(arguments.snowflake("user_id", user_id).id)

    def seat_check(self, check: Check) -> Check:
        """Have `check(interaction, game)` run before a member takes a seat. A decorator too."""
        self._app.checks.for_seats.append(check)
        return check

    def remove_seat_check(self, check: SeatCheck) -> None:
        """Undo `seat_check`."""
        with suppress(ValueError):
            self._app.checks.for_seats.remove(check)

    @contextmanager
    def _refusing(self, locale: str = "en") -> Iterator[None]:
        """Give a refusal its words, and make one of a failure."""
        try:
            try:
                yield
            except Unavailable as error:
                log.error("The database is unavailable: %s", error)
                raise Refused(Why.NO_DATABASE) from None
            except Undelivered:
                raise Refused(Why.NOT_POSTED) from None
        except Refused as refusal:
            refusal.words = phrases.refusal(refusal, locales.language(locale, self._app.names))
            raise
