"""/ttt-mod."""

import discord
from discord import app_commands

from ...core import N_
from ...core.refusals import Why
from ...service import moderation
from ...service.results import Update
from ...store.database import Database
from ..intake import Intake, answered
from ..messages.layout import Layout, text
from ..messages.settings import remove_question
from ..reply import Reply
from ..sync.boards import Boards
from .options import check_allowed

_member_option = app_commands.describe(member=N_("The member, or their id if they have left"))


@app_commands.default_permissions(moderate_members=True)
@app_commands.allowed_installs(guilds=True, users=False)
@app_commands.allowed_contexts(guilds=True, dms=False, private_channels=False)
class ModeratorCommands(app_commands.Group):
    """The subcommands of /ttt-mod. Every answer is private."""

    def __init__(self, intake: Intake, db: Database, boards: Boards) -> None:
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
        ended = await self._db.run(
            moderation.end_games, reply.guild_id, member.id, reply.member, reply.now
        )
        await reply.send(self._ended(reply, ended))

    @app_commands.command(description=N_("Take a member off this server's standings"))
    @_member_option
    @answered
    async def remove(self, reply: Reply, member: discord.User) -> None:
        """Ask before erasing."""
        _check_moderator(reply)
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
        ended = await self._db.run(
            moderation.ban, reply.guild_id, member.id, reply.member, reply.now
        )
        words = _("{member} can no longer play in this server.").format(member=f"<@{member.id}>")
        await reply.send(f"{words}\n{self._ended(reply, ended)}")

    @app_commands.command(description=N_("Let a member play in this server again"))
    @_member_option
    @answered
    async def unban(self, reply: Reply, member: discord.User) -> None:
        """Lift the ban."""
        _check_moderator(reply)
        _ = reply.language.gettext
        await self._db.run(moderation.unban, reply.guild_id, member.id)
        await reply.send(_("{member} can play in this server.").format(member=f"<@{member.id}>"))

    def _ended(self, reply: Reply, updates: list[Update]) -> str:
        self._boards.accept(*updates)
        _ = reply.language.gettext
        # Translators: A moderator reads this, and can't end a game in which they play.
        words = _("Games ended with no result: {count}. Games that you play in are never ended.")
        return words.format(count=len(updates))


def _check_moderator(reply: Reply) -> None:
    check_allowed(reply, reply.interaction.permissions.moderate_members, Why.NOT_A_MODERATOR)
