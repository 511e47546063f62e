"""What /ttt puzzle and its buttons do."""

from functools import partial

from ...game.clock import DAY
from ...game.refusals import Refused, Why
from ...service import puzzles
from ...service.puzzles import PuzzleState
from ...store.database import Database
from ...workers.pool import SearchPool
from ..interactions.reply import Reply
from ..rest.calls import CallFailed
from ..rest.sender import Sender
from ..views.puzzle import PER_MISS, PuzzleScreen, share_view


class Puzzles:
    """The puzzle is private, so whoever presses its buttons is its player."""

    def __init__(self, db: Database, searches: SearchPool, sender: Sender) -> None:
        self._db = db
        self._searches = searches
        self._sender = sender
        self.buttons = {
            "move-puzzle": self._move,
            "pick-puzzle": self._pick,
            "puzzle": self._again,
            "share": self._share,
        }

    async def on_command(self, reply: Reply) -> None:
        """Show today's puzzle, as far as the member has come."""
        solver = await self._look(reply, reply.now // DAY)
        await self._sender.send(_screen(reply, solver).playing, reply.send)

    async def _again(self, reply: Reply) -> None:
        solver = await self._look(reply, reply.button.subject)
        await self._sender.send(_screen(reply, solver).playing, reply.update)

    async def _pick(self, reply: Reply) -> None:
        solver, small = await self._look(reply, reply.button.subject), reply.button.args[0]
        live = solver.puzzle.board(solver.progress.moves).live_boards()
        if not _is_current(reply, solver):
            small = None
        elif small not in live:
            raise Refused(Why.BOARD_CLOSED)
        await self._sender.send(partial(_screen(reply, solver).playing, chosen=small), reply.update)

    async def _move(self, reply: Reply) -> None:
        solver, square = await self._look(reply, reply.button.subject), reply.button.args[0]
        if _is_current(reply, solver):
            puzzle, played = solver.puzzle, solver.progress.moves
            if square is None or not puzzle.board(played).is_legal(square):
                raise Refused(Why.SQUARE_TAKEN)
            verdict = await self._searches.judge(puzzle, played, square)
            button = f"{reply.pressed.id} {reply.interaction.custom_id}"
            solver = await self._db.run(puzzles.record, solver, square, verdict, button, reply.now)
            if not verdict.right:
                failed = partial(_screen(reply, solver).failed, square=square, verdict=verdict)
                await self._sender.send(failed, reply.update)
                return
        await self._sender.send(_screen(reply, solver).playing, reply.update)

    async def _share(self, reply: Reply) -> None:
        day = reply.button.subject
        solver = await self._db.run(puzzles.share, reply.member, reply.guild_id, day, reply.now)
        language = reply.language_here(solver.settings.language)
        try:
            await reply.show(share_view(solver, language))
        except CallFailed as failure:
            if not failure.may_have_succeeded:
                await self._db.run(puzzles.unshare, reply.member, reply.guild_id, day)
            raise

    async def _look(self, reply: Reply, day: int) -> PuzzleState:
        return await self._db.run(puzzles.look, reply.member, reply.guild_id, day, reply.now)


def _screen(reply: Reply, solver: PuzzleState) -> PuzzleScreen:
    return PuzzleScreen(solver, reply.language, reply.interaction.app_permissions.attach_files)


def _is_current(reply: Reply, solver: PuzzleState) -> bool:
    """A press on a message that is behind only brings that message up to date."""
    shown = (reply.button.args[1] or 0) % PER_MISS
    return not solver.progress.solved and shown == len(solver.progress.moves)
