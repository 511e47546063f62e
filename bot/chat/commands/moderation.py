"""/ttt-mod."""

import discord
from discord import app_commands

from ...core import N_
from ...game.refusals import Why
from ...service import moderation
from ...store import preferences
from ...store.database import Database
from ..interactions.intake import Intake, answered
from ..interactions.reply import Reply
from ..sync.updater import BoardUpdater
from ..views.layout import Layout, text
from ..views.settings import bans_view, remove_question
from .options import check_allowed

_member_option = app_commands.describe(member=N_("The member, or their id if they have left"))


@app_commands.default_permissions(moderate_members=True)
@app_commands.allowed_installs(guilds=True, users=False)
@app_commands.allowed_contexts(guilds=True, dms=False, private_channels=False)
class ModeratorCommands(app_commands.Group):
    """The subcommands of /ttt-mod. Every answer is private."""

    def __init__(self, intake: Intake, db: Database, boards: BoardUpdater) -> None:
        super().__init__(name="ttt-mod", description=N_("Moderate tic-tac-toe in this server"))
        self.intake = intake
        self._db = db
        self._boards = boards
        self.buttons = {"remove": self._confirm_remove}

    @app_commands.command(description=N_("End a member's open games here, with no result"))
    @_member_option
    @answered
    async def end(self, reply: Reply, member: discord.User) -> None:
        """End the games."""
        _check_moderator(reply)
        await reply.send(await self._end_games(reply, member.id))

    @app_commands.command(description=N_("Take a member off this server's standings"))
    @_member_option
    @answered
    async def remove(self, reply: Reply, member: discord.User) -> None:
        """Ask before erasing."""
        _check_moderator(reply)
        await self._db.run(moderation.check_standings, reply.guild_id, member.id)
        await reply.send(remove_question(member.id, reply.language))

    async def _confirm_remove(self, reply: Reply) -> None:
        _check_moderator(reply)
        _, member = reply.language.gettext, reply.button.subject
        await self._db.run(moderation.remove, reply.guild_id, member)
        words = _("{member} is no longer in this server's standings.")
        await reply.update(Layout(text(words.format(member=f"<@{member}>")), members=[member]))

    @app_commands.command(description=N_("Stop a member playing in this server"))
    @_member_option
    @answered
    async def ban(self, reply: Reply, member: discord.User) -> None:
        """Ban the member, and end their games."""
        _check_moderator(reply)
        _ = reply.language.gettext
        await self._db.run(moderation.set_banned, reply.guild_id, member.id, True)
        words = _("{member} can no longer play in this server.").format(member=f"<@{member.id}>")
        await reply.send(f"{words}\n{await self._end_games(reply, member.id)}")

    @app_commands.command(description=N_("Let a member play in this server again"))
    @_member_option
    @answered
    async def unban(self, reply: Reply, member: discord.User) -> None:
        """Lift the ban."""
        _check_moderator(reply)
        _ = reply.language.gettext
        await self._db.run(moderation.set_banned, reply.guild_id, member.id, False)
        await reply.send(_("{member} can play in this server.").format(member=f"<@{member.id}>"))

    @app_commands.command(description=N_("List the members who may not play here"))
    @answered
    async def bans(self, reply: Reply) -> None:
        """List the bans."""
        _check_moderator(reply)
        banned = await self._db.run(preferences.banned, reply.guild_id)
        await reply.show(bans_view(banned, reply.language), private=True)

    async def _end_games(self, reply: Reply, member: int) -> str:
        ended = 0
        for game_id in await self._db.run(
            moderation.games_to_end, reply.guild_id, member, reply.member
        ):
            change = await self._db.run(moderation.end_game, game_id, reply.now)
            ended += bool(self._boards.committed(change))
        _ = reply.language.gettext
        # Translators: A moderator reads this, and can't end a game in which they play.
        words = _("Games ended with no result: {count}. Games that you play in are never ended.")
        return words.format(count=ended)


def _check_moderator(reply: Reply) -> None:
    check_allowed(reply, reply.interaction.permissions.moderate_members, Why.NOT_A_MODERATOR)
