"""/ttt-mod."""

from functools import partial

import discord
from discord import app_commands

from ...core import N_
from ...game.ending import Remark
from ...game.game import Game
from ...game.refusals import Refused, Why
from ...service import moderation
from ...service.sync import Action
from ...store import bans
from ...store.database import Database
from ..interactions.intake import Intake, answered
from ..interactions.reply import Reply
from ..sync.updater import BoardUpdater
from ..views.moderation import bans_view, ended_lines, remove_question, removed_view
from .options import check_allowed, check_person, may_moderate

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
        check_person(member)
        if not (lines := await self._end_games(reply, member.id)):
            raise Refused(Why.NO_OPEN_GAMES, member=member.id)
        await reply.send("\n".join(lines))

    @app_commands.command(description=N_("Take a member off this server's standings"))
    @_member_option
    @answered
    async def remove(self, reply: Reply, member: discord.User) -> None:
        """Ask before erasing."""
        _check_moderator(reply)
        check_person(member)
        await self._db.run(moderation.check_standings, reply.guild_id, member.id)
        await reply.send(remove_question(member.id, reply.language))

    async def _confirm_remove(self, reply: Reply) -> None:
        _check_moderator(reply)
        member = reply.button.subject
        await self._db.run(moderation.remove, reply.guild_id, member)
        await reply.update(removed_view(member, reply.language))

    @app_commands.command(description=N_("Stop a member playing in this server"))
    @_member_option
    @answered
    async def ban(self, reply: Reply, member: discord.User) -> None:
        """Ban the member, and end their games and offers of a rematch."""
        _check_moderator(reply)
        check_person(member)
        _ = reply.language.gettext
        if await self._db.run(moderation.set_banned, reply.guild_id, member.id, True):
            words = _("{member} can no longer play in this server.")
        else:
            words = _("{member} was already banned here.")
        lines = await self._end_games(reply, member.id)
        offers = await self._db.run(moderation.offers, reply.guild_id, member.id)
        await self._change_each(offers, moderation.withdraw_offer)
        await reply.send("\n".join([words.format(member=f"<@{member.id}>"), *lines]))

    @app_commands.command(description=N_("Let a member play in this server again"))
    @_member_option
    @answered
    async def unban(self, reply: Reply, member: discord.User) -> None:
        """Lift the ban."""
        _check_moderator(reply)
        _ = reply.language.gettext
        if not await self._db.run(moderation.set_banned, reply.guild_id, member.id, False):
            check_person(member)  # not sooner, since the list may hold a bot from 1.2.0
            raise Refused(Why.NOT_BANNED, member=member.id)
        await reply.send(_("{member} can play in this server.").format(member=f"<@{member.id}>"))

    @app_commands.command(description=N_("List the members who may not play here"))
    @answered
    async def bans(self, reply: Reply) -> None:
        """List the bans."""
        _check_moderator(reply)
        banned = await self._db.run(bans.in_server, reply.guild_id)
        await reply.show(bans_view(banned, reply.language), private=True)

    async def _end_games(self, reply: Reply, member: int) -> list[str]:
        """End a member's games here, and return a line each for those ended and those spared."""
        found = await self._db.run(moderation.open_games, reply.guild_id, member, reply.member)
        end = partial(moderation.cancel, by=Remark.MODERATOR)
        ended = await self._change_each(found.to_end, end)
        return ended_lines(ended, found.own, reply.language)

    async def _change_each(self, games: list[Game], action: Action) -> int:
        """Run `action` on each game, and count those that it changed."""
        changed = 0
        for game in games:
            if change := await self._boards.change(game.id, action):
                self._boards.show_soon(change)
                changed += 1
        return changed


def _check_moderator(reply: Reply) -> None:
    check_allowed(reply, may_moderate(reply), Why.NOT_A_MODERATOR)
