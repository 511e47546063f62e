"""The stand-in's gateway: sessions, heartbeats, and resumes that replay what was missed."""

import asyncio
import json
import time
from collections import deque
from contextlib import suppress

from aiohttp import WSMsgType, web

from tests.standin import payloads


class Session:
    def __init__(self, session_id, socket):
        self.id, self.socket = session_id, socket
        self.sequence = 0
        self.sent = deque(maxlen=500)


class Gateway:
    def __init__(self, clock):
        self.clock = clock
        self.received = deque(maxlen=1000)  # the time and opcode of each frame from the bot
        self.url = None
        self.shard_count = 1
        self.sessions = {}  # by shard
        self.logins = 0
        self.intents = None
        self.close_code = None  # refuse every login with this
        self.silent = False  # keep the sockets open, but say nothing
        self.late = 0  # every frame takes this many seconds to arrive
        self.connections = []  # when each was opened
        self.unreachable = False  # every new connection fails
        self.open = asyncio.Event()  # cleared, it keeps new connections waiting
        self.open.set()
        self._on_their_way = []

    def is_up(self, shard=0):
        return shard in self.sessions and self.sessions[shard].socket is not None

    def most_in_a_minute(self):
        """Count the frames in the bot's busiest minute. Discord disconnects it after 120."""
        times = [when for when, _ in self.received]
        return max(sum(start <= each < start + 60 for each in times) for start in times)

    async def dispatch(self, shard, name, data):
        if session := self.sessions.get(shard):
            await self.dispatch_to(session, name, data)

    async def dispatch_to(self, session, name, data):
        session.sequence += 1
        frame = json.dumps({"op": 0, "t": name, "s": session.sequence, "d": data})
        session.sent.append((session.sequence, frame))
        if session.socket is not None and not self.silent:
            await self._send(session.socket, frame)

    async def _send(self, socket, frame):
        async def send(after):
            if after:
                await asyncio.sleep(after)
            with suppress(ConnectionError):
                await socket.send_str(frame)

        if self.late:
            self._on_their_way.append(asyncio.create_task(send(self.late)))
        else:
            await send(0)

    async def drop(self, shard=0, code=4000):
        if self.is_up(shard):
            socket, self.sessions[shard].socket = self.sessions[shard].socket, None
            await socket.close(code=code)

    async def handle(self, request):
        self.connections.append(time.monotonic())
        await self.open.wait()
        if self.unreachable:
            return web.Response(status=503)
        socket = web.WebSocketResponse(compress=False, timeout=0.1)
        with suppress(ConnectionError):
            await socket.prepare(request)
            if not self.silent:
                await socket.send_json({"op": 10, "d": {"heartbeat_interval": 41250}})
            async for frame in socket:
                if frame.type is WSMsgType.TEXT and not self.silent:
                    await self._receive(socket, frame.json())
        for session in self.sessions.values():
            if session.socket is socket:
                session.socket = None
        return socket

    async def _receive(self, socket, frame):
        self.received.append((self.clock(), frame["op"]))
        if frame["op"] == 1:
            await self._send(socket, '{"op": 11}')
        elif frame["op"] == 2:
            await self._identify(socket, frame["d"])
        elif frame["op"] == 6:
            await self._resume(socket, frame["d"])

    async def _identify(self, socket, data):
        self.logins += 1
        if code := self.close_code or (data["token"] != payloads.TOKEN and 4004):
            await socket.close(code=code)
            return
        shard, self.shard_count = data.get("shard", (0, 1))
        self.intents = data["intents"]
        self.sessions[shard] = Session(f"session-{self.logins}", socket)
        ready = {
            "v": 10,
            "user": payloads.user(payloads.BOT),
            "guilds": [{"id": str(payloads.GUILD + (shard << 22)), "unavailable": True}],
            "session_id": self.sessions[shard].id,
            "resume_gateway_url": self.url,
            "shard": [shard, self.shard_count],
            "application": {"id": str(payloads.BOT), "flags": 0},
        }
        await self.dispatch(shard, "READY", ready)

    async def _resume(self, socket, data):
        for shard, session in self.sessions.items():
            if session.id == data["session_id"]:
                for sequence, frame in list(session.sent):
                    if sequence > data["seq"]:
                        await socket.send_str(frame)
                session.socket = socket
                await self.dispatch(shard, "RESUMED", {})
                return
        await socket.send_json({"op": 9, "d": False})
