"""/ttt: everything for members other than starting a game."""

from functools import partial

import discord
from discord import app_commands

from ...core import N_
from ...core.modes import MODES
from ...game.ratings import PERIODS
from ...game.refusals import Refused, Why
from ...service import members
from ...service.leaderboard import Query, look_up
from ...store.database import Database
from ..interactions.intake import Intake, answered
from ..interactions.reply import Reply
from ..sync.updater import BoardUpdater
from ..views import personal
from ..views.standings import leaderboard_view, stats_view
from .mentions import CommandIds
from .options import MODE_CHOICES, check_choices, check_person, choices, may_manage, may_moderate
from .puzzle import Puzzles
from .repost import Reposts


class MemberCommands(app_commands.Group):
    """The subcommands of /ttt, and the buttons on their answers."""

    def __init__(
        self,
        intake: Intake,
        db: Database,
        boards: BoardUpdater,
        reposts: Reposts,
        puzzles: Puzzles,
        command_ids: CommandIds,
    ) -> None:
        super().__init__(name="ttt", description=N_("Tic-tac-toe stats, games and help"))
        self.intake = intake
        self._db = db
        self._boards = boards
        self._command_ids = command_ids
        self._puzzles = puzzles
        self._reposts = reposts
        self.buttons = {
            "bring": self._reposts.on_choice,
            **puzzles.buttons,
            "page": self._turn_page,
            "challenges": self._switch_challenges,
            "forget": self._confirm_forget,
        }

    @app_commands.command(description=N_("Bring your game down to the bottom of the channel"))
    @answered
    async def board(self, reply: Reply) -> None:
        """Move the caller's board."""
        await self._reposts.on_command(reply)

    @app_commands.command(description=N_("Solve today's puzzle"))
    @answered
    async def puzzle(self, reply: Reply) -> None:
        """Show the puzzle."""
        await self._puzzles.on_command(reply)

    @app_commands.command(description=N_("Show a member's results and rating"))
    @app_commands.describe(member=N_("Whose stats. Leave it out for your own"))
    @answered
    async def stats(self, reply: Reply, member: discord.User | None = None) -> None:
        """Show stats to the channel."""
        if member:
            check_person(member)
        subject = member.id if member else reply.member
        found = await self._db.run(members.stats, reply.guild_id, subject, reply.member, reply.now)
        language = reply.language_here(found.language)
        await reply.show(stats_view(found, reply.member, language))

    @app_commands.command(description=N_("Show this server's best players"))
    @app_commands.describe(
        mode=N_("Which mode's leaderboard"),
        period=N_("Rank by rating, or by the rating gained in a month"),
    )
    @app_commands.choices(mode=MODE_CHOICES, period=choices(PERIODS))
    @answered
    async def leaderboard(self, reply: Reply, mode: str | None = None, period: str = "all") -> None:
        """Show the leaderboard's first page to the channel."""
        if not reply.is_in_server:
            raise Refused(Why.SERVERS_ONLY)
        check_choices(mode, period=period)
        query = Query(reply.guild_id, mode, period)
        board = await self._db.run(look_up, query, reply.member, reply.now)
        language = reply.language_here(board.language)
        await reply.show(leaderboard_view(board, language))

    async def _turn_page(self, reply: Reply) -> None:
        """Turn the caller's leaderboard. Anyone else gets a private one, with their own place."""
        _, mode, owner, (page, period), _ = reply.button
        if mode not in MODES or page is None or (period or 0) >= len(PERIODS):
            raise Refused(Why.UNKNOWN_BUTTON)
        query = Query(reply.guild_id, mode, list(PERIODS)[period or 0], page)
        board = await self._db.run(look_up, query, reply.member, reply.now)
        if reply.member != owner:
            await reply.show(leaderboard_view(board, reply.language), private=True)
            return
        shared = reply.language_here(board.language)
        private = reply.pressed.flags.ephemeral
        await reply.update(leaderboard_view(board, reply.language if private else shared))

    @app_commands.command(description=N_("List your open and recent games"))
    @answered
    async def games(self, reply: Reply) -> None:
        """List the caller's games."""
        playing, recent = await self._db.run(members.my_games, reply.member)
        await reply.send(personal.games_view(reply.member, playing, recent, reply.language))

    @app_commands.command(name="help", description=N_("Explain the game and its modes"))
    @answered
    async def show_help(self, reply: Reply) -> None:
        """Show the help."""
        app = reply.interaction.client.application
        policy = app.privacy_policy_url if app else None
        ids = await self._command_ids.get()
        can_use = personal.CanUse(reply.is_in_server, may_moderate(reply), may_manage(reply))
        await reply.send(personal.help_view(reply.language, ids, policy, can_use))

    @app_commands.command(description=N_("Turn being challenged off or on"))
    @app_commands.describe(allow=N_("Whether others may challenge you. Leave it out to see"))
    @answered
    async def challenges(self, reply: Reply, allow: bool | None = None) -> None:
        """Show the caller's opt-out, after setting it if they say how."""
        allowed = await self._db.run(members.allow_challenges, reply.member, allow)
        await reply.send(personal.challenges_view(reply.member, allowed, reply.language))

    async def _switch_challenges(self, reply: Reply) -> None:
        allowed = await self._db.run(
            members.allow_challenges, reply.member, bool(reply.button.args[0])
        )
        await reply.update(personal.challenges_view(reply.member, allowed, reply.language))

    @app_commands.command(description=N_("Erase your data"))
    @answered
    async def forget(self, reply: Reply) -> None:
        """Ask before erasing."""
        await reply.send(personal.forget_question(reply.member, reply.language))

    async def _confirm_forget(self, reply: Reply) -> None:
        if reply.member != reply.button.subject:
            raise Refused(Why.UNKNOWN_BUTTON)
        await self.erase(reply.member)
        await reply.update(personal.forgotten_view(reply.language))

    async def erase(self, member: int) -> None:
        """Have a member leave their games, one at a time, and then erase their data."""
        leave = partial(members.leave_game, member=member)
        changes = []
        while playing := await self._db.run(members.forget, member):
            for game_id in playing:
                if change := await self._boards.change(game_id, leave):
                    changes.append(change)
        for change in changes:  # only now, so that the boards no longer name the member
            self._boards.show_soon(change)
