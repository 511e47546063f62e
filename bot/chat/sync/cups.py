"""Makes Discord agree with a cup: its boards, its bracket, its prize and its last message.

Each step is safe to repeat, so a visit that fails or is killed is simply made again.
"""

import logging
from contextlib import suppress
from functools import partial

import discord

from ...game.clock import HOUR, LONG_AGO, MINUTE
from ...game.cup import Cup, CupEnding
from ...game.ending import Remark
from ...game.game import Game
from ...game.post import Post
from ...game.refusals import Refused
from ...game.seats import is_member
from ...game.settings import TimeLimits
from ...service import cup_boards, matches, moderation, posts
from ...service.matches import CupState
from ...store import cups
from ...store.database import Database
from ..clock import new_id, time_in_id
from ..rest import calls
from ..rest.calls import CallFailed
from ..views.cup import cup_view, winner_text
from ..views.phrases import board_link
from .post_painter import PostPainter
from .posts import Shown
from .prizes import Award, PrizeGiver
from .updater import BoardUpdater

log = logging.getLogger(__name__)

BOARDS_PER_VISIT = 5  # Discord allows about five new messages in five seconds, in one channel


class CupRunner:
    """Does the work of a visit to a cup's post."""

    def __init__(
        self,
        db: Database,
        boards: BoardUpdater,
        painter: PostPainter,
        prizes: PrizeGiver,
        time_limits: TimeLimits,
    ) -> None:
        self._db = db
        self._boards = boards
        self._painter = painter
        self._prizes = prizes
        self._time_limits = time_limits

    async def update(self, post: Post, now: int, late_edit_wait: int) -> Shown | None:
        """Move a cup on, and show it. Return None if it has ended, and so is deleted."""
        state = await self._db.run(
            matches.advance, post.id, now, self._time_limits, partial(new_id, now)
        )
        if to_do := _games_to_attend_to(state):
            try:
                for game in to_do[:BOARDS_PER_VISIT]:
                    await self._attend_to(game, state.cup)
            except CallFailed as failure:
                if failure.code in calls.NO_ACCESS:
                    await self._painter.show(post, cup_view(state, cannot_post=True))
                raise
            state = await self._db.run(matches.lock_cup, post.id)

        layout = cup_view(state)
        post = await self._painter.show(post, layout)
        cup = state.cup._replace(post=post)
        digest = None if late_edit_wait else layout.digest()
        if _games_to_attend_to(state._replace(cup=cup)):
            return Shown(digest, due_at=LONG_AGO)
        if late_edit_wait:
            return Shown(digest, due_at=now + late_edit_wait)
        if not cup.ending:
            return Shown(digest, due_at=next_visit(cup, now))
        if cup.ending is CupEnding.WON:
            await self._announce_winner(cup)
        await self._db.run(cups.delete, cup.id)
        return None

    async def after_rejection(self, post: Post, code: int, now: int) -> None:
        """Try again later or, if the channel is gone or has long been closed, call the cup off."""
        if code == calls.UNKNOWN_CHANNEL or post.is_hopeless:
            log.warning("Cup %d is called off, as its channel is gone or closed.", post.id)
            await self._abandon(post.id)
        else:
            await self._db.run(posts.fail_visit, post.id, now, will_recur=True)

    async def _abandon(self, cup_id: int) -> None:
        """Call off a cup that can't be shown: end its games with no result, and delete it."""
        with suppress(Refused):  # it has just been deleted
            await self._void(await self._db.run(matches.abandon, cup_id), Remark.CUP_CALLED_OFF)
        await self._db.run(cups.delete, cup_id)

    async def _attend_to(self, game: Game, cup: Cup) -> None:
        """Post a game's board, or drop the game, or correct its board's link to the bracket."""
        if game.message.id:
            relink = partial(cup_boards.link_to_bracket, bracket_id=cup.post.message_id)
            await self._boards.edit(game.id, relink)
        elif cup.needs_game(game.id):
            await self._boards.post_cup_game(game.id)
        elif cup.ending is CupEnding.CANCELLED:
            await self._void([game], Remark.CUP_CALLED_OFF)
        else:
            await self._void([game], Remark.WALKOVER)

    async def _void(self, games: list[Game], remark: Remark) -> None:
        await self._boards.change_each(games, partial(moderation.cancel, remark=remark))

    async def _announce_winner(self, cup: Cup) -> None:
        """Give any prize, and send the message that names the winner."""
        assert cup.winner
        ping = []
        no_prize = None
        if is_member(cup.winner):
            ping.append(cup.winner)
            if cup.role_id:
                no_prize = await self._award(cup, cup.role_id)

        def is_it(message: discord.Message) -> bool:
            return board_link(cup.post.message) in message.content

        content = winner_text(cup, no_prize)
        await self._painter.send_once(cup.post, is_it, ping, content=content, nonce=f"won {cup.id}")

    async def _award(self, cup: Cup, role_id: int) -> Refused | None:
        """Move a role from its last winner to the new one, or return why it can't be given."""
        read_winners = partial(matches.winners, cup_id=cup.id)
        award = Award(cup.post.guild_id, role_id, read_winners, stays_if_all_left=True)
        try:
            await self._prizes.move(award)
        except Refused as refusal:
            return refusal
        return None


def next_visit(cup: Cup, now: int) -> int:
    """Return when to start a cup, or to check that its message is still there.

    A cup may last for weeks, so the checks grow rarer as it ages.
    """
    age = now - time_in_id(cup.id)
    check_at = now + min(max(age // 10, MINUTE), HOUR // 4)
    if cup.bracket:
        return check_at
    return min(check_at, cup.starts_at)


def _games_to_attend_to(state: CupState) -> list[Game]:
    """Return the games that have no board, or whose board links to a bracket that is gone."""
    return [
        game
        for game in state.games
        if not game.message.id or (game.cup and game.cup.bracket_id != state.cup.post.message_id)
    ]
