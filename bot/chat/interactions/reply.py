"""Sends the answer to one interaction, by whichever of Discord's routes is still open."""

import asyncio
from collections.abc import Awaitable
from concurrent.futures import Executor
from contextlib import suppress
from typing import Any

import discord

from ...game.clock import SECOND
from ...game.message import TOKEN_LIFE, SentMessage, Token
from ...game.refusals import Refused, Why
from .. import metrics
from ..clock import DiscordClock, time_in_id
from ..rest.calls import ALREADY_ANSWERED, CALL_SECONDS, PATIENT_SECONDS, CallFailed, call
from ..sync.updater import BoardResponse
from ..views.layout import Layout, allow_mentions_of, is_placeholder, text

CallbackResponse = discord.InteractionCallbackResponse[Any]

WINDOW_SECONDS = 3  # Discord's limit for the first response, from the time in the interaction's id
DEFER_SECONDS = 2.4
_SHORTEST_WAIT_SECONDS = 0.15  # enough to answer a plain press, however late it arrived

_THINKING = discord.InteractionResponseType.deferred_channel_message
_NEW_MESSAGE_TYPES = (_THINKING, discord.InteractionResponseType.channel_message)


class Reply:
    """The answer to one interaction. It defers by itself if the handler is slow.

    A deferred command shows a "thinking" message, called a placeholder here, which the answer
    then fills. That placeholder is private, because the answer may turn out to be a refusal.
    """

    def __init__(
        self, interaction: discord.Interaction, clock: DiscordClock, picture_thread: Executor
    ) -> None:
        self._interaction = interaction
        self._clock = clock
        self._picture_thread = picture_thread

        created = time_in_id(interaction.id)
        self.token = Token(secret=interaction.token, expires=created + TOKEN_LIFE)
        self.posted_by_edit = False  # `post` filled a placeholder, and so pinged nobody
        self._message_id = interaction.message.id if interaction.message else 0  # for `update`
        self._placeholder_is_filled = False
        self._forced_private: SentMessage | None = None  # a post that Discord made private

        self._arrived = clock.elapsed()
        delay = (clock.now() - created) / SECOND
        self._delay = delay if 0 < delay < WINDOW_SECONDS else 0  # more may mean a wrong clock
        wait = max(DEFER_SECONDS - self._delay, _SHORTEST_WAIT_SECONDS)
        self._defer_timer = clock.call_later(wait, self._defer)
        self._deferral: asyncio.Task[object] | None = None

    @property
    def age(self) -> float:
        """The seconds since Discord created the interaction."""
        return (self._clock.elapsed() - self._arrived) / SECOND + self._delay

    @property
    def was_answered_by_host(self) -> bool:
        """Whether a host's check has sent the first response itself."""
        return self._interaction.response.is_done() and not self._deferral

    @property
    def can_update_pressed(self) -> bool:
        """Whether `update` would edit the pressed message, and not one that a host's check sent."""
        return self._interaction.response.type not in _NEW_MESSAGE_TYPES

    def as_board_response(self) -> BoardResponse:
        """Return what BoardUpdater needs to show a board through `update`."""
        return BoardResponse(
            interaction_id=self._interaction.id,
            message_id=self._message_id,
            token=self.token,
            age=self.age,
            show=self.update,
            send_ping=self.ping,
        )

    async def stop_deferring(self) -> None:
        """Cancel the timer that would defer, or wait for the deferral if it has begun."""
        self._defer_timer.cancel()
        if self._deferral:
            with suppress(CallFailed):
                await self._deferral

    async def send(self, message: str | Layout, private: bool = True) -> None:
        """Send a new message, which is private unless you say otherwise. It pings nobody."""
        await self._send(message, private=private)

    async def send_by_edit(self, layout: Layout, private: bool = False) -> None:
        """Send a new message as an edit of a placeholder, so that its mentions show as names.

        An edit may list the members that it mentions without pinging them. A new message can't.
        """
        await self.send_placeholder(private=private)
        if self._has_placeholder:
            await self.update(layout)
        else:
            await self.send(layout, private=private)

    async def send_placeholder(self, private: bool) -> CallbackResponse | None:
        """Send a placeholder for `update` to fill. Return None if the first response has gone."""
        if await self._has_responded():
            return None
        response = await self._respond(
            self._interaction.response.defer(ephemeral=private, thinking=True)
        )
        self._message_id = _message_id_of(response)
        return response

    async def update(self, layout: Layout) -> None:
        """Replace the message that was pressed or, for a command, the message that answers it."""
        arguments = await layout.edit_arguments(self._picture_thread)
        if await self._has_responded():
            await call(self._interaction.edit_original_response(**arguments), self._clock)
            self._placeholder_is_filled = True
        else:
            await self._respond(self._interaction.response.edit_message(**arguments))

    async def acknowledge(self) -> None:
        """Answer a press without showing anything, unless it has been answered."""
        if not await self._has_responded():
            await self._respond(self._interaction.response.defer())

    async def ping(self, content: str, members: tuple[int, ...]) -> int:
        """Send a public follow-up that pings these members, and return its id."""
        await self.acknowledge()
        sent = await self._send(content, private=False, ping=members)
        return sent.id

    async def post(self, layout: Layout, ping: tuple[int, ...]) -> SentMessage:
        """Send a public message that the bot will edit later. Discord may still make it private.

        If a follow-up fails with no clear answer, the bot could never find it again. So that
        raises Refused, where any other failure raises CallFailed.
        """
        is_first_response = not await self._has_responded()
        began = self._clock.elapsed()
        try:
            if self._has_placeholder:
                await self._remove_private_placeholder()
            self.posted_by_edit = self._has_placeholder
            is_original = is_first_response or self.posted_by_edit
            seconds = CALL_SECONDS if is_original else PATIENT_SECONDS
            sent = await self._send(layout, private=False, ping=ping, seconds=seconds)
        except CallFailed as failure:
            is_original = is_first_response or self.posted_by_edit
            if failure.may_have_succeeded and not is_original:
                raise Refused(Why.NOT_POSTED) from None
            if is_first_response and not failure.may_have_succeeded:
                await self._check_no_earlier_try_succeeded(began)
            raise
        self._forced_private = sent if sent.private else None
        return sent

    async def refuse(self, reason: str) -> None:
        """Tell the member in private why they were refused. If that fails, give up.

        If Discord made our post private, the reason replaces that post.
        """
        hidden = self._forced_private
        with suppress(CallFailed):
            if hidden is None:
                await self.send(reason)
            elif hidden.token and hidden.token.follow_up:
                arguments = await Layout(text(reason)).edit_arguments(self._picture_thread)
                editing = self._interaction.followup.edit_message(hidden.id, **arguments)
                await call(editing, self._clock)
            else:
                await self.update(Layout(text(reason)))

    @property
    def _has_placeholder(self) -> bool:
        return self._interaction.response.type is _THINKING and not self._placeholder_is_filled

    async def _has_responded(self) -> bool:
        """Stop deferring by itself, and return whether a first response has already gone out."""
        await self.stop_deferring()
        return self._interaction.response.is_done()

    async def _check_no_earlier_try_succeeded(self, began: int) -> None:
        """Raise CallFailed if a first response may exist, although Discord rejected it.

        After a server error, which may hide a success, discord.py waits a second and tries again.
        """
        if self._clock.elapsed() - began < SECOND:
            return
        try:
            await call(self._interaction.original_response(), self._clock)
        except CallFailed as failure:
            if failure.was_rejected:
                return
        raise CallFailed(400, ALREADY_ANSWERED)

    async def _remove_private_placeholder(self) -> None:
        """Get a private placeholder out of the way, or the next message would fill it."""
        interaction = self._interaction
        if self._deferral is None:  # the host deferred, and discord.py does not remember how
            original = await call(interaction.original_response(), self._clock, PATIENT_SECONDS)
            self._placeholder_is_filled = not is_placeholder(original)
            if self._placeholder_is_filled or not original.flags.ephemeral:
                return
        await self._send("…", private=True, seconds=PATIENT_SECONDS)
        with suppress(CallFailed):
            await call(interaction.delete_original_response(), self._clock)

    async def _send(
        self,
        message: str | Layout,
        private: bool,
        ping: tuple[int, ...] = (),
        seconds: float = CALL_SECONDS,
    ) -> SentMessage:
        """Send a message as the first response, or into the placeholder, or else as a follow-up."""
        interaction = self._interaction
        arguments: dict[str, Any] = {"allowed_mentions": allow_mentions_of(*ping)}
        if isinstance(message, str):
            arguments["content"] = message
        else:
            arguments["view"] = message
            arguments["files"] = await message.files(self._picture_thread)

        if not await self._has_responded():
            responding = interaction.response.send_message(ephemeral=private, **arguments)
            response = await self._respond(responding)
            is_private = response.is_ephemeral() if response else private
            return SentMessage(_message_id_of(response), self.token, private=is_private)

        if self._has_placeholder:
            arguments["attachments"] = arguments.pop("files", [])
            editing = interaction.edit_original_response(**arguments)
            original = await call(editing, self._clock, seconds)
            self._placeholder_is_filled = True
            return SentMessage(original.id, self.token, private=original.flags.ephemeral)

        sending = interaction.followup.send(wait=True, ephemeral=private, **arguments)
        follow_up = await call(sending, self._clock, seconds)
        token = self.token._replace(follow_up=True)
        return SentMessage(follow_up.id, token, private=follow_up.flags.ephemeral)

    def _defer(self) -> None:
        if not self._interaction.response.is_done():  # a host's check may have answered
            deferring = self._interaction.response.defer(ephemeral=True)
            self._deferral = asyncio.create_task(self._respond(deferring))

    async def _respond(
        self, sending: Awaitable[CallbackResponse | None]
    ) -> CallbackResponse | None:
        """Send the first response, time it, and check our clock against Discord's answer."""
        response = await call(sending, self._clock)
        took = self._clock.elapsed() - self._arrived
        metrics.ANSWER_SECONDS.observe(took / SECOND)

        message_id = _message_id_of(response)
        if message_id > self._interaction.id:  # a new message, whose id has Discord's time now
            self._clock.fall_back_to(time_in_id(message_id) + took, uncertainty=0)
        else:  # the interaction may have been on its way for most of the window
            created = time_in_id(self._interaction.id)
            self._clock.fall_back_to(created + took, uncertainty=WINDOW_SECONDS * SECOND)
        return response


def _message_id_of(response: CallbackResponse | None) -> int:
    """Return the id of the message that a first response made or changed, or 0 if not known."""
    if response is None:
        return 0
    return response.message_id or 0
