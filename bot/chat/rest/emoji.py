"""Uploads the board's emoji to the Discord application, once and in the background."""

import asyncio
import logging
from concurrent.futures import Executor
from contextlib import suppress

from ..views.faces import EMOJI_NAMES, UploadedEmoji
from .api import BotApi
from .calls import CallFailed

log = logging.getLogger(__name__)

RETRY_SECONDS = 600

PREFIX = "ttt_"


class AppEmoji:
    """The application's emoji. Enter it with `async with`.

    `uploaded` is empty until every emoji exists, and boards use standard ones meanwhile.
    """

    def __init__(self, api: BotApi, picture_thread: Executor, enabled: bool) -> None:
        self._api = api
        self._picture_thread = picture_thread
        self._enabled = enabled
        self._task: asyncio.Task[None] | None = None
        self.uploaded: UploadedEmoji = {}

    async def __aenter__(self) -> "AppEmoji":
        await self.start()
        return self

    async def __aexit__(self, *_: object) -> None:
        self._enabled = False
        if self._task:
            self._task.cancel()
            with suppress(asyncio.CancelledError):
                await self._task

    async def start(self) -> None:
        """Begin uploading, if the bot has logged in and the upload has not begun already."""
        if self._enabled and self._api.client.application_id and self._task is None:
            self._task = asyncio.create_task(self._upload_until_done())

    def stop_using(self) -> None:
        """Go back to standard emoji, as Discord has rejected one of ours. Upload again later."""
        if self.uploaded and self._enabled:
            log.warning("Discord refused one of the app's emoji. Standard ones stand in for now.")
            self.uploaded = {}
            self._task = asyncio.create_task(self._upload_later())

    async def _upload_later(self) -> None:
        await asyncio.sleep(RETRY_SECONDS)
        await self._upload_until_done()

    async def _upload_until_done(self) -> None:
        while not self.uploaded:
            try:
                self.uploaded = await self._upload()
            except CallFailed:
                log.info("The board's emoji are not uploaded yet. Standard ones stand in.")
                await asyncio.sleep(RETRY_SECONDS)
            except Exception:
                log.exception("A fault while uploading the board's emoji")
                return

    async def _upload(self) -> UploadedEmoji:
        """Create the emoji that the application lacks, and return all of ours."""
        loop = asyncio.get_running_loop()
        existing = await self._api.call(self._api.client.fetch_application_emojis())
        by_name = {emoji.name: emoji for emoji in existing}
        for name in EMOJI_NAMES:
            full_name = PREFIX + name
            if full_name not in by_name:
                image = await loop.run_in_executor(self._picture_thread, _draw, name)
                creating = self._api.client.create_application_emoji(name=full_name, image=image)
                by_name[full_name] = await self._api.call(creating)
        return {name: str(by_name[PREFIX + name]) for name in EMOJI_NAMES}


def _draw(name: str) -> bytes:
    from ...pictures import emoji  # so that Pillow loads only when it is first needed

    return emoji.draw(name)
