"""The answer to one interaction."""

import asyncio
from collections.abc import Awaitable
from concurrent.futures import Executor
from contextlib import suppress
from typing import Any

import discord

from ... import locales
from ...game.clock import SECOND
from ...game.message import TOKEN_LIFE, SentMessage, Token
from ...game.refusals import Refused, Why
from ...locales.names import Names
from .. import metrics
from ..clock import DiscordClock
from ..rest.calls import ALREADY_ANSWERED, CALL_SECONDS, PATIENT_SECONDS, CallFailed, call
from ..sync.updater import Answer
from ..views import buttons, phrases
from ..views.layout import Layout, is_placeholder, mentioning, text

Receipt = discord.InteractionCallbackResponse[Any]

_THINKING = discord.InteractionResponseType.deferred_channel_message
_NEW_MESSAGE = _THINKING, discord.InteractionResponseType.channel_message
WINDOW_SECONDS = 3  # for the first response, from the time in the interaction's id
DEFER_SECONDS = 2.4
_LEAST_SECONDS = 0.15  # enough for a plain press, however late it came


def created_at(subject: discord.abc.Snowflake) -> int:
    """Return when an interaction or a message was made, by Discord's clock."""
    return (subject.id >> 22) + discord.utils.DISCORD_EPOCH


class Reply:
    """Answers in one call where it can, and defers by itself when time runs short.

    A deferred command's answer is private: it may yet turn out to be a refusal.
    """

    def __init__(
        self,
        interaction: discord.Interaction,
        clock: DiscordClock,
        pictures: Executor,
        names: Names,
    ) -> None:
        self.interaction = interaction
        self.now = clock.now()
        self.member = interaction.user.id
        self.guild_id = interaction.guild_id or 0
        self.language = locales.language(interaction.locale.value, names)
        self.bot_in_channel = _is_in_channel(interaction)
        self.in_thread = isinstance(interaction.channel, discord.Thread)
        self.is_host_s = False  # the interaction is of a host's own command
        self.is_press = interaction.type is discord.InteractionType.component
        self.token = Token(interaction.token, created_at(interaction) + TOKEN_LIFE)
        self._message_id = interaction.message.id if interaction.message else 0
        self.outcome = "ok"
        self._clock = clock
        self._pictures = pictures
        self._arrived = clock.elapsed()
        late = (self.now - created_at(interaction)) / SECOND
        self._late = late if 0 < late < WINDOW_SECONDS else 0  # any more may be a wrong clock
        wait = max(DEFER_SECONDS - self._late, _LEAST_SECONDS)
        self._timer = clock.call_later(wait, self._defer)
        self._is_filled = False  # a "thinking" message has been given its content
        self.posted_by_edit = False
        self._hidden: SentMessage | None = None  # a board that Discord made private, for a refusal
        self._deferral: asyncio.Task[object] | None = None

    @property
    def age(self) -> float:
        """Seconds since the interaction was made."""
        return (self._clock.elapsed() - self._arrived) / SECOND + self._late

    @property
    def is_in_server(self) -> bool:
        """Whether this is a server that has added the bot."""
        return bool(self.guild_id) and self.bot_in_channel

    @property
    def button(self) -> buttons.ButtonId:
        """The id of the button that was pressed."""
        return buttons.parse(self.interaction.custom_id or "")

    @property
    def pressed(self) -> discord.Message:
        """The message whose button was pressed."""
        assert self.interaction.message, "only a press has a message"
        return self.interaction.message

    @property
    def locale_here(self) -> str:
        """The locale for what everyone sees, unless the server has set another.

        Discord gives en-US for every server that is not a Community, so that tells nothing.
        """
        locale = self.interaction.guild_locale
        if locale is None or locale is discord.Locale.american_english:
            locale = self.interaction.locale
        return locale.value

    def language_here(self, setting: str | None) -> locales.Language:
        """Return the language for what everyone sees, given the server's setting."""
        return locales.language(setting or self.locale_here, self.language.names)

    @property
    def was_answered_elsewhere(self) -> bool:
        """Whether a host's check has given the answer itself."""
        return self.interaction.response.is_done() and not self._deferral

    @property
    def can_update_pressed(self) -> bool:
        """Whether `update` would reach the pressed message, and not one from a host's check."""
        return self.interaction.response.type not in _NEW_MESSAGE

    @property
    def _has_placeholder(self) -> bool:
        return self.interaction.response.type is _THINKING and not self._is_filled

    def as_answer(self) -> Answer:
        """Return the way to show a board on the message that `update` replaces."""
        return Answer(
            self.interaction.id, self._message_id, self.token, self.age, self.update, self.ping
        )

    async def started(self) -> bool:
        """Stop the countdown to deferring, and tell whether a first response has gone out."""
        self._timer.cancel()
        if self._deferral:
            with suppress(CallFailed):
                await self._deferral
        return self.interaction.response.is_done()

    async def send(self, message: str | Layout, private: bool = True) -> None:
        """Send a new message, or fill the placeholder if there is one."""
        await self._send(message, private)

    async def ping(self, words: str, members: tuple[int, ...]) -> int:
        """Send the channel a follow-up that notifies these members, and return its id."""
        if not await self.started():
            await self._first(self.interaction.response.defer())
        return (await self._send(words, False, members)).id

    async def post(self, layout: Layout, ping: tuple[int, ...]) -> SentMessage:
        """Show a layout to the channel, which only Discord can make private.

        A follow-up that Discord does not confirm could never be found again, so it is a refusal.
        """
        is_first_response = not await self.started()
        began = self._clock.elapsed()
        try:
            if self._has_placeholder:
                await self._keep_only_a_public_placeholder()
            self.posted_by_edit = self._has_placeholder
            seconds = CALL_SECONDS if is_first_response or self.posted_by_edit else PATIENT_SECONDS
            posted = await self._send(layout, False, ping, seconds)
        except CallFailed as failure:
            if failure.may_have_succeeded and not (is_first_response or self.posted_by_edit):
                raise Refused(Why.NOT_POSTED) from None
            if is_first_response and not failure.may_have_succeeded:
                await self._check_no_earlier_try_landed(began)
            raise
        self._hidden = posted if posted.private else None
        return posted

    async def update(self, layout: Layout) -> None:
        """Replace the message that was pressed, or that `send` made for a command."""
        parts = await layout.as_edit(self._pictures)
        if await self.started():
            await call(self.interaction.edit_original_response(**parts), self._clock)
            self._is_filled = True
        else:
            await self._first(self.interaction.response.edit_message(**parts))

    async def reserve(self, private: bool) -> Receipt | None:
        """Answer with a new, empty message for `update` to fill, unless it is too late for that."""
        if await self.started():
            return None
        receipt = await self._first(
            self.interaction.response.defer(ephemeral=private, thinking=True)
        )
        self._message_id = (receipt and receipt.message_id) or 0
        return receipt

    async def show(self, layout: Layout, private: bool = False) -> None:
        """Send a new message by way of an edit, so that its members' names show with no ping."""
        await self.reserve(private)
        await (self.update(layout) if self._has_placeholder else self.send(layout, private))

    async def refuse(self, refused: Refused) -> None:
        """Give the private reason for a refusal. If that fails, nothing more can be done."""
        self.outcome = refused.reason
        words = phrases.refusal(refused, self.language)
        with suppress(CallFailed):
            if self._hidden is None:
                await self.send(words)
            elif self._hidden.token and self._hidden.token.follow_up:
                parts = await Layout(text(words)).as_edit(self._pictures)
                editing = self.interaction.followup.edit_message(self._hidden.id, **parts)
                await call(editing, self._clock)
            else:
                await self.update(Layout(text(words)))

    async def _check_no_earlier_try_landed(self, began: int) -> None:
        """Raise Undelivered if a first response may be there, though its last try was refused.

        After a server error, which may hide a success, discord.py waits a second and tries again.
        """
        if self._clock.elapsed() - began < SECOND:
            return
        try:
            await call(self.interaction.original_response(), self._clock)
        except CallFailed as failure:
            if failure.was_rejected:
                return
        raise CallFailed(400, ALREADY_ANSWERED)

    async def _keep_only_a_public_placeholder(self) -> None:
        """Get a private "thinking" message out of the way, as the next message would fill it."""
        interaction = self.interaction
        if self._deferral is None:  # the host's, and discord.py does not keep how it was made
            first = await call(interaction.original_response(), self._clock, PATIENT_SECONDS)
            self._is_filled = not is_placeholder(first)
            if self._is_filled or not first.flags.ephemeral:
                return
        await self._send("…", True, seconds=PATIENT_SECONDS)
        with suppress(CallFailed):
            await call(interaction.delete_original_response(), self._clock)

    async def _send(
        self,
        message: str | Layout,
        private: bool,
        ping: tuple[int, ...] = (),
        seconds: float = CALL_SECONDS,
    ) -> SentMessage:
        parts: dict[str, Any] = {"ephemeral": private, "allowed_mentions": mentioning(*ping)}
        if isinstance(message, str):
            parts["content"] = message
        else:
            parts |= {"view": message, "files": await message.files(self._pictures)}
        if not await self.started():
            receipt = await self._first(self.interaction.response.send_message(**parts))
            if receipt is None:
                return SentMessage(0, self.token, private)
            return SentMessage(receipt.message_id or 0, self.token, receipt.is_ephemeral())
        sent: discord.Message
        if self._has_placeholder:
            del parts["ephemeral"]
            parts["attachments"] = parts.pop("files", [])
            sent = await call(
                self.interaction.edit_original_response(**parts), self._clock, seconds
            )
            self._is_filled = True
            return SentMessage(sent.id, self.token, sent.flags.ephemeral)
        sent = await call(self.interaction.followup.send(wait=True, **parts), self._clock, seconds)
        return SentMessage(sent.id, self.token._replace(follow_up=True), sent.flags.ephemeral)

    def _defer(self) -> None:
        if not self.interaction.response.is_done():  # a host may have answered
            deferring = self.interaction.response.defer(ephemeral=True)
            self._deferral = asyncio.create_task(self._first(deferring))

    async def _first(self, response: Awaitable[Receipt | None]) -> Receipt | None:
        receipt = await call(response, self._clock)
        took = self._clock.elapsed() - self._arrived
        metrics.ANSWER_SECONDS.observe(took / SECOND)
        # a new message's id tells the time better than the interaction's, which may have come late
        newest = max(self.interaction.id, (receipt and receipt.message_id) or 0)
        window = WINDOW_SECONDS * SECOND if newest == self.interaction.id else 0
        self._clock.about(created_at(discord.Object(newest)) + took, window)
        return receipt


def _is_in_channel(interaction: discord.Interaction) -> bool:
    """Tell whether the bot is in this server or DM, not merely on the caller's account."""
    if not interaction.guild_id:
        return interaction.context.dm_channel
    return interaction.is_guild_integration() or not interaction.is_user_integration()
