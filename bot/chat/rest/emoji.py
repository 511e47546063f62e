"""Uploads the board's emoji to the application, once and in the background."""

import asyncio
import logging
from concurrent.futures import Executor
from contextlib import suppress

import discord

from ..views.faces import NAMES, Uploaded
from .calls import CallFailed, call_shielded

log = logging.getLogger(__name__)

RETRY_SECONDS = 600

PREFIX = "ttt_"


class AppEmoji:
    """`uploaded` is empty until every emoji exists. Use with `async with`."""

    def __init__(self, client: discord.Client, pictures: Executor, wanted: bool) -> None:
        self._client = client
        self._pictures = pictures
        self._wanted = wanted
        self._task: asyncio.Task[None] | None = None
        self.uploaded: Uploaded = {}

    async def __aenter__(self) -> "AppEmoji":
        await self.start()
        return self

    async def __aexit__(self, *_: object) -> None:
        self._wanted = False
        if self._task:
            self._task.cancel()
            with suppress(asyncio.CancelledError):
                await self._task

    async def start(self) -> None:
        """Begin, if the bot has logged in and this has not begun already."""
        if self._wanted and self._client.application_id and self._task is None:
            self._task = asyncio.create_task(self._keep_trying(at_once=True))

    def withdraw(self) -> None:
        """Stop using the emoji, as Discord has refused one, and see to them again later."""
        if self.uploaded and self._wanted:
            log.warning("Discord refused one of the app's emoji. Standard ones stand in for now.")
            self.uploaded = {}
            self._task = asyncio.create_task(self._keep_trying(at_once=False))

    async def _keep_trying(self, at_once: bool) -> None:
        while not self.uploaded:
            if not at_once:
                await asyncio.sleep(RETRY_SECONDS)
            try:
                self.uploaded = await self._upload()
            except CallFailed:
                log.info("The board's emoji are not uploaded yet. Standard ones stand in.")
                at_once = False
            except Exception:
                log.exception("A fault while uploading the board's emoji")
                return

    async def _upload(self) -> Uploaded:
        client, loop = self._client, asyncio.get_running_loop()
        present = {
            each.name: each for each in await call_shielded(client.fetch_application_emojis())
        }
        for name in NAMES:
            if (full_name := PREFIX + name) not in present:
                image = await loop.run_in_executor(self._pictures, _draw, name)
                creating = client.create_application_emoji(name=full_name, image=image)
                present[full_name] = await call_shielded(creating)
        return {name: str(present[PREFIX + name]) for name in NAMES}


def _draw(name: str) -> bytes:
    from ...pictures import emoji  # Pillow loads when it is first needed.

    return emoji.draw(name)
