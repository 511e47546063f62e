"""The lines of text on a board.

There are always four short ones above the grid, so that it stays put under a finger. In play
each name has a line of its own, and so a long one wraps alike whoever's turn it is.
"""

from collections.abc import Iterator

from ...core import N_
from ...core.geometry import other
from ...core.levels import LEVELS
from ...game import rematch
from ...game.clock import PACES, end_of_day
from ...game.ending import Ending, Reason, Remark
from ...game.game import Game
from ...game.seats import COMPUTER, FORGOTTEN, OPEN
from ...locales import Language
from . import phrases
from .grid import Grid

_UNRATED: dict[str | None, str] = {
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
# Translators: This and the next five say why a game ended with no result.
_VOID: dict[str | None, str] = {
    Remark.MODERATOR: N_("A moderator ended it."),
    Remark.HOST: N_("Its organiser called it off."),
    Remark.NO_BOARD: N_("Its board was deleted, or out of my reach."),
    Remark.OVERDUE: N_("I was out of action for too long."),
    Remark.IDLE: N_("Nobody moved for a day."),
    Remark.MADE_ROOM: N_("It gave up its place to a newer game."),
}
# Translators: A button, which offers a rematch in the mode Vanishing. Keep it short.
OTHER_MODE = N_("Try Vanishing")
_COUNTDOWN = 10  # moves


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
        if ending := self.game.ending:
            yield " vs ".join(f"{self.mark(player)} {self._label(player)}" for player in (1, 2))
            yield f"**{self.result()}**"
        else:
            yield from (f"{self.mark(player)} {self._player(player)}" for player in (1, 2))
        yield phrases.small(self._cause() or self._hint())
        yield f"-# {self._ratings(ending) if ending else self._clock()}"

    def _player(self, player: int) -> str:
        game, seats, _ = self.game, self.game.seats, self.language.gettext
        if seats.of(player) == OPEN:
            # Translators: A board line.
            words = _("Waiting for an opponent")
        elif seats.of(player) == COMPUTER:
            # Translators: A board line.
            words = _("The computer is thinking…") if player == game.turn else self._label(player)
        elif player == game.turn:
            # Translators: A board line, which says whose turn it is.
            words = _("{member} to move")
        elif player == seats.invited and not game.accepted:
            # Translators: A board line. They have not answered the challenge yet.
            words = _("{member} is invited")
        elif player == seats.invited and seats.accepted_at and not game.both_moved:
            # Translators: A board line. They have accepted the challenge.
            words = _("{member} accepted")
        else:
            # Translators: A board line. Keep it about as long as "{member} to move".
            words = _("{member} waits")
        words = words.format(member=self._name(player))
        return f"**{words}**" if player == game.turn else words

    def _how_to_accept(self) -> str:
        game, _ = self.game, self.language.gettext
        if game.seats.has(OPEN):
            # Translators: A board line.
            return _("Anyone can press a square to join")
        # Translators: A board line. They would accept a challenge.
        return _("Press a square to accept")

    def _hint(self) -> str:
        game, _ = self.game, self.language.gettext
        if not game.accepted and game.picked_board is None:
            return self._how_to_accept()
        if hint := None if game.ending else self.grid.hint():
            return hint
        if game.moves:
            return _("Last move: {square}").format(square=game.board.square_name(game.moves[-1]))
        # Translators: A board line.
        return "" if game.ending else _("Press a square")

    def _cause(self) -> str:
        """Return why the game ended with no winner, where `result` does not say."""
        game, _ = self.game, self.language.gettext
        if game.ending is None or game.winner:
            return ""
        if game.ending.remark in _VOID:
            return _(_VOID[game.ending.remark])
        if not game.has_result:
            return _("A player erased their data.") if game.seats.has(FORGOTTEN) else ""
        if game.is_played_out:
            return _(game.board.why_tied)
        words = _("{member} ran out of time, but the opponent could no longer make a line.")
        return words.format(member=self._name(game.turn))

    def _clock(self) -> str:
        game, _ = self.game, self.language.gettext
        if game.seats.level:
            # Translators: A board line.
            return _("Take as long as you like")
        words = phrases.clock(game, self.language)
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
        if ending.remark in _UNRATED or game.seats.level:
            return _(_UNRATED.get(ending.remark, _NO_RATING_AGAINST_COMPUTER))
        if ending.x_change == ending.o_change == 0:
            # Translators: A board line. The favourite won, so no rating changed.
            return _("No rating moved: result expected")
        ratings = ((1, ending.x_rating, ending.x_change), (2, ending.o_rating, ending.o_change))
        rated = [f"{self.mark(who)} {new} ({by:+})" for who, new, by in ratings if by is not None]
        return (
            _("Ratings: {ratings}").format(ratings=" · ".join(rated)) if rated else _("Not rated")
        )

    def below(self) -> Iterator[str]:
        """Yield the lines below the controls."""
        game, _ = self.game, self.language.gettext
        if not game.accepted and game.board.live_boards():  # each side needs a hint of its own
            hint = self.grid.hint() if game.picked_board is None else self._how_to_accept()
            yield phrases.small(hint or "")
        if game.host_options.note:
            yield game.host_options.note
        if game.series.offer:
            yield self.offer()
        elif game.series.called_off and game.seats.level:  # a rematch, or the next level
            yield _("The next game was not played.")
        elif game.series.called_off:
            yield _("The rematch was not played.")
        if game.ending and game.ending.remark == Remark.DAILY_LIMIT:
            midnight = phrases.when(end_of_day(game.ending.at))
            yield phrases.small(_("The daily limit starts afresh {when}.").format(when=midnight))
        if game.is_rematch and any(rematch.score(game)):
            x_score, o_score, ties = rematch.score(game)
            score = f"{self._label(1)} {x_score} - {o_score} {self._label(2)}"
            tied = self.language.ngettext("{count} tie", "{count} ties", ties).format(count=ties)
            yield "-# " + _("Score: {score}").format(score=f"{score} · {tied}" if ties else score)
        if not game.ending and (game.board.moves_to_tie or _COUNTDOWN + 1) <= _COUNTDOWN:
            yield _("Moves left before a tie: {count}").format(count=game.board.moves_to_tie)
        if game.mode != "classic":
            yield f"-# **{_(game.board.title)}** · {_(game.board.rule)}"
        if game.clock.pace and not (game.both_moved or game.is_rematch):
            title = _(PACES[game.clock.pace].title)
            yield f"-# **{title}** · {phrases.per_move(game.clock.per_move, self.language)}"

    def offer(self) -> str:
        """Return who offers a rematch, and how to accept."""
        game, _ = self.game, self.language.gettext
        offers = _("{member} offers a rematch. The offer lapses {when}.").format(
            member=self._name(game.series.offer), when=phrases.when(game.clock.deadline or 0)
        )
        label = _(OTHER_MODE) if game.series.offer_mode else _("Rematch")
        how = _("{member}, press {button} to accept.").format(
            member=self._name(other(game.series.offer)), button=f"**{label}**"
        )
        return f"{offers} {how}"

    def in_one_line(self) -> str:
        """Return how a challenge came to nothing, with its mode and players."""
        game, _ = self.game, self.language.gettext
        cause = self._cause().rstrip(".。")
        players = " vs ".join(self._label(each) for each in (1, 2) if game.seats.of(each) != OPEN)
        return " · ".join(filter(None, (self.result(), cause, _(game.board.title), players)))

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
            case Reason.DECLINED if game.accepted:
                player, line = game.seats.invited, _("{member} cancelled the game")
            case Reason.WITHDRAWN if game.accepted:
                player, line = game.seats.challenger, _("{member} cancelled the game")
            case Reason.DECLINED:
                player, line = game.seats.invited, _("{member} declined the challenge")
            case Reason.WITHDRAWN:
                player, line = game.seats.challenger, _("{member} withdrew the challenge")
            case Reason.LAPSED if game.accepted:
                player, line = game.turn, _("{member} never made a first move")
            case Reason.LAPSED:
                player, line = game.seats.challenger, _("The challenge from {member} expired")
            case Reason.VOID:
                # Translators: A board line.
                return _("The game ended with no result")
            case _:
                return _("It's a tie")
        return line.format(member=self._name(player))
