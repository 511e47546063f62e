"""Deals with one game that has come due. Before it can end, Discord is asked about its board."""

import logging
from functools import partial

from ...errors import DatabaseUnavailable
from ...game.game import Game
from ...game.refusals import Refused
from ...service import changes, due
from ...store import schedule
from ...store.database import Database
from ...store.schedule import DueGame
from ..rest.calls import CallFailed
from ..rest.editor import BoardEditor
from .gateway import Gateway
from .outages import Outages
from .updater import BoardUpdater

log = logging.getLogger(__name__)


class Visitor:
    """Runs `service.due.step` on a game, and makes the checks that it asks for."""

    def __init__(
        self,
        db: Database,
        boards: BoardUpdater,
        editor: BoardEditor,
        gateway: Gateway,
        outages: Outages,
    ) -> None:
        self._db = db
        self._boards = boards
        self._editor = editor
        self._gateway = gateway
        self._outages = outages

    async def visit(self, game: DueGame, shard: int) -> None:
        """Do what a game is due for. If it is damaged, stop its clock, so that others go on."""
        try:
            async with self._editor.rate_limited(game.channel_id, game.token_expires):
                await self._step(game.id, shard)
        except (Refused, DatabaseUnavailable):  # the game is gone, or it stays due
            pass
        except Exception:
            log.exception("Game %d can't be handled, and is set aside with no clock.", game.id)
            await self._db.run(schedule.unschedule, game.id)

    async def _step(self, game_id: int, shard: int, playable: bool | None = None) -> None:
        step = partial(due.step, outage=self._outages.last_for(shard), playable=playable)
        result = await self._boards.edit(game_id, step)
        if not isinstance(result, due.NeedsBoardCheck):
            return

        playable = await self._is_playable(result.game, shard)
        if playable is None:  # the game stays due, and is tried again
            return
        if not result.game.message.out_of_reach:
            await self._step(game_id, shard, playable)
            return
        if playable:  # whatever was in the way may have passed, so try one last edit
            await self._boards.edit(game_id, changes.refresh)
        await self._boards.edit(game_id, due.end_if_out_of_reach)

    async def _is_playable(self, game: Game, shard: int) -> bool | None:
        """Return whether a game's board can be pressed, or None if Discord does not answer."""
        if not await self._gateway.is_responding(shard):
            return None
        try:
            await self._editor.check_playable(game.message)
        except CallFailed as failure:
            if failure.was_rejected:
                return False
            self._outages.record(shard)
            return None
        return True
