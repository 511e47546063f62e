"""The lines of text on a board.

There are always four short ones above the grid, so that it stays put under a finger.
"""

from collections.abc import Iterator

from ...core import N_
from ...core.levels import LEVELS
from ...game import rematch
from ...game.clock import PACES
from ...game.ending import Ending, Reason, Remark
from ...game.game import Game
from ...game.seats import COMPUTER, FORGOTTEN, OPEN
from ...locales import Language
from . import phrases
from .grid import Grid

_UNRATED: dict[str, str] = {
    # Translators: A board line. The bot has not been added to this server.
    Remark.NOT_A_SERVER: N_("Not rated: I'm not a member here"),
    # Translators: A board line.
    Remark.NO_SHOW: N_("Not rated: one side never moved"),
    # Translators: A board line. These two have played each other too often today.
    Remark.DAILY_LIMIT: N_("Not rated: this pair's daily limit"),
    # Translators: A board line. The winner has gained all that one opponent gives.
    Remark.PAIR_LIMIT: N_("No rating moved: limit per opponent"),
}
# Translators: A board line.
_NO_RATING_AGAINST_COMPUTER = N_("Not rated against the computer")


class Status:
    """What a board says, in its server's language."""

    def __init__(self, game: Game, grid: Grid, language: Language) -> None:
        self.game, self.grid, self.language = game, grid, language
        self.mark = grid.faces.in_text

    def _name(self, player: int) -> str:
        """Return a player for a sentence: a mention or, if they have been forgotten, a mark."""
        seat = self.game.seats.of(player)
        return f"<@{seat}>" if seat > 0 else self.mark(player)

    def _label(self, player: int) -> str:
        return phrases.label(self.game.seats.of(player), self.language, self.game.seats.level)

    def above(self) -> Iterator[str]:
        """Yield the lines above the grid."""
        yield " vs ".join(f"{self.mark(player)} {self._label(player)}" for player in (1, 2))
        yield f"**{self.result()}**" if self.game.ending else self._turn()
        yield f"-# {self._hint()}"
        yield f"-# {self._ratings(self.game.ending) if self.game.ending else self._clock()}"

    def _turn(self) -> str:
        game, _ = self.game, self.language.gettext
        if game.computer_to_move:
            # Translators: A board line.
            words = _("The computer is thinking…")
        elif game.seats.of(game.turn) == OPEN:
            # Translators: A board line.
            words = _("Waiting for an opponent")
        else:
            # Translators: A board line, which says whose turn it is.
            words = _("{member} to move").format(member=self._name(game.turn))
        return f"{self.mark(game.turn)} **{words}**"

    def _hint(self) -> str:
        game, _ = self.game, self.language.gettext
        invited = game.seats.invited
        if game.seats.of(invited) == OPEN:
            # Translators: A board line.
            return _("Anyone can press a square to join")
        if not game.accepted:
            # Translators: A board line. They would accept a challenge.
            return _("{member}, press a square to accept").format(member=self._name(invited))
        if (
            game.seats.accepted_at
            and len(game.moves) < game.seats.challenger
            and game.chosen is None
        ):
            # Translators: A board line.
            return _("{member} accepted the challenge").format(member=self._name(invited))
        if hint := None if game.ending else self.grid.hint():
            return hint
        if game.moves:
            return _("Last move: {square}").format(square=game.board.square_name(game.moves[-1]))
        # Translators: A board line.
        return _("Press a square")

    def _clock(self) -> str:
        game, _ = self.game, self.language.gettext
        if game.seats.level:
            # Translators: A board line.
            return _("Take as long as you like")
        # Translators: A board line, about the time for this move.
        running = _("Time runs out {when}")
        # Translators: A board line, about a challenge.
        words = running if game.accepted else _("Expires {when}")
        words = words.format(when=phrases.when(game.clock.deadline or 0))
        if game.clock.warned:
            return f"⚠️ **{words}**"
        return f"{_(PACES[game.clock.pace].title)} · {words}" if game.clock.pace else words

    def _ratings(self, ending: Ending) -> str:
        game, _ = self.game, self.language.gettext
        if ending.remark == Remark.FIRST_WIN:
            words = (
                _("Your first win at level {level}!")
                if game.winner
                else _("Your first tie at level {level}!")
            )
            return "🏆 " + words.format(level=_(LEVELS[game.seats.level]))
        if ending.remark or game.seats.level:
            return _(_UNRATED.get(ending.remark or "", _NO_RATING_AGAINST_COMPUTER))
        if ending.x_change == ending.o_change == 0:
            # Translators: A board line. The favourite won, so no rating changed.
            return _("No rating moved: result expected")
        ratings = ((1, ending.x_rating, ending.x_change), (2, ending.o_rating, ending.o_change))
        rated = [f"{self.mark(who)} {new} ({by:+})" for who, new, by in ratings if by is not None]
        return " · ".join(rated) if rated else _("Not rated")

    def below(self) -> Iterator[str]:
        """Yield the lines below the controls."""
        game, _ = self.game, self.language.gettext
        if game.terms.note:
            yield game.terms.note
        if game.series.offer:
            yield self.offer()
        if game.is_rematch and any(rematch.score(game)):
            x_score, o_score, ties = rematch.score(game)
            score = f"{self._label(1)} {x_score} - {o_score} {self._label(2)}"
            tied = self.language.ngettext("{count} tie", "{count} ties", ties).format(count=ties)
            yield "-# " + _("Score: {score}").format(score=f"{score} · {tied}" if ties else score)
        elif game.mode != "classic" and not game.both_moved:
            yield f"-# **{_(game.board.title)}** · {_(game.board.rule)}"
        if game.clock.pace and not (game.both_moved or game.is_rematch):
            title = _(PACES[game.clock.pace].title)
            yield f"-# **{title}** · {phrases.per_move(game.clock.per_move, self.language)}"

    def offer(self) -> str:
        """Return who offers a rematch."""
        game, _ = self.game, self.language.gettext
        return _("{member} offers a rematch. The offer lapses {when}.").format(
            member=self._name(game.series.offer), when=phrases.when(game.clock.deadline or 0)
        )

    def result(self) -> str:
        """Return how the game ended."""
        game, _ = self.game, self.language.gettext
        by_computer = game.winner and game.seats.of(game.winner) == COMPUTER
        anonymous = not game.has_result and game.seats.has(FORGOTTEN)
        match Reason.VOID if anonymous or not game.ending else game.ending.reason:
            case Reason.LINE if by_computer:
                return _("Computer wins")
            case Reason.TIME if by_computer:
                return _("Computer wins on time")
            case Reason.RESIGNED if by_computer:
                # Translators: A board line.
                return _("Computer wins by resignation")
            case Reason.LINE:
                player, line = game.winner, _("{member} wins")
            case Reason.TIME:
                # Translators: A board line. The opponent ran out of time.
                player, line = game.winner, _("{member} wins on time")
            case Reason.RESIGNED:
                # Translators: A board line. The opponent gave up.
                player, line = game.winner, _("{member} wins by resignation")
            case Reason.DECLINED:
                player, line = game.seats.invited, _("{member} declined the challenge")
            case Reason.WITHDRAWN:
                player, line = game.seats.challenger, _("{member} withdrew the challenge")
            case Reason.LAPSED:
                player, line = game.seats.challenger, _("The challenge from {member} expired")
            case Reason.VOID:
                # Translators: A board line.
                return _("The game ended with no result")
            case _:
                return _("It's a tie")
        return line.format(member=self._name(player))
