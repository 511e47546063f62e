"""The lines of text on a board.

There are always four short lines above the grid, so that the grid never moves under a finger.
During play each name has a line of its own, so a long name wraps the same on either turn.
"""

from ...core import N_
from ...core.geometry import other
from ...core.levels import LEVELS
from ...game import rematch
from ...game.bracket import TIES_BEFORE_DECIDER
from ...game.clock import PACES, end_of_day
from ...game.ending import Ending, Reason, Remark
from ...game.game import Game
from ...game.seats import COMPUTER, FORGOTTEN, OPEN, is_member
from ...locales import Language
from . import phrases
from .grid import Grid
from .phrases import SEPARATOR, bold, small

# Why no rating changed, by the ending's remark.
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
VOID_REASONS: dict[str | None, str] = {
    # Translators: This and the next seven say why a game ended with no result.
    Remark.MODERATOR: N_("A moderator ended it."),
    Remark.HOST: N_("Its organiser called it off."),
    Remark.NO_BOARD: N_("Its board was deleted, or out of my reach."),
    Remark.OVERDUE: N_("I was out of action for too long."),
    Remark.IDLE: N_("Nobody moved for a day."),
    Remark.MADE_ROOM: N_("It gave up its place to a newer game."),
    Remark.WALKOVER: N_("A player is out of the cup."),
    Remark.CUP_CALLED_OFF: N_("The cup was called off."),
}
# Translators: A button, which offers a rematch in the mode Vanishing. Keep it short.
OTHER_MODE_LABEL = N_("Try Vanishing")

_TIE_COUNTDOWN_MOVES = 10  # the moves left before a tie are shown from this number down
_FULL_STOPS = ".。"


class Status:
    """Builds the text of one game's board. A line that does not apply is returned as ""."""

    def __init__(self, game: Game, grid: Grid, language: Language) -> None:
        self._game = game
        self._grid = grid
        self._language = language

    def lines_above(self) -> list[str]:
        """Return the lines above the grid."""
        ending = self._game.ending
        if ending:
            players = [f"{self._mark(player)} {self._label(player)}" for player in (1, 2)]
            return [
                " vs ".join(players),
                bold(self._result()),
                small(self._why_no_winner() or self._last_move()),
                small(self._ratings(ending)),
            ]
        return [
            self._player_line(1),
            self._player_line(2),
            small(self._hint()),
            small(self._clock()),
        ]

    def lines_below(self) -> list[str]:
        """Return the lines below the controls. There may be none."""
        lines = [
            self._second_hint(),
            self._game.host_options.note,
            self._cup_round(),
            self._cup_tie_rule(),
            self._rematch_state(),
            self._daily_limit_reset(),
            self._series_score(),
            self._tie_countdown(),
            self._mode_rule(),
            self._pace_rule(),
        ]
        return [line for line in lines if line]

    def one_line_summary(self) -> str:
        """Return how an unplayed game ended, with its mode and its players, in one line."""
        _ = self._language.gettext
        game = self._game
        players = [self._label(player) for player in (1, 2) if game.seats.of(player) != OPEN]
        parts = [
            self._result(),
            self._why_no_winner().rstrip(_FULL_STOPS),
            _(game.board.title),
            " vs ".join(players),
        ]
        return SEPARATOR.join(part for part in parts if part)

    def rematch_offer(self) -> str:
        """Return who offers a rematch, and how their opponent can accept it."""
        _ = self._language.gettext
        series = self._game.series
        offer = _("{member} offers a rematch. The offer lapses {when}.").format(
            member=self._name(series.offer),
            when=phrases.relative_time(self._game.clock.deadline or 0),
        )
        label = _(OTHER_MODE_LABEL) if series.offer_mode else _("Rematch")
        how_to_accept = _("{member}, press {button} to accept.").format(
            member=self._name(other(series.offer)), button=bold(label)
        )
        return f"{offer} {how_to_accept}"

    # The ways to refer to a player

    def _mark(self, player: int) -> str:
        return self._grid.faces.mark_in_text(player)

    def _name(self, player: int) -> str:
        """Return a name for use in a sentence: a member's mention, or else the player's mark."""
        seat = self._game.seats.of(player)
        return phrases.mention(seat) if is_member(seat) else self._mark(player)

    def _label(self, player: int) -> str:
        """Return who has a player's seat, in words that can only stand outside a sentence."""
        seats = self._game.seats
        return phrases.seat_label(seats.of(player), self._language, seats.level)

    # Above the grid, during the game

    def _player_line(self, player: int) -> str:
        """Return a player's mark and what they are doing, which is in bold on their turn."""
        state = self._player_state_template(player).format(member=self._name(player))
        if player == self._game.turn:
            state = bold(state)
        return f"{self._mark(player)} {state}"

    def _player_state_template(self, player: int) -> str:
        """Return what a player is doing, with {member} in place of their name."""
        _ = self._language.gettext
        game = self._game
        seats = game.seats
        if seats.of(player) == OPEN:
            # Translators: A board line.
            return _("Waiting for an opponent")
        if seats.of(player) == COMPUTER:
            if player == game.turn:
                # Translators: A board line.
                return _("The computer is thinking…")
            return self._label(player)
        if player == game.turn:
            # Translators: A board line, which says whose turn it is.
            return _("{member} to move")
        if player == seats.invited and not game.accepted:
            # Translators: A board line. They have not answered the challenge yet.
            return _("{member} is invited")
        if player == seats.invited and seats.accepted_at and not game.both_moved:
            # Translators: A board line. They have accepted the challenge.
            return _("{member} accepted")
        # Translators: A board line. Keep it about as long as "{member} to move".
        return _("{member} waits")

    def _how_to_accept(self) -> str:
        _ = self._language.gettext
        if self._game.seats.has(OPEN):
            # Translators: A board line.
            return _("Anyone can press a square to join")
        # Translators: A board line. They would accept a challenge.
        return _("Press a square to accept")

    def _hint(self) -> str:
        """Return what to press next or, where that needs no saying, the last move."""
        _ = self._language.gettext
        game = self._game
        if not game.accepted and game.picked_board is None:
            return self._how_to_accept()
        if grid_hint := self._grid.hint():
            return grid_hint
        if game.moves:
            return self._last_move()
        # Translators: A board line.
        return _("Press a square")

    def _last_move(self) -> str:
        _ = self._language.gettext
        game = self._game
        if not game.moves:
            return ""
        return _("Last move: {square}").format(square=game.board.square_name(game.moves[-1]))

    def _clock(self) -> str:
        """Return the line that says how long the player to move has."""
        _ = self._language.gettext
        game = self._game
        if game.against_computer:
            # Translators: A board line.
            return _("Take as long as you like")
        deadline = phrases.deadline(game, self._language)
        if game.clock.warned:
            return f"⚠️ {bold(deadline)}"
        if game.clock.pace:
            return _(PACES[game.clock.pace].title) + SEPARATOR + deadline
        return deadline

    # Above the grid, after the game

    def _result(self) -> str:
        """Return the line that says how the game ended."""
        _ = self._language.gettext
        game = self._game
        # If a player of a game with no result has erased their data, don't say who did what.
        is_anonymous = not game.has_result and game.seats.has(FORGOTTEN)
        if game.ending is None or game.ending.reason is Reason.VOID or is_anonymous:
            # Translators: A board line.
            return _("The game ended with no result")
        reason = game.ending.reason
        if reason is Reason.TIE:
            return _("It's a tie")
        if not game.has_result:
            return self._called_off_result(reason)
        if game.winner and game.seats.of(game.winner) == COMPUTER:
            return self._computer_win_result(reason)
        return self._member_win_result(reason)

    def _computer_win_result(self, reason: Reason) -> str:
        _ = self._language.gettext
        if reason is Reason.TIME:
            return _("Computer wins on time")
        if reason is Reason.RESIGNED:
            # Translators: A board line.
            return _("Computer wins by resignation")
        return _("Computer wins")

    def _member_win_result(self, reason: Reason) -> str:
        _ = self._language.gettext
        if reason is Reason.TIME:
            # Translators: A board line. The opponent ran out of time.
            template = _("{member} wins on time")
        elif reason is Reason.RESIGNED:
            # Translators: A board line. The opponent gave up.
            template = _("{member} wins by resignation")
        else:
            template = _("{member} wins")
        return template.format(member=self._name(self._game.winner))

    def _called_off_result(self, reason: Reason) -> str:
        """Return the result of a game that was declined or withdrawn, or that lapsed."""
        _ = self._language.gettext
        game = self._game
        invited = self._name(game.seats.invited)
        challenger = self._name(game.seats.challenger)
        match reason:
            case Reason.DECLINED if game.accepted:
                return _("{member} cancelled the game").format(member=invited)
            case Reason.WITHDRAWN if game.accepted:
                return _("{member} cancelled the game").format(member=challenger)
            case Reason.DECLINED:
                return _("{member} declined the challenge").format(member=invited)
            case Reason.WITHDRAWN:
                return _("{member} withdrew the challenge").format(member=challenger)
            case Reason.LAPSED if game.accepted:
                return _("{member} never made a first move").format(member=self._name(game.turn))
            case _:
                return _("The challenge from {member} expired").format(member=challenger)

    def _why_no_winner(self) -> str:
        """Return why the game ended with no winner, where `_result` does not already say."""
        _ = self._language.gettext
        game = self._game
        if game.ending is None or game.winner:
            return ""
        if game.ending.remark in VOID_REASONS:
            return _(VOID_REASONS[game.ending.remark])
        if not game.has_result:
            return _("A player erased their data.") if game.seats.has(FORGOTTEN) else ""
        if game.is_played_out:
            return _(game.board.tie_explanation)
        template = _("{member} ran out of time, but the opponent could no longer make a line.")
        return template.format(member=self._name(game.turn))

    def _ratings(self, ending: Ending) -> str:
        """Return the new ratings, or why none changed, or a first success against a level."""
        _ = self._language.gettext
        if ending.remark == Remark.FIRST_WIN:
            return self._first_win()
        if ending.remark in _UNRATED:
            return _(_UNRATED[ending.remark])
        if self._game.against_computer:
            return _(_NO_RATING_AGAINST_COMPUTER)
        if ending.x_change == 0 and ending.o_change == 0:
            # Translators: A board line. The favourite won, so no rating changed.
            return _("No rating moved: result expected")
        ratings = []
        if ending.x_change is not None:
            ratings.append(f"{self._mark(1)} {ending.x_rating} ({ending.x_change:+})")
        if ending.o_change is not None:
            ratings.append(f"{self._mark(2)} {ending.o_rating} ({ending.o_change:+})")
        if ratings:
            return _("Ratings: {ratings}").format(ratings=SEPARATOR.join(ratings))
        return _("A player erased their data.") if ending.rated else _("Not rated")

    def _first_win(self) -> str:
        """Return the line for a member's first win, or first tie, at a level of the computer."""
        _ = self._language.gettext
        if self._game.winner:
            template = _("Your first win at level {level}!")
        else:
            template = _("Your first tie at level {level}!")
        return "🏆 " + template.format(level=_(LEVELS[self._game.seats.level]))

    # Below the controls

    def _second_hint(self) -> str:
        """Return the hint that `_hint` has no room for, during a challenge with small boards.

        There each side needs a hint: one on where to move, and the other on how to accept.
        """
        game = self._game
        if game.accepted or not game.board.live_boards():
            return ""
        if game.picked_board is None:
            return small(self._grid.hint())
        return small(self._how_to_accept())

    def _cup_round(self) -> str:
        """Return the game's cup and round, and a link to the bracket."""
        cup = self._game.cup
        if cup is None:
            return ""
        title = phrases.cup_title(cup.cup_name, self._language)
        round_name = phrases.round_name(cup.size, self._language)
        link = phrases.bracket_link(self._game.message._replace(id=cup.bracket_id), self._language)
        return f"{title}\n{small(round_name + SEPARATOR + link)}"

    def _cup_tie_rule(self) -> str:
        """Return what a tie would lead to, in a cup's match that has already had one."""
        _ = self._language.gettext
        game = self._game
        if game.cup is None or not game.cup.ties or (game.ending and not game.is_tie):
            return ""
        if game.cup.ties < TIES_BEFORE_DECIDER:
            return small(_("After a second tie, one game of Vanishing decides."))
        template = _("This game decides the match. If it is a tie, {member} goes through.")
        return bold(template.format(member=self._name(2)))

    def _rematch_state(self) -> str:
        """Return the offer of a rematch, or a line that says that the next game was called off."""
        _ = self._language.gettext
        game = self._game
        if game.series.offer:
            return self.rematch_offer()
        if not game.series.called_off:
            return ""
        if game.against_computer:  # it may have been a rematch, or a game at the next level
            return _("The next game was not played.")
        return _("The rematch was not played.")

    def _daily_limit_reset(self) -> str:
        """Return when these two can play rated games again, if they have hit the daily limit."""
        _ = self._language.gettext
        ending = self._game.ending
        if ending is None or ending.remark != Remark.DAILY_LIMIT:
            return ""
        midnight = phrases.relative_time(end_of_day(ending.at))
        return small(_("The daily limit starts afresh {when}.").format(when=midnight))

    def _series_score(self) -> str:
        """Return the score over all the games on this message, if this one is a rematch."""
        _ = self._language.gettext
        if not self._game.is_rematch:
            return ""
        x_wins, o_wins, ties = rematch.score(self._game)
        if not (x_wins or o_wins or ties):
            return ""
        score = f"{self._label(1)} {x_wins} - {o_wins} {self._label(2)}"
        if ties:
            template = self._language.ngettext("{count} tie", "{count} ties", ties)
            score += SEPARATOR + template.format(count=ties)
        return small(_("Score: {score}").format(score=score))

    def _tie_countdown(self) -> str:
        """Return how many moves are left, once a mode's limit on moves is near."""
        _ = self._language.gettext
        if self._game.ending:
            return ""
        moves_left = self._game.board.moves_to_tie
        if not moves_left or moves_left > _TIE_COUNTDOWN_MOVES:
            return ""
        return _("Moves left before a tie: {count}").format(count=moves_left)

    def _mode_rule(self) -> str:
        """Return the mode's title and rule, in any mode but Classic."""
        _ = self._language.gettext
        if self._game.mode == "classic":
            return ""
        board = self._game.board
        return small(bold(_(board.title)) + SEPARATOR + _(board.rule))

    def _pace_rule(self) -> str:
        """Return a special pace's time per move, until both have moved. A rematch omits it."""
        _ = self._language.gettext
        game = self._game
        if not game.clock.pace or game.both_moved or game.is_rematch:
            return ""
        title = _(PACES[game.clock.pace].title)
        time_per_move = phrases.time_per_move(game.clock.per_move, self._language)
        return small(bold(title) + SEPARATOR + time_per_move)
