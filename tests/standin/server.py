"""The stand-in's REST side, and the members' side: commands and presses."""

import asyncio
import json
import re
import time
from collections import defaultdict, deque
from dataclasses import dataclass, field

from aiohttp import web

from tests.standin import payloads
from tests.standin.gateway import Gateway
from tests.standin.limits import Limits
from tests.standin.message import Invalid, Message, check_commands, require, walk
from tests.standin.payloads import EPHEMERAL, HERE, LOADING, Place

ANSWER_SECONDS = 3


class Refusal(Exception):
    def __init__(self, status, code, message="refused"):
        self.status, self.code, self.message = status, code, message


@dataclass
class Fault:
    """What to do to one request: stall it, act on it or not, then answer wrongly."""

    status: int | None = None  # None answers as usual
    code: int = 0
    applied: bool = False
    reset: bool = False
    garbled: bool = False
    stall: float = 0
    until: asyncio.Event | None = None  # stall until this is set
    retry_after: float = 0.05
    is_global: bool = False
    message: str = "refused"
    page: str = ""  # something in front of Discord answers with this, and with `status`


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
    event: dict
    pressed: Message | None
    created: float
    began: float = 0  # by a clock that a test of wrong clocks does not set
    sent_at: float = field(default_factory=time.monotonic)
    answered: asyncio.Event = field(default_factory=asyncio.Event)
    response_type: int | None = None
    seconds: float | None = None
    original: Message | None = None
    messages: list = field(default_factory=list)
    choices: list | None = None

    @property
    def standing(self):
        return [message for message in self.messages if not message.deleted]

    @property
    def private(self):
        return "\n".join(message.text for message in self.standing if message.private)


class Discord:
    """Use with `async with`. `violations` lists what the real Discord would have refused."""

    def __init__(self, clock=time.time, port=0, tls=None):
        self.port, self.tls = port, tls
        self.clock = clock  # ids hold its time, and tokens expire by it
        self.steady = time.monotonic if clock is time.time else clock
        self.gateway = Gateway(self.steady)
        self.messages, self.exchanges = {}, {}  # by id; by token
        self.commands, self.calls, self.violations, self.roles = [], [], [], []
        self.bodies = None  # a list, to keep (kind, JSON) of every request
        self.faults = defaultdict(deque)  # by kind of call
        self.on_edit = self.on_edit_of_deleted = lambda message: None
        self.on_fault = lambda message_id, fault: None
        self.endpoint_url = self.privacy_policy_url = None
        self.user_install = True
        self.portal = {}  # fields of the application
        self.servers = [{"id": "1", "name": "Games", "permissions": "8"}]
        self.threads = {}  # by id, from the first interaction in each
        self.manages_threads = False  # the bot has that permission
        self.removed_from = set()  # the ids of servers
        self.force_private = False
        self.emoji, self.refused_emoji = [], set()
        self.logins_left = 1000
        self.login_reset_ms = 86_400_000
        self.outage = None  # set this to a Fault, which every call then gets
        self.limits = Limits()
        self._ids = payloads.snowflakes(lambda: self.clock())

    async def __aenter__(self):
        hook = "/webhooks/{app}/{token}"
        routes = {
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
            "follow_up": ("POST", hook),
            "token_read": ("GET", hook + "/messages/{message}"),
            "token_edit": ("PATCH", hook + "/messages/{message}"),
            "guild": ("GET", "/guilds/{guild}"),
            "member": ("GET", "/guilds/{guild}/members/{member}"),
            "add_role": ("PUT", "/guilds/{guild}/members/{member}/roles/{role}"),
            "token_delete": ("DELETE", hook + "/messages/{message}"),
            "channel": ("GET", "/channels/{channel}"),
            "reopen": ("PATCH", "/channels/{channel}"),
            "thread_member": ("GET", "/channels/{channel}/thread-members/{member}"),
            "post": ("POST", "/channels/{channel}/messages"),
            "channel_delete": ("DELETE", "/channels/{channel}/messages/{message}"),
            "channel_read": ("GET", "/channels/{channel}/messages/{message}"),
            "channel_edit": ("PATCH", "/channels/{channel}/messages/{message}"),
        }
        app = web.Application(client_max_size=10 << 20)
        app.router.add_get("/gateway", self.gateway.handle)
        app.router.add_get("/", self.gateway.handle)
        for kind, (method, path) in routes.items():
            app.router.add_route(method, "/api/v10" + path, self._handler(kind))
        self._runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.05)
        await self._runner.setup()
        await web.TCPSite(
            self._runner, "127.0.0.1", self.port, backlog=2048, ssl_context=self.tls
        ).start()
        self.port = self._runner.addresses[0][1]
        self.gateway.url = f"{'wss' if self.tls else 'ws'}://127.0.0.1:{self.port}/gateway"
        return self

    async def __aexit__(self, *_):
        await self._runner.cleanup()

    # The members' side. Each returns once the event is sent.

    async def command(self, member_id, name, place=HERE, /, **options):
        return await self._begin(2, member_id, place, payloads.command(name, place, options))

    async def type_into(self, member_id, name, place, **option):
        data = payloads.command(name, place, option)
        data["options"][0]["focused"] = True
        return await self._begin(4, member_id, place, data)

    async def press(self, member_id, message, which, place=None, on_the_way=None):
        """`on_the_way` is awaited between the press and its event."""
        data = {"component_type": 2, "custom_id": message.button_id(which)}
        return await self._begin(3, member_id, place or message.place, data, message, on_the_way)

    def adopt(self, message, tokens):
        """Take on a message from an earlier run, with the tokens whose response it was."""
        self.messages[message.id] = message
        for token in tokens:
            self.exchanges[token] = Exchange(
                0, message.place, {}, None, self.clock(), response_type=4, original=message
            )

    async def deliver(self, exchange):
        shard = ((exchange.place.guild or 0) >> 22) % self.gateway.shard_count
        await self.gateway.dispatch(shard, "INTERACTION_CREATE", exchange.event)

    async def _begin(self, kind, member_id, place, data, pressed=None, on_the_way=None):
        if place.thread:
            thread = self.threads.setdefault(place.channel, Thread(place))
            assert not thread.locked, "members can do nothing in a locked thread"
            thread.archived = False  # Discord's client reopens it first
        number = next(self._ids)
        token = f"interaction-secret-{number}"
        event = payloads.interaction(number, token, kind, member_id, place, data)
        if pressed:
            event["message"] = pressed.payload()
        exchange = self.exchanges[token] = Exchange(
            number, place, event, pressed, self.clock(), self.steady()
        )
        if on_the_way:
            await on_the_way
        await self.deliver(exchange)
        return exchange

    # The bot's side.

    def _handler(self, kind):
        serve = getattr(self, f"_{kind}")

        async def handle(request):
            self.calls.append(kind)
            try:
                body, files = await _read(request)
            except ConnectionError:
                return web.Response(status=400)
            if self.bodies is not None and body is not None:
                self.bodies.append((kind, json.loads(json.dumps(body))))
            path = {**request.match_info, **request.query}
            fault = self.outage or (self.faults[kind].popleft() if self.faults[kind] else Fault())
            headers = {}
            if kind == "channel_edit" and not fault.status:
                headers, wait = self.limits.take(path["channel"])
                fault = Fault(429, retry_after=wait) if wait else fault
            if fault != Fault():
                exchange = self.exchanges.get(path.get("token"))
                subject = exchange and (exchange.pressed or exchange.original)
                self.on_fault(subject.id if subject else _number(path.get("message")), fault)
            if fault.page:
                return web.Response(status=fault.status, text=fault.page)
            if fault.stall:
                await asyncio.sleep(fault.stall)
            if fault.until:
                await fault.until.wait()
            try:
                as_bot = request.headers.get("Authorization") == f"Bot {payloads.TOKEN}"
                if not (as_bot or "token" in path or kind == "gateway"):
                    raise Refusal(401, 0)
                spoiled = fault.status or fault.reset or fault.garbled
                answer = serve(path, body, files) if fault.applied or not spoiled else 0
                if fault.status:
                    raise Refusal(fault.status, fault.code, fault.message)
            except Invalid as error:
                self.violations.append(f"{kind}: {error}")
                return _json({"code": 50035, "message": str(error)}, 400)
            except Refusal as refusal:
                error = {
                    "code": refusal.code,
                    "message": refusal.message,
                    "retry_after": fault.retry_after,
                }
                return _json(error | {"global": fault.is_global}, refusal.status, headers)
            if fault.reset and request.transport:
                request.transport.abort()
            if fault.garbled:
                return web.Response(text="<html>")
            if answer is None:
                return web.Response(status=204)
            return _json(answer, headers=headers)

        return handle

    def _me(self, *_):
        return payloads.user(payloads.BOT)

    def _application(self, *_):
        return (
            payloads.application(self.endpoint_url)
            | self.portal
            | {"privacy_policy_url": self.privacy_policy_url}
        )

    def _gateway(self, *_):
        return {"url": self.gateway.url}

    def _guilds(self, path, *_):
        later = [each for each in self.servers if int(each["id"]) > int(path.get("after", 0))]
        return later[: int(path["limit"])]

    def _gateway_bot(self, *_):
        limit = {"total": 1000, "remaining": self.logins_left, "reset_after": self.login_reset_ms}
        limit["max_concurrency"] = 1
        return {"url": self.gateway.url, "shards": 1, "session_start_limit": limit}

    def _list_commands(self, path, *_):
        hidden = () if path.get("with_localizations") == "true" else ("_localizations",)
        return [_as_stored(command, hidden) for command in self.commands]

    def _sync(self, path, body, files):
        check_commands(body)
        kept = {(command["type"], command["name"]) for command in body}
        if any(c["type"] == 4 and (4, c["name"]) not in kept for c in self.commands):
            raise Refusal(400, 50240)
        written = [self._register(path, command, files) for command in body]
        self.commands = [c for c in self.commands if (c["type"], c["name"]) in kept]
        return written

    def _register(self, _path, body, _files):
        check_commands([body])
        if not self.user_install and 1 in (body.get("integration_types") or []):
            raise Refusal(400, 50035)
        same = [c for c in self.commands if (c["type"], c["name"]) == (body["type"], body["name"])]
        command = body | {"id": same[0]["id"] if same else str(next(self._ids))}
        self.commands = [c for c in self.commands if c not in same] + [command]
        return _as_stored(command)

    def _unregister(self, path, *_):
        self.commands = [command for command in self.commands if command["id"] != path["command"]]

    def _list_emoji(self, *_):
        return {"items": self.emoji}

    def _add_emoji(self, _path, body, _files):
        require(re.fullmatch(r"\w{2,32}", body["name"]), "an emoji's name")
        require(
            body["image"].startswith("data:image/png") and len(body["image"]) < 256 << 10,
            "an image",
        )
        if any(each["name"] == body["name"] for each in self.emoji):
            raise Refusal(400, 50035)
        self.emoji.append({"id": str(next(self._ids)), "name": body["name"]})
        return self.emoji[-1]

    def _callback(self, path, body, files):
        exchange = self.exchanges[path["token"]]
        if exchange.response_type:
            self.violations.append("a second answer")
            raise Refusal(400, 40060)
        if self.steady() - exchange.began > ANSWER_SECONDS:
            self.violations.append("a late answer")
            raise Refusal(404, 10062)
        kind, data = body["type"], body.get("data") or {}
        if kind == 8:
            require(exchange.event["type"] == 4 and len(data["choices"]) <= 25, "the choices")
            exchange.response_type, exchange.choices = kind, data["choices"]
            exchange.answered.set()
            return {"interaction": {"id": str(exchange.id), "type": 4}}
        if kind in (4, 5):
            exchange.original = self._create(exchange.place, data, files, exchange)
            if kind == 5:
                exchange.original.flags |= LOADING
        else:
            require(kind in (6, 7) and exchange.pressed, f"response type {kind} is not allowed")
            if kind == 7:
                self._edit(exchange.pressed, data, files)
            exchange.original = exchange.pressed
        exchange.response_type, exchange.seconds = kind, time.monotonic() - exchange.sent_at
        exchange.answered.set()
        if not path.get("with_response"):
            return None
        message = exchange.original
        receipt = {"id": str(exchange.id), "type": exchange.event["type"]}
        receipt["response_message_id"] = str(message.id)
        receipt["response_message_ephemeral"] = message.private
        resource = {"type": kind} | ({"message": message.payload()} if kind in (4, 7) else {})
        return {"interaction": receipt, "resource": resource}

    def _follow_up(self, path, body, files):
        exchange = self._live(path)
        if exchange.response_type == 5 and exchange.original.flags & LOADING:
            return self._edit(exchange.original, body, files)  # it fills the placeholder
        return self._create(exchange.place, body, files, exchange).payload()

    def _channel(self, path, *_):
        data = payloads.channel(self._place(path)) | {"permission_overwrites": []}
        if thread := self.threads.get(int(path["channel"])):
            data["thread_metadata"] |= {"archived": thread.archived, "locked": thread.locked}
        return data

    def _reopen(self, path, body, _files):
        require(body == {"archived": False}, "a change of a channel, other than reopening it")
        self._open_thread(self._place(path))
        return self._channel(path)

    def _thread_member(self, path, *_):
        if int(path["member"]) not in self.threads[self._place(path).channel].members:
            raise Refusal(404, 10007)
        about = {"join_timestamp": payloads.STAMP, "flags": 0}
        return about | {"id": path["channel"], "user_id": path["member"]}

    def _post(self, path, body, files):
        return self._create(self._place(path), body, files).payload()

    def _token_delete(self, path, *_):
        _present(self._by_token(path)).deleted = True

    def _channel_delete(self, path, *_):
        _present(self._in_channel(path)).deleted = True

    def _token_read(self, path, *_):
        return _present(self._by_token(path)).payload()

    def _token_edit(self, path, body, files):
        return self._edit(self._by_token(path), body, files)

    def _channel_read(self, path, *_):
        return _present(self._in_channel(path)).payload()

    def _channel_edit(self, path, body, files):
        return self._edit(self._in_channel(path), body, files)

    def _by_token(self, path):
        """A token reaches its response only as @original, and by id only its follow-ups."""
        exchange = self._live(path)
        if path["message"] == "@original":
            return exchange.original
        for message in exchange.messages:
            if message is not exchange.original and path["message"] == str(message.id):
                return message
        self.violations.append("a token's call by id, for a message that is not its follow-up")
        raise Refusal(404, 10008)

    def _place(self, path):
        """Return the channel that a call names, if the bot has access to it."""
        thread = self.threads.get(int(path["channel"]))
        place = thread.place if thread else Place(channel=int(path["channel"]))
        is_shut_out = place.private and not (self.manages_threads or payloads.BOT in thread.members)
        if is_shut_out or place.guild in self.removed_from:
            raise Refusal(403, 50001)
        return place

    def _in_channel(self, path):
        self._place(path)
        if (message := self.messages.get(int(path["message"]))) is None:
            raise Refusal(404, 10008)
        if not message.place.joined:
            self.violations.append("a channel where the bot is not")
            raise Refusal(403, 50001)
        if message.private or message.place.channel != int(path["channel"]):
            raise Refusal(404, 10008)
        return message

    def _open_thread(self, place):
        if thread := self.threads.get(place.channel):
            if thread.locked and not self.manages_threads:
                raise Refusal(403, 160005)
            thread.archived = False

    def _guild(self, path, *_):
        if int(path["guild"]) in self.removed_from:
            raise Refusal(404, 10004)
        return {"id": path["guild"], "name": "Games"}

    def _member(self, path, *_):
        return payloads.membership(HERE) | {"user": payloads.user(int(path["member"]))}

    def _add_role(self, path, *_):
        self.roles.append((int(path["guild"]), int(path["member"]), int(path["role"])))

    def _live(self, path):
        exchange = self.exchanges.get(path["token"])
        if exchange and self.clock() - exchange.created > 15 * 60:
            self.violations.append("an expired token")
            raise Refusal(401, 50027)
        if not (exchange and exchange.response_type) or exchange.place.guild in self.removed_from:
            raise Refusal(404, 10015)
        return exchange

    def _create(self, place, body, files, exchange=None):
        self._screen(place, body, files)
        self._open_thread(place)
        if self.force_private:
            body["flags"] = body.get("flags", 0) | EPHEMERAL
        message = Message(next(self._ids), place, body, files)
        self.messages[message.id] = message
        if exchange:
            exchange.messages.append(message)
        self.on_edit(message)
        return message

    def _edit(self, message, body, files):
        if message.deleted:
            self.on_edit_of_deleted(Message(message.id, message.place, body, files))
        self._screen(_present(message).place, body, files)
        if (thread := self.threads.get(message.place.channel)) and thread.archived:
            raise Refusal(400, 50083)
        self._open_thread(message.place)
        message.edit(body, files)
        self.on_edit(message)
        return message.payload()

    def _screen(self, place, body, files):
        if files and not place.attach_files:
            raise Refusal(403, 50013)
        if self.refused_emoji:
            for part in walk(body.get("components", [])):
                if part.get("emoji", {}).get("name") in self.refused_emoji:
                    raise Refusal(400, 50035, "Invalid emoji")


def _present(message):
    if message.deleted:
        raise Refusal(404, 10008)
    return message


def _number(text):
    return int(text) if text and text.isdigit() else 0


def _as_stored(command, hidden=()):
    """Discord leaves defaults out of a command that it returns, and fills some fields in."""

    def trim(node):
        if isinstance(node, list):
            return [trim(each) for each in node]
        if not isinstance(node, dict):
            return node
        shown = {key: value for key, value in node.items() if not key.endswith(hidden)}
        return {k: trim(v) for k, v in shown.items() if v is not False and v not in (None, [])}

    filled = {"application_id": str(payloads.BOT), "version": "1", "description": "", "nsfw": False}
    permissions = command.get("default_member_permissions")
    permissions = {"default_member_permissions": permissions and str(permissions)}
    return filled | {"integration_types": [0], "contexts": None} | trim(command) | permissions


async def _read(request):
    if request.content_type == "multipart/form-data":
        form = await request.post()
        files = {f.filename: f.file.read() for f in form.values() if isinstance(f, web.FileField)}
        return json.loads(form["payload_json"]), files
    return (await request.json() if request.can_read_body else None), {}


def _json(data, status=200, headers=()):
    # discord.py takes a body for JSON only if the type has no charset, and a 429 for Discord's
    # own only if it came through its proxy.
    headers = {"Content-Type": "application/json", "Via": "1.1 stand-in", **dict(headers)}
    return web.Response(body=json.dumps(data).encode(), status=status, headers=headers)
