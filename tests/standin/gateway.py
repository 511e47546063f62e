"""The stand-in's gateway: sessions, heartbeats, and resumes that replay what was missed."""

import asyncio
import json
import time
from collections import deque
from contextlib import suppress

from aiohttp import WSMsgType, web

from tests.standin import payloads
from tests.standin.codes import CloseCode, Opcode

HEARTBEAT_INTERVAL_MS = 41_250


class Session:
    """One shard's login. It outlasts its socket, so that the bot can resume it."""

    def __init__(self, session_id, socket):
        self.id = session_id
        self.socket = socket  # None while the shard is disconnected
        self.sequence = 0
        self.sent = deque(maxlen=500)  # (sequence, frame), to replay on a resume


class Gateway:
    """The websocket server that sends events to the bot."""

    def __init__(self, clock):
        self.clock = clock
        self.url = None

        # What has happened.
        self.sessions = {}  # by shard
        self.shard_count = 1
        self.intents = None
        self.logins = 0
        self.connections = []  # the time at which each was opened
        self.received = deque(maxlen=1000)  # the time and opcode of each frame from the bot

        # What goes wrong.
        self.close_code = None  # reject every login with this
        self.silent = False  # keep the sockets open, but send nothing
        self.late = 0  # events and heartbeat acknowledgements take this many seconds to arrive
        self.unreachable = False  # every new connection fails
        self.open = asyncio.Event()  # clear this to keep new connections waiting
        self.open.set()

        self._delayed_sends = []  # asyncio keeps only weak references to tasks

    def is_up(self, shard=0):
        """Return whether a shard is logged in and connected."""
        return shard in self.sessions and self.sessions[shard].socket is not None

    def most_in_a_minute(self):
        """Count the frames in the bot's busiest minute. Discord disconnects it after 120."""
        times = [received_at for received_at, _opcode in self.received]

        def count_from(start):
            return len([received_at for received_at in times if start <= received_at < start + 60])

        return max(count_from(start) for start in times)

    async def dispatch(self, shard, name, data):
        """Send an event to a shard, if it has ever logged in."""
        if session := self.sessions.get(shard):
            await self.dispatch_to(session, name, data)

    async def dispatch_to(self, session, name, data):
        """Send an event to a session, and keep it for a resume."""
        session.sequence += 1
        frame = json.dumps({"op": Opcode.DISPATCH, "t": name, "s": session.sequence, "d": data})
        session.sent.append((session.sequence, frame))
        if session.socket is not None and not self.silent:
            await self._send(session.socket, frame)

    async def drop(self, shard=0, code=CloseCode.UNKNOWN_ERROR):
        """Close a shard's connection, and keep its session."""
        if self.is_up(shard):
            session = self.sessions[shard]
            socket = session.socket
            session.socket = None
            await socket.close(code=code)

    async def handle(self, request):
        """Serve one connection until it closes."""
        self.connections.append(time.monotonic())
        await self.open.wait()
        if self.unreachable:
            return web.Response(status=503)
        socket = web.WebSocketResponse(compress=False, timeout=0.1)
        with suppress(ConnectionError):
            await socket.prepare(request)
            if not self.silent:
                hello = {"heartbeat_interval": HEARTBEAT_INTERVAL_MS}
                await socket.send_json({"op": Opcode.HELLO, "d": hello})
            async for frame in socket:
                if frame.type is WSMsgType.TEXT and not self.silent:
                    await self._receive(socket, frame.json())
        for session in self.sessions.values():
            if session.socket is socket:
                session.socket = None
        return socket

    async def _send(self, socket, frame):
        """Send a frame now or, if `late` is set, in the background after that delay."""
        if self.late:
            task = asyncio.create_task(_send_later(socket, frame, self.late))
            self._delayed_sends.append(task)
        else:
            await _send_now(socket, frame)

    async def _receive(self, socket, frame):
        """Record a frame from the bot, and answer it."""
        opcode = frame["op"]
        self.received.append((self.clock(), opcode))
        if opcode == Opcode.HEARTBEAT:
            await self._send(socket, json.dumps({"op": Opcode.HEARTBEAT_ACK}))
        elif opcode == Opcode.IDENTIFY:
            await self._identify(socket, frame["d"])
        elif opcode == Opcode.RESUME:
            await self._resume(socket, frame["d"])

    async def _identify(self, socket, data):
        """Start a new session and send READY, or reject the login."""
        self.logins += 1
        if self.close_code:
            await socket.close(code=self.close_code)
            return
        if data["token"] != payloads.TOKEN:
            await socket.close(code=CloseCode.AUTHENTICATION_FAILED)
            return
        shard, self.shard_count = data.get("shard", (0, 1))
        self.intents = data["intents"]
        self.sessions[shard] = Session(f"session-{self.logins}", socket)
        guild_id = payloads.GUILD + (shard << payloads.TIME_SHIFT)
        ready = {
            "v": 10,
            "user": payloads.user(payloads.BOT),
            "guilds": [{"id": str(guild_id), "unavailable": True}],
            "session_id": self.sessions[shard].id,
            "resume_gateway_url": self.url,
            "shard": [shard, self.shard_count],
            "application": {"id": str(payloads.BOT), "flags": 0},
        }
        await self.dispatch(shard, "READY", ready)

    async def _resume(self, socket, data):
        """Replay the events that a session missed, or tell the bot that it is unknown."""
        for shard, session in self.sessions.items():
            if session.id == data["session_id"]:
                for sequence, frame in list(session.sent):
                    if sequence > data["seq"]:
                        await socket.send_str(frame)
                session.socket = socket
                await self.dispatch(shard, "RESUMED", {})
                return
        await socket.send_json({"op": Opcode.INVALID_SESSION, "d": False})


async def _send_now(socket, frame):
    with suppress(ConnectionError):
        await socket.send_str(frame)


async def _send_later(socket, frame, seconds):
    await asyncio.sleep(seconds)
    await _send_now(socket, frame)
