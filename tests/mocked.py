"""Mocked interactions: the real handlers and a real database, with no network.

async def test_something(chat):
    board = await chat.start(ADA, opponent=LIN)
    answer = await chat.press(LIN, board, "A1")
    assert "not your turn" in answer.private
"""

import asyncio
import itertools
from types import SimpleNamespace
from unittest.mock import AsyncMock, Mock

import discord
from discord.ext import commands

from tests.standin import payloads
from tests.standin.message import Message
from tests.standin.payloads import EPHEMERAL, HERE, V2
from tictactoe_bot import TicTacToeCog


class Answer:
    """The new messages that one interaction led to."""

    def __init__(self):
        self.messages = []

    @property
    def private(self):
        return "\n".join(message.text for message in self.messages if message.private)


class Members:
    """Shortcuts for anything that has `command` and `press`."""

    async def show(self, member_id, name, place=HERE, /, **options):
        """Use a command, and return the one message that answers it."""
        (message,) = (await self.command(member_id, name, place, **options)).messages
        return message

    async def start(self, member, place=HERE, **options):
        board = await self.show(member, "tictactoe", place, **options)
        assert board.squares, board.text
        return board

    async def play(self, board, x, o, squares):
        """Press `squares`, such as "A1 B2", with `x` and `o` taking turns."""
        for member, square in zip(itertools.cycle((x, o)), squares.split()):
            assert (await self.press(member, board, square)).private == ""

    async def resign(self, member_id, board):
        (question,) = (await self.press(member_id, board, "Resign")).messages
        return await self.press(member_id, question, "Yes, resign")

    async def win(self, winner, loser, place=HERE):
        """Play a whole classic game, and return its board."""
        board = await self.start(winner, place, opponent=loser)
        await self.play(board, winner, loser, "A1 A2 B1 B2 C1")
        return board


class Chat(Members):
    """Calls the cog's handlers with mocks. Messages are held to Discord's limits."""

    def __init__(self, url, clock, shard=0, kind=TicTacToeCog, **options):
        self.bot = commands.Bot("!", intents=discord.Intents.none(), shard_id=shard)
        self.cog = kind(self.bot, database_url=url, _clock=clock.for_bot(), **options)
        self.app = self.cog._app
        self._originals = {}  # by token
        self._ids = payloads.snowflakes(clock)

    async def __aenter__(self):
        await self.bot.__aenter__()
        self.bot.tree.fetch_commands = AsyncMock(return_value=[])
        self.bot.http.delete_message = AsyncMock()
        await self.bot.add_cog(self.cog)
        self.app.editor.edit = self._edit_by_token
        return self

    async def __aexit__(self, *_):
        await self.bot.close()

    async def command(self, member_id, name, place=HERE, /, **options):
        name, _, subcommand = name.partition(" ")
        command = self.bot.tree.get_command(name)
        command = command.get_command(subcommand) if subcommand else command
        for option in options.keys() & {"opponent", "member"}:
            person = options[option]
            options[option] = Mock(id=person, bot=payloads.user(person)["bot"])
        interaction, answer = self._interaction(member_id, place)
        await asyncio.create_task(command.callback(interaction, **options))
        return answer

    async def press(self, member_id, message, which, place=None):
        interaction, answer = self._interaction(member_id, place or message.place, message)
        interaction.custom_id = message.button_id(which)
        (listener,) = self.bot.extra_events["on_interaction"]
        await asyncio.create_task(listener(interaction))
        return answer

    async def _edit_by_token(self, message, layout):
        message = self._originals[message.token.secret][-1]
        message.edit(*_body(**await layout.edit_arguments(None)))
        return message.id

    def _interaction(self, member_id, place, pressed=None):
        answer, done, original = Answer(), [], [pressed]

        async def send(first=False, wait=False, **parts):
            message = Message(next(self._ids), place, *_body(**parts))
            answer.messages.append(message)
            if first or not done:
                original.append(message)
            done.append(True)
            return _receipt(message)

        async def edit(**parts):
            original[-1].edit(*_body(**parts))
            done.append(True)
            return _receipt(original[-1])

        async def defer(ephemeral=False, thinking=False):
            done.append(True)
            if thinking:
                interaction.response.type = discord.InteractionResponseType.deferred_channel_message
            return await send(ephemeral=ephemeral, first=True) if thinking else None

        kinds = discord.InteractionType
        number = next(self._ids)
        self._originals[f"token-{number}"] = original
        interaction = SimpleNamespace(
            client=Mock(user=discord.Object(payloads.BOT)),
            id=number,
            data={},
            token=f"token-{number}",
            type=kinds.component if pressed else kinds.application_command,
            user=discord.Object(member_id),
            guild_id=place.guild,
            channel_id=place.channel,
            channel=Mock(spec=discord.Thread if place.thread else discord.TextChannel),
            context=Mock(dm_channel=place.joined and not place.guild),
            locale=discord.Locale(place.locale),
            guild_locale=discord.Locale(place.guild_locale) if place.guild else None,
            permissions=discord.Permissions(place.permissions),
            app_permissions=discord.Permissions(attach_files=place.attach_files),
            is_guild_integration=lambda: place.joined,
            is_user_integration=lambda: not place.joined,
            message=pressed and _as_received(pressed),
            response=Mock(
                send_message=send, edit_message=edit, defer=defer, is_done=lambda: bool(done)
            ),
            followup=Mock(send=send),
            edit_original_response=edit,
        )
        return interaction, answer


def _receipt(message):
    flags = Mock(ephemeral=message.private)
    return Mock(
        id=message.id, message_id=message.id, flags=flags, is_ephemeral=lambda: message.private
    )


def _as_received(message):
    return discord.Message(state=Mock(), channel=Mock(), data=message.payload())


def _body(content="", view=None, ephemeral=False, allowed_mentions=None, files=(), attachments=()):
    body = {"content": content, "flags": EPHEMERAL * ephemeral | (V2 if view else 0)}
    body["components"] = view.to_components() if view else []
    pinged = allowed_mentions.users if allowed_mentions else []
    body |= {"allowed_mentions": {"users": [user.id for user in pinged]}, "attachments": []}
    return body, {file.filename: file.fp.read() for file in (*files, *attachments)}
