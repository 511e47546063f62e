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
        """The text that only the member sees, or "" if there is none."""
        return "\n".join(message.text for message in self.messages if message.private)


class Members:
    """Shortcuts for what members often do. A subclass provides `command` and `press`."""

    async def show(self, member_id, name, place=HERE, /, **options):
        """Use a command, and return the one message that answers it."""
        (message,) = (await self.command(member_id, name, place, **options)).messages
        return message

    async def start(self, member_id, place=HERE, **options):
        """Start a game with /tictactoe, and return its board."""
        board = await self.show(member_id, "tictactoe", place, **options)
        assert board.squares, board.text
        return board

    async def play(self, board, x, o, squares):
        """Press `squares`, such as "A1 B2", as the members `x` and `o` alternately."""
        for member_id, square in zip(itertools.cycle((x, o)), squares.split()):
            assert (await self.press(member_id, board, square)).private == ""

    async def resign(self, member_id, board):
        """Press Resign and confirm it. Return the answer to the confirmation."""
        (question,) = (await self.press(member_id, board, "Resign")).messages
        return await self.press(member_id, question, "Yes, resign")

    async def win(self, winner, loser, place=HERE):
        """Play a whole classic game, and return its board."""
        board = await self.start(winner, place, opponent=loser)
        await self.play(board, winner, loser, "A1 A2 B1 B2 C1")
        return board


class Chat(Members):
    """Calls the cog's handlers with mocked interactions. Use it with `async with`.

    Messages are checked against Discord's limits. `kind` is the cog's class, and `options` go to
    its constructor.
    """

    def __init__(self, url, clock, shard=0, kind=TicTacToeCog, **options):
        self.bot = commands.Bot("!", intents=discord.Intents.none(), shard_id=shard)
        self.cog = kind(self.bot, database_url=url, _clock=clock.for_bot(), **options)
        self.app = self.cog._app
        self._responders = {}  # by token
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
        """Use a command, such as "ttt stats", and return its Answer once the handler is done."""
        name, _, subcommand = name.partition(" ")
        command = self.bot.tree.get_command(name)
        if subcommand:
            command = command.get_command(subcommand)
        for option in options.keys() & {"opponent", "member"}:
            user_id = options[option]
            options[option] = Mock(id=user_id, bot=payloads.user(user_id)["bot"])
        interaction, answer = self._interaction(member_id, place)
        await asyncio.create_task(command.callback(interaction, **options))
        return answer

    async def press(self, member_id, message, button, place=None):
        """Press a button, given as its label, its square's name or its id. Return the Answer."""
        interaction, answer = self._interaction(member_id, place or message.place, message)
        interaction.custom_id = message.button_id(button)
        (listener,) = self.bot.extra_events["on_interaction"]
        await asyncio.create_task(listener(interaction))
        return answer

    async def _edit_by_token(self, board_message, layout):
        """Replace the bot's editor: edit the original response of the board's token directly."""
        message = self._responders[board_message.token.secret].original
        body, files = _to_request(**await layout.edit_arguments(None))
        message.edit(body, files)
        return message.id

    def _interaction(self, member_id, place, pressed=None):
        """Return a mocked interaction, and the Answer that collects what is sent in reply."""
        interaction_id = next(self._ids)
        token = f"token-{interaction_id}"
        responder = _Responder(place, pressed, next_id=lambda: next(self._ids))
        self._responders[token] = responder
        if pressed:
            interaction_type = discord.InteractionType.component
        else:
            interaction_type = discord.InteractionType.application_command
        interaction = SimpleNamespace(
            client=Mock(user=discord.Object(payloads.BOT)),
            id=interaction_id,
            data={},
            token=token,
            type=interaction_type,
            user=discord.Object(member_id),
            guild_id=place.guild,
            channel_id=place.channel,
            channel=Mock(spec=discord.Thread if place.thread else discord.TextChannel),
            context=Mock(dm_channel=place.joined and not place.guild),
            locale=discord.Locale(place.locale),
            guild_locale=discord.Locale(place.guild_locale) if place.guild else None,
            permissions=discord.Permissions(place.permissions),
            app_permissions=place.app_permissions,
            is_guild_integration=lambda: place.joined,
            is_user_integration=lambda: not place.joined,
            message=_as_discord_message(pressed) if pressed else None,
            response=responder.response,
            followup=Mock(send=responder.send),
            edit_original_response=responder.edit,
        )
        return interaction, responder.answer


class _Responder:
    """Implements the ways in which the bot can answer one mocked interaction."""

    def __init__(self, place, pressed, next_id):
        self.answer = Answer()
        self.original = pressed  # the message that the token reaches as @original
        self.response = Mock(
            send_message=self.send,
            edit_message=self.edit,
            defer=self.defer,
            is_done=lambda: self._is_done,
        )
        self._place = place
        self._next_id = next_id
        self._is_done = False

    async def send(self, wait=False, **arguments):
        """Send a message. If it is the first answer, it becomes the original response."""
        message = self._add_message(**arguments)
        if not self._is_done:
            self.original = message
        self._is_done = True
        return _call_result(message)

    async def edit(self, **arguments):
        """Edit the original response."""
        body, files = _to_request(**arguments)
        self.original.edit(body, files)
        self._is_done = True
        return _call_result(self.original)

    async def defer(self, ephemeral=False, thinking=False):
        """Acknowledge the interaction. With `thinking`, also send an empty placeholder."""
        self._is_done = True
        if not thinking:
            return None
        self.response.type = discord.InteractionResponseType.deferred_channel_message
        self.original = self._add_message(ephemeral=ephemeral)
        return _call_result(self.original)

    def _add_message(self, **arguments):
        body, files = _to_request(**arguments)
        message = Message(self._next_id(), self._place, body, files)
        self.answer.messages.append(message)
        return message


def _call_result(message):
    """Return a mock of what discord.py returns from a first answer, a follow-up or an edit."""
    return Mock(
        id=message.id,
        message_id=message.id,
        flags=Mock(ephemeral=message.private),
        is_ephemeral=lambda: message.private,
    )


def _as_discord_message(message):
    return discord.Message(state=Mock(), channel=Mock(), data=message.payload())


def _to_request(
    content="", view=None, ephemeral=False, allowed_mentions=None, files=(), attachments=()
):
    """Turn the arguments of discord.py's `send` or `edit` into a JSON body and its files."""
    flags = 0
    if ephemeral:
        flags |= EPHEMERAL
    if view:
        flags |= V2
    allowed_users = allowed_mentions.users if allowed_mentions else []
    body = {
        "content": content,
        "flags": flags,
        "components": view.to_components() if view else [],
        "allowed_mentions": {"users": [user.id for user in allowed_users]},
        "attachments": [],
    }
    return body, {file.filename: file.fp.read() for file in (*files, *attachments)}
