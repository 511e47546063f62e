"""The stand-in itself: the REST API that the bot calls, and the members who use the bot."""

import asyncio
import json
import re
import time
from collections import defaultdict, deque
from dataclasses import dataclass, field
from math import inf

from aiohttp import web

from tests.standin import payloads
from tests.standin.codes import (
    CommandType,
    ComponentType,
    ErrorCode,
    InstallType,
    InteractionType,
    ResponseType,
)
from tests.standin.commands import as_stored, check_commands, command_key
from tests.standin.errors import InvalidBody, Rejected, require
from tests.standin.gateway import Gateway
from tests.standin.limits import Limits
from tests.standin.message import Message, walk
from tests.standin.payloads import EPHEMERAL, HERE, LOADING, MAX_UPLOAD_BYTES, Place
from tests.standin.roles import Roles

ANSWER_SECONDS = 3
TOKEN_SECONDS = 15 * 60
NONCE_SECONDS = 2 * 60  # Discord says "a few minutes"
MAX_EMOJI_BYTES = 256 * 1024

# The keys are the kinds of call, which tests use with `calls`, `faults` and `bodies`.
# The method `Discord._serve_KIND` serves each kind.
ROUTES = {
    "me": ("GET", "/users/@me"),
    "gateway": ("GET", "/gateway"),
    "guilds": ("GET", "/users/@me/guilds"),
    "application": ("GET", "/oauth2/applications/@me"),
    "gateway_bot": ("GET", "/gateway/bot"),
    "list_commands": ("GET", "/applications/{app}/commands"),
    "sync": ("PUT", "/applications/{app}/commands"),
    "register": ("POST", "/applications/{app}/commands"),
    "unregister": ("DELETE", "/applications/{app}/commands/{command}"),
    "list_emoji": ("GET", "/applications/{app}/emojis"),
    "add_emoji": ("POST", "/applications/{app}/emojis"),
    "callback": ("POST", "/interactions/{id}/{token}/callback"),
    "follow_up": ("POST", "/webhooks/{app}/{token}"),
    "token_read": ("GET", "/webhooks/{app}/{token}/messages/{message}"),
    "token_edit": ("PATCH", "/webhooks/{app}/{token}/messages/{message}"),
    "token_delete": ("DELETE", "/webhooks/{app}/{token}/messages/{message}"),
    "guild": ("GET", "/guilds/{guild}"),
    "member": ("GET", "/guilds/{guild}/members/{member}"),
    "add_role": ("PUT", "/guilds/{guild}/members/{member}/roles/{role}"),
    "remove_role": ("DELETE", "/guilds/{guild}/members/{member}/roles/{role}"),
    "guild_channels": ("GET", "/guilds/{guild}/channels"),
    "channel": ("GET", "/channels/{channel}"),
    "reopen": ("PATCH", "/channels/{channel}"),
    "thread_member": ("GET", "/channels/{channel}/thread-members/{member}"),
    "post": ("POST", "/channels/{channel}/messages"),
    "history": ("GET", "/channels/{channel}/messages"),
    "channel_delete": ("DELETE", "/channels/{channel}/messages/{message}"),
    "channel_read": ("GET", "/channels/{channel}/messages/{message}"),
    "channel_edit": ("PATCH", "/channels/{channel}/messages/{message}"),
}


@dataclass
class Fault:
    """A way for one call to go wrong. Add it to `Discord.faults`, under the kind of call.

    A call that gets `status`, `reset` or `garbled` has no effect, unless `applied` is set.
    """

    status: int | None = None  # reject the call with this HTTP status
    code: int = 0  # Discord's error code in the rejection
    applied: bool = False
    reset: bool = False  # cut the connection instead of answering
    garbled: bool = False  # answer with something that is not JSON
    stall: float = 0  # first wait this many seconds
    until: asyncio.Event | None = None  # first wait until this is set
    retry_after: float = 0.05  # for a 429
    is_global: bool = False  # for a 429
    message: str = "refused"  # the text in the rejection
    page: str = ""  # a proxy in front of Discord answers with this page, and with `status`

    @property
    def spoils_answer(self):
        """Whether the bot gets something other than the usual answer."""
        return bool(self.status or self.reset or self.garbled)


@dataclass
class Thread:
    """The state of a thread. Only its members can reach a private one."""

    place: Place
    archived: bool = False
    locked: bool = False
    members: set = field(default_factory=set)


@dataclass
class Exchange:
    """One interaction, and all that the bot did about it."""

    id: int
    place: Place
    event: dict  # the data of INTERACTION_CREATE
    pressed: Message | None  # the message whose button was pressed
    created: float  # by `Discord.clock`
    created_steady: float = 0  # by `Discord.steady_clock`
    sent_at: float = field(default_factory=time.monotonic)  # in real time
    answered: asyncio.Event = field(default_factory=asyncio.Event)
    response_type: int | None = None
    seconds: float | None = None  # the real time that the first answer took
    original: Message | None = None  # the message that the token reaches as @original
    messages: list = field(default_factory=list)  # all that the bot sent, even if since deleted
    choices: list | None = None  # the answer to an autocomplete

    @property
    def undeleted_messages(self):
        """The messages that the bot sent and has not deleted."""
        return [message for message in self.messages if not message.deleted]

    @property
    def private(self):
        """The text that only the member sees, or "" if there is none."""
        return "\n".join(message.text for message in self.undeleted_messages if message.private)


@dataclass
class Call:
    """One REST request from the bot."""

    params: dict  # from both the path and the query string
    body: dict | list | None
    files: dict  # the contents of each upload, by file name


class Discord:
    """A stand-in for Discord, on loopback. Use it with `async with`.

    A test acts as a member with `command` and `press`. It reads the attributes to see what the
    bot did, and sets them to change how Discord behaves.
    """

    def __init__(self, clock=time.time, port=0, tls=None):
        self.port = port
        self.tls = tls
        self.clock = clock  # ids hold its time, and tokens expire by it
        # Answers are timed by a clock that stays right when a test sets the machine's time.
        self.steady_clock = time.monotonic if clock is time.time else clock
        self.gateway = Gateway(self.steady_clock)
        self.limits = Limits()
        self.roles = Roles()
        self._ids = payloads.snowflakes(lambda: self.clock())

        # What has happened.
        self.messages = {}  # by id
        self.exchanges = {}  # by token
        self.threads = {}  # by id, from the first interaction in each
        self.commands = []
        self.emoji = []
        self._nonces = {}  # for each: when it was used, and the message
        self.calls = []  # the kind of each call
        self.violations = []  # the bot's mistakes, which the real Discord would reject too
        self.bodies = None  # set this to a list, to record (kind, JSON) of every call

        # Hooks.
        self.on_edit = lambda message: None  # also called for a new message
        self.on_edit_of_deleted = lambda message: None
        self.on_fault = lambda message_id, fault: None

        # What goes wrong.
        self.faults = defaultdict(deque)  # by kind of call; each call uses up one
        self.outage = None  # set this to a Fault, which every call then gets
        self.force_private = False  # make every new message ephemeral
        self.rejected_emoji = set()  # the names of emoji that Discord rejects on a button
        self.removed_from = set()  # the ids of servers that have removed the bot
        self.deleted_channels = set()  # their ids
        self.hidden_channels = set()  # the ids of those that the bot may not view
        self.no_file_channels = set()  # the ids of those in which it may not attach files
        self.read_only_channels = set()  # the ids of those in which the bot may not send messages

        # How the application is set up.
        self.endpoint_url = None
        self.privacy_policy_url = None
        self.user_install = True  # members may install it on their accounts
        self.portal = {}  # more fields of the application, as set in the developer portal
        self.servers = [{"id": "1", "name": "Games", "permissions": "8"}]
        self.manages_threads = False  # whether the bot has the permission Manage Threads
        self.reads_history = True  # and Read Message History
        self.logins_left = 1000
        self.login_reset_ms = 86_400_000

    async def __aenter__(self):
        app = web.Application(client_max_size=MAX_UPLOAD_BYTES)
        app.router.add_get("/gateway", self.gateway.handle)
        app.router.add_get("/", self.gateway.handle)
        for kind, (method, path) in ROUTES.items():
            app.router.add_route(method, "/api/v10" + path, self._make_handler(kind))
        self._runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.05)
        await self._runner.setup()
        site = web.TCPSite(self._runner, "127.0.0.1", self.port, backlog=2048, ssl_context=self.tls)
        await site.start()
        self.port = self._runner.addresses[0][1]
        scheme = "wss" if self.tls else "ws"
        self.gateway.url = f"{scheme}://127.0.0.1:{self.port}/gateway"
        return self

    async def __aexit__(self, *_):
        await self._runner.cleanup()

    # What members do. Each returns its Exchange once the event is sent, before the bot answers.

    async def command(self, member_id, name, place=HERE, /, **options):
        """Use a command, such as "ttt stats"."""
        data = payloads.command(name, place, options)
        return await self._interact(InteractionType.COMMAND, member_id, place, data)

    async def type_into(self, member_id, name, place, **option):
        """Type into one option of a command, which asks the bot to autocomplete it."""
        data = payloads.command(name, place, option)
        data["options"][0]["focused"] = True
        return await self._interact(InteractionType.AUTOCOMPLETE, member_id, place, data)

    async def press(self, member_id, message, button, place=None, on_the_way=None):
        """Press a button, given as its label, its square's name or its id.

        `on_the_way` is awaited after the press, and before its event is sent.
        """
        data = {"component_type": ComponentType.BUTTON, "custom_id": message.button_id(button)}
        return await self._interact(
            InteractionType.COMPONENT,
            member_id,
            place or message.place,
            data,
            pressed=message,
            on_the_way=on_the_way,
        )

    def adopt(self, message, tokens):
        """Add a message from an earlier run, with the tokens whose response it was."""
        self.messages[message.id] = message
        for token in tokens:
            self.exchanges[token] = Exchange(
                id=0,
                place=message.place,
                event={},
                pressed=None,
                created=self.clock(),
                response_type=ResponseType.MESSAGE,
                original=message,
            )

    async def deliver(self, exchange):
        """Send an interaction's event to the shard of its server."""
        shard = ((exchange.place.guild or 0) >> payloads.TIME_SHIFT) % self.gateway.shard_count
        await self.gateway.dispatch(shard, "INTERACTION_CREATE", exchange.event)

    async def _interact(self, kind, member_id, place, data, pressed=None, on_the_way=None):
        """Create an interaction, send it to the bot, and return its Exchange."""
        if place.thread:
            thread = self.threads.setdefault(place.channel, Thread(place))
            assert not thread.locked, "members can do nothing in a locked thread"
            thread.archived = False  # Discord's client reopens it first
        interaction_id = next(self._ids)
        token = f"interaction-secret-{interaction_id}"
        event = payloads.interaction(
            interaction_id, token=token, kind=kind, member_id=member_id, place=place, data=data
        )
        if pressed:
            event["message"] = pressed.payload()
        exchange = Exchange(
            id=interaction_id,
            place=place,
            event=event,
            pressed=pressed,
            created=self.clock(),
            created_steady=self.steady_clock(),
        )
        self.exchanges[token] = exchange
        if on_the_way:
            await on_the_way
        await self.deliver(exchange)
        return exchange

    # What every REST call goes through.

    def _make_handler(self, kind):
        """Return the aiohttp handler for one kind of call."""
        serve = getattr(self, f"_serve_{kind}")

        async def handle(request):
            return await self._handle(kind, serve, request)

        return handle

    async def _handle(self, kind, serve, request):
        """Record a call, apply its fault, and answer it with what `serve` returns or raises."""
        self.calls.append(kind)
        try:
            call = await _read_call(request)
        except ConnectionError:
            return web.Response(status=400)
        if self.bodies is not None and call.body is not None:
            body_copy = json.loads(json.dumps(call.body))  # serving the call may change the body
            self.bodies.append((kind, body_copy))

        fault, headers = self._choose_fault(kind, call)
        if fault != Fault():
            self.on_fault(self._affected_message_id(call), fault)
        if fault.page:
            return web.Response(status=fault.status, text=fault.page)
        if fault.stall:
            await asyncio.sleep(fault.stall)
        if fault.until:
            await fault.until.wait()

        answer = None
        try:
            _check_authorization(kind, request, call)
            if fault.applied or not fault.spoils_answer:
                answer = serve(call)
            if fault.status:
                raise Rejected(fault.status, fault.code, fault.message)
        except InvalidBody as error:
            self.violations.append(f"{kind}: {error}")
            return _json_response({"code": ErrorCode.INVALID_FORM_BODY, "message": str(error)}, 400)
        except Rejected as rejection:
            return _rejection_response(rejection, fault, headers)

        if fault.reset and request.transport:
            request.transport.abort()
        if fault.garbled:
            return web.Response(text="<html>")
        if answer is None:
            return web.Response(status=204)
        return _json_response(answer, headers=headers)

    def _choose_fault(self, kind, call):
        """Return a call's fault, which is `Fault()` if it has none, and its rate limit headers."""
        if self.outage:
            fault = self.outage
        elif self.faults[kind]:
            fault = self.faults[kind].popleft()
        else:
            fault = Fault()
        if _needs_bot_token(kind, call):
            self.limits.count_globally()
        headers = {}
        if kind in ("post", "channel_edit") and not fault.status:
            headers, retry_after = self.limits.count_in_channel(kind, call.params["channel"])
            if retry_after:
                fault = Fault(429, retry_after=retry_after)
        return fault, headers

    def _affected_message_id(self, call):
        """Return the id of the message that a call is about, or 0 if there is none."""
        exchange = self.exchanges.get(call.params.get("token"))
        if exchange and exchange.pressed:
            return exchange.pressed.id
        if exchange and exchange.original:
            return exchange.original.id
        message_id = call.params.get("message", "")
        return int(message_id) if message_id.isdigit() else 0

    # Calls about the application.

    def _serve_me(self, call):
        return payloads.user(payloads.BOT)

    def _serve_application(self, call):
        application = payloads.application(self.endpoint_url) | self.portal
        application["privacy_policy_url"] = self.privacy_policy_url
        return application

    def _serve_gateway(self, call):
        return {"url": self.gateway.url}

    def _serve_gateway_bot(self, call):
        limit = {
            "total": 1000,
            "remaining": self.logins_left,
            "reset_after": self.login_reset_ms,
            "max_concurrency": 1,
        }
        return {"url": self.gateway.url, "shards": 1, "session_start_limit": limit}

    def _serve_list_commands(self, call):
        with_translations = call.params.get("with_localizations") == "true"
        return [as_stored(command, with_translations) for command in self.commands]

    def _serve_sync(self, call):
        """Replace all commands. Discord does not let that remove an Activity's entry point."""
        check_commands(call.body)
        kept_keys = {command_key(command) for command in call.body}
        for command in self.commands:
            if command["type"] == CommandType.ENTRY_POINT and command_key(command) not in kept_keys:
                raise Rejected(400, ErrorCode.ENTRY_POINT_REMOVED)
        stored = [self._store_command(command) for command in call.body]
        self.commands = [command for command in self.commands if command_key(command) in kept_keys]
        return stored

    def _serve_register(self, call):
        return self._store_command(call.body)

    def _serve_unregister(self, call):
        command_id = call.params["command"]
        self.commands = [command for command in self.commands if command["id"] != command_id]

    def _store_command(self, body):
        """Add a command, or replace the one with the same type and name, keeping its id."""
        check_commands([body])
        install_types = body.get("integration_types") or []
        if InstallType.USER in install_types and not self.user_install:
            raise Rejected(400, ErrorCode.INVALID_FORM_BODY)
        key = command_key(body)
        replaced = [command for command in self.commands if command_key(command) == key]
        others = [command for command in self.commands if command_key(command) != key]
        command_id = replaced[0]["id"] if replaced else str(next(self._ids))
        command = body | {"id": command_id}
        self.commands = [*others, command]
        return as_stored(command)

    def _serve_list_emoji(self, call):
        return {"items": self.emoji}

    def _serve_add_emoji(self, call):
        name = call.body["name"]
        require(re.fullmatch(r"\w{2,32}", name), "an emoji's name")
        image = call.body["image"]
        require(image.startswith("data:image/png") and len(image) < MAX_EMOJI_BYTES, "an image")
        if any(emoji["name"] == name for emoji in self.emoji):
            raise Rejected(400, ErrorCode.INVALID_FORM_BODY)
        emoji = {"id": str(next(self._ids)), "name": name}
        self.emoji.append(emoji)
        return emoji

    # Calls about servers.

    def _serve_guilds(self, call):
        after = int(call.params.get("after", 0))
        servers = [server for server in self.servers if int(server["id"]) > after]
        return servers[: int(call.params["limit"])]

    def _serve_guild(self, call):
        if int(call.params["guild"]) in self.removed_from:
            raise Rejected(404, ErrorCode.UNKNOWN_GUILD)
        return self.roles.guild(int(call.params["guild"]))

    def _serve_guild_channels(self, call):
        return self.roles.channels(int(call.params["guild"]))

    def _serve_member(self, call):
        return self.roles.member(int(call.params["member"]))

    def _serve_add_role(self, call):
        member_id = int(call.params["member"])
        self.roles.holders_for_bot(int(call.params["role"]), member_id).add(member_id)

    def _serve_remove_role(self, call):
        member_id = int(call.params["member"])
        self.roles.holders_for_bot(int(call.params["role"]), member_id).discard(member_id)

    # Calls with an interaction's token.

    def _serve_callback(self, call):
        """Take the first answer to an interaction."""
        exchange = self.exchanges[call.params["token"]]
        if exchange.response_type:
            self.violations.append("a second answer")
            raise Rejected(400, ErrorCode.ALREADY_ACKNOWLEDGED)
        if self.steady_clock() - exchange.created_steady > ANSWER_SECONDS:
            self.violations.append("a late answer")
            raise Rejected(404, ErrorCode.UNKNOWN_INTERACTION)
        response_type = call.body["type"]
        data = call.body.get("data") or {}
        if response_type == ResponseType.AUTOCOMPLETE:
            return _accept_choices(exchange, data)
        exchange.original = self._apply_response(exchange, response_type, data, call.files)
        exchange.response_type = response_type
        exchange.seconds = time.monotonic() - exchange.sent_at
        exchange.answered.set()
        if call.params.get("with_response"):
            return _callback_result(exchange)
        return None

    def _apply_response(self, exchange, response_type, data, files):
        """Create or edit the message of a first answer, and return it."""
        if response_type in (ResponseType.MESSAGE, ResponseType.DEFERRED_MESSAGE):
            message = self._create_message(exchange.place, data, files, exchange)
            if response_type == ResponseType.DEFERRED_MESSAGE:
                message.flags |= LOADING
            return message
        is_update = response_type in (ResponseType.DEFERRED_UPDATE, ResponseType.UPDATE)
        require(is_update and exchange.pressed, f"response type {response_type} is not allowed")
        if response_type == ResponseType.UPDATE:
            self._edit_message(exchange.pressed, data, files)
        return exchange.pressed

    def _serve_follow_up(self, call):
        """Send a new message, or fill in the "thinking" placeholder if there still is one."""
        exchange = self._find_exchange(call)
        was_deferred = exchange.response_type == ResponseType.DEFERRED_MESSAGE
        if was_deferred and exchange.original.flags & LOADING:
            return self._edit_message(exchange.original, call.body, call.files)
        return self._create_message(exchange.place, call.body, call.files, exchange).payload()

    def _serve_token_read(self, call):
        message = self._find_message_by_token(call)
        _check_not_deleted(message)
        return message.payload()

    def _serve_token_edit(self, call):
        return self._edit_message(self._find_message_by_token(call), call.body, call.files)

    def _serve_token_delete(self, call):
        message = self._find_message_by_token(call)
        _check_not_deleted(message)
        message.deleted = True

    def _find_exchange(self, call):
        """Return the exchange of a call's token, which works from its answer until it expires."""
        exchange = self.exchanges.get(call.params["token"])
        if exchange is None:
            raise Rejected(404, ErrorCode.UNKNOWN_WEBHOOK)
        if self.clock() - exchange.created > TOKEN_SECONDS:
            self.violations.append("an expired token")
            raise Rejected(401, ErrorCode.INVALID_WEBHOOK_TOKEN)
        if not exchange.response_type or exchange.place.guild in self.removed_from:
            raise Rejected(404, ErrorCode.UNKNOWN_WEBHOOK)
        return exchange

    def _find_message_by_token(self, call):
        """Return the message that a token's call names.

        A token reaches its first response only as @original, and by id only its follow-ups.
        """
        exchange = self._find_exchange(call)
        if call.params["message"] == "@original":
            return exchange.original
        for message in exchange.messages:
            if message is not exchange.original and call.params["message"] == str(message.id):
                return message
        self.violations.append("a token's call by id, for a message that is not its follow-up")
        raise Rejected(404, ErrorCode.UNKNOWN_MESSAGE)

    # Calls through a channel.

    def _serve_channel(self, call):
        place = self._find_place(call)
        data = payloads.channel(place) | {"permission_overwrites": []}
        if thread := self.threads.get(int(call.params["channel"])):
            data["thread_metadata"] |= {"archived": thread.archived, "locked": thread.locked}
        return data

    def _serve_reopen(self, call):
        require(call.body == {"archived": False}, "a change of a channel, other than reopening it")
        self._reopen_if_thread(self._find_place(call))
        return self._serve_channel(call)

    def _serve_thread_member(self, call):
        thread = self.threads[self._find_place(call).channel]
        if int(call.params["member"]) not in thread.members:
            raise Rejected(404, ErrorCode.UNKNOWN_MEMBER)
        return {
            "join_timestamp": payloads.TIMESTAMP,
            "flags": 0,
            "id": call.params["channel"],
            "user_id": call.params["member"],
        }

    def _serve_post(self, call):
        """Send a message or, if its nonce was used lately, answer with the earlier message."""
        place = self._find_place(call)
        if place.channel in self.read_only_channels:
            raise Rejected(403, ErrorCode.MISSING_PERMISSIONS)
        nonce = str(call.body.get("nonce", ""))
        require(len(nonce) <= 25, "a nonce over 25 characters")
        used_at, message = self._nonces.get(nonce, (-inf, None))
        if not call.body.get("enforce_nonce") or self.steady_clock() > used_at + NONCE_SECONDS:
            message = self._create_message(place, call.body, call.files)
            self._nonces[nonce] = (self.steady_clock(), message)
        _check_not_deleted(message)
        return message.payload()

    def _serve_history(self, call):
        """List a channel's latest messages, newest first."""
        place = self._find_place(call)
        if not self.reads_history:
            return []
        latest = [
            message.payload()
            for message in reversed(self.messages.values())
            if message.place.channel == place.channel and not (message.private or message.deleted)
        ]
        return latest[: int(call.params["limit"])]

    def _serve_channel_read(self, call):
        if not self.reads_history:
            raise Rejected(403, ErrorCode.MISSING_ACCESS)
        message = self._find_message_in_channel(call)
        _check_not_deleted(message)
        return message.payload()

    def _serve_channel_edit(self, call):
        return self._edit_message(self._find_message_in_channel(call), call.body, call.files)

    def _serve_channel_delete(self, call):
        message = self._find_message_in_channel(call)
        _check_not_deleted(message)
        message.deleted = True

    def _find_place(self, call):
        """Return the channel that a call names, if the bot has access to it."""
        channel_id = int(call.params["channel"])
        if channel_id in self.deleted_channels:
            raise Rejected(404, ErrorCode.UNKNOWN_CHANNEL)
        thread = self.threads.get(channel_id)
        place = thread.place if thread else Place(channel=channel_id)
        if place.private and not (self.manages_threads or payloads.BOT in thread.members):
            raise Rejected(403, ErrorCode.MISSING_ACCESS)
        if place.guild in self.removed_from or channel_id in self.hidden_channels:
            raise Rejected(403, ErrorCode.MISSING_ACCESS)
        return place

    def _find_message_in_channel(self, call):
        """Return the message that a call names, if the bot can reach it through its channel."""
        self._find_place(call)
        message = self.messages.get(int(call.params["message"]))
        if message is None:
            raise Rejected(404, ErrorCode.UNKNOWN_MESSAGE)
        if not message.place.joined:
            self.violations.append("a channel where the bot is not")
            raise Rejected(403, ErrorCode.MISSING_ACCESS)
        if message.private or message.place.channel != int(call.params["channel"]):
            raise Rejected(404, ErrorCode.UNKNOWN_MESSAGE)
        return message

    # Creating and editing messages, by either way.

    def _create_message(self, place, body, files, exchange=None):
        """Post a message, and return it."""
        self._check_files_and_emoji(place, body, files)
        self._reopen_if_thread(place)
        if self.force_private:
            body["flags"] = body.get("flags", 0) | EPHEMERAL
        message = Message(next(self._ids), place, body, files)
        self.messages[message.id] = message
        if exchange:
            exchange.messages.append(message)
        self.on_edit(message)
        return message

    def _edit_message(self, message, body, files):
        """Edit a message, and return its JSON."""
        if message.deleted:
            self.on_edit_of_deleted(Message(message.id, message.place, body, files))
        _check_not_deleted(message)
        self._check_files_and_emoji(message.place, body, files)
        thread = self.threads.get(message.place.channel)
        if thread and thread.archived:
            raise Rejected(400, ErrorCode.THREAD_ARCHIVED)
        self._reopen_if_thread(message.place)  # it is open, but may be locked
        message.edit(body, files)
        self.on_edit(message)
        return message.payload()

    def _reopen_if_thread(self, place):
        """Unarchive a thread. Reject the call if it is locked, unless the bot manages threads."""
        if thread := self.threads.get(place.channel):
            if thread.locked and not self.manages_threads:
                raise Rejected(403, ErrorCode.THREAD_LOCKED)
            thread.archived = False

    def _check_files_and_emoji(self, place, body, files):
        """Reject a file where the bot may not attach one, and any emoji in `refused_emoji`."""
        if files and (not place.attach_files or place.channel in self.no_file_channels):
            raise Rejected(403, ErrorCode.MISSING_PERMISSIONS)
        if self.rejected_emoji:
            for component in walk(body.get("components", [])):
                if component.get("emoji", {}).get("name") in self.rejected_emoji:
                    raise Rejected(400, ErrorCode.INVALID_FORM_BODY, "Invalid emoji")


def _needs_bot_token(kind, call):
    return kind != "gateway" and "token" not in call.params


def _check_authorization(kind, request, call):
    """Reject a call that needs the bot's token and does not have it."""
    if not _needs_bot_token(kind, call):
        return
    if request.headers.get("Authorization") != f"Bot {payloads.TOKEN}":
        raise Rejected(401, ErrorCode.GENERAL)


def _check_not_deleted(message):
    if message.deleted:
        raise Rejected(404, ErrorCode.UNKNOWN_MESSAGE)


def _accept_choices(exchange, data):
    """Record the answer to an autocomplete, and return the JSON for the bot."""
    is_autocomplete = exchange.event["type"] == InteractionType.AUTOCOMPLETE
    require(is_autocomplete and len(data["choices"]) <= 25, "the choices")
    exchange.response_type = ResponseType.AUTOCOMPLETE
    exchange.choices = data["choices"]
    exchange.answered.set()
    return {"interaction": {"id": str(exchange.id), "type": InteractionType.AUTOCOMPLETE}}


def _callback_result(exchange):
    """Return the JSON that tells the bot what its first answer did."""
    message = exchange.original
    interaction = {
        "id": str(exchange.id),
        "type": exchange.event["type"],
        "response_message_id": str(message.id),
        "response_message_ephemeral": message.private,
    }
    resource = {"type": exchange.response_type}
    if exchange.response_type in (ResponseType.MESSAGE, ResponseType.UPDATE):
        resource["message"] = message.payload()
    return {"interaction": interaction, "resource": resource}


async def _read_call(request):
    """Read an aiohttp request, whose body may be JSON or a form with files."""
    body = None
    files = {}
    if request.content_type == "multipart/form-data":
        form = await request.post()
        for value in form.values():
            if isinstance(value, web.FileField):
                files[value.filename] = value.file.read()
        body = json.loads(form["payload_json"])
    elif request.can_read_body:
        body = await request.json()
    return Call(params={**request.match_info, **request.query}, body=body, files=files)


def _rejection_response(rejection, fault, headers):
    error = {
        "code": rejection.code,
        "message": rejection.message,
        "retry_after": fault.retry_after,
        "global": fault.is_global,
    }
    return _json_response(error, rejection.status, headers)


def _json_response(data, status=200, headers=()):
    # discord.py parses a body as JSON only if its type has no charset. It believes that a 429 is
    # from Discord only if there is a Via header.
    headers = {"Content-Type": "application/json", "Via": "1.1 stand-in", **dict(headers)}
    return web.Response(body=json.dumps(data).encode(), status=status, headers=headers)
