"""The message on which a game is played.

There are always four short lines above the grid, so that it stays put under a finger.
"""

from collections.abc import Iterator

from ...core import N_
from ...core.board import other
from ...core.game import COMPUTER, FORGOTTEN, OPEN, PACES, Ending, Game, Remark
from ...core.levels import LEVELS, next_level
from ...core.preferences import Preferences
from .. import buttons, languages
from . import phrases
from .faces import Look
from .grid import Grid
from .layout import BLUE, GREY, RED, Component, Layout, beside, button, row, text
from .ultimate import UltimateGrid

GRIDS: dict[str, type[Grid]] = {"ultimate": UltimateGrid}

_WARNING_COLOUR = 0xF0B232
_UNRATED: dict[str, str] = {
    # Translators: This is a board line. The bot has not been added to this server.
    Remark.NOT_A_SERVER: N_("Not rated: I'm not a member here"),
    # Translators: This is a board line. These two have played each other too often today.
    Remark.DAILY_LIMIT: N_("Not rated: this pair's daily limit"),
    # Translators: This is a board line. The winner has gained all that one opponent gives.
    Remark.PAIR_LIMIT: N_("No rating moved: limit per opponent"),
}
# Translators: This is a board line.
_NO_RATING_AGAINST_COMPUTER = N_("Not rated against the computer")


def board_message(game: Game, preferences: Preferences, look: Look) -> Layout:
    """Return the whole message for a game as it stands."""
    words = _Words(game, preferences, look)
    if game.ending and not game.both_moved:
        return Layout(words.one_line(), colour=preferences.colour, members=game.members)
    # The computer replies faster than a second tap arrives, so its games are stamped too.
    stamp = len(game.moves) if game.board.reuses_buttons or game.level else None
    overview, draw = words.grid.overview()
    rows = words.grid.rows(lambda action, square: buttons.make(action, game.id, square, stamp))
    parts = [text(*words.above()), *overview, *rows]
    if controls := list(words.controls()):
        parts.append(row(*controls))
    if below := list(words.below()):
        parts.append(text(*below))
    colour = _WARNING_COLOUR if game.warned and game.forfeits else preferences.colour
    return Layout(*parts, colour=colour, draw=draw, members=game.members)


def moved_message(game: Game, preferences: Preferences) -> Layout:
    """Return what replaces a board that has been brought down the channel."""
    _ = languages.of_board(game.post, preferences).gettext
    words = _("This game has moved down the channel")
    return Layout(text(f"[{words}]({phrases.link(game.post)})"), colour=preferences.colour)


def ping(game: Game, preferences: Preferences, member: int) -> str:
    """Return the words for a player who has probably looked away."""
    _ = languages.of_board(game.post, preferences).gettext
    if game.offer:
        words = _("{member}, you've been offered a rematch: {board}")
    elif game.ending:
        words = _("{member}, your game is over: {board}")
    elif game.is_rematch and not game.moves:
        words = _("{member}, your rematch has begun: {board}")
    else:
        words = _("{member}, it's your move: {board}")
    return words.format(member=f"<@{member}>", board=phrases.link(game.post))


def resign_question(game: Game, language: languages.Language) -> Layout:
    """Return the private question that Resign asks."""
    _ = language.gettext
    confirm = button(buttons.make("concede", game.id, len(game.moves)), _("Yes, resign"), RED)
    return Layout(text(_("Resign this game? It counts as a loss.")), row(confirm))


class _Words:
    """Everything that a board says, in its server's language."""

    def __init__(self, game: Game, preferences: Preferences, look: Look) -> None:
        self.game = game
        self.language = languages.of_board(game.post, preferences)
        self.grid = GRIDS.get(game.mode, Grid)(game, preferences, look, self.language)
        self.mark = self.grid.faces.in_text

    def name(self, player: int) -> str:
        """Return a player for a sentence: a mention or, if they have been forgotten, a mark."""
        seat = self.game.seat(player)
        return f"<@{seat}>" if seat > 0 else self.mark(player)

    def label(self, player: int) -> str:
        return phrases.label(self.game.seat(player), self.language, self.game.level)

    def above(self) -> Iterator[str]:
        yield " vs ".join(f"{self.mark(player)} {self.label(player)}" for player in (1, 2))
        yield f"**{self.result()}**" if self.game.ending else self.turn()
        yield f"-# {self.hint()}"
        yield f"-# {self.ratings() if self.game.ending else self.clock()}"

    def turn(self) -> str:
        game, _ = self.game, self.language.gettext
        if game.computer_to_move:
            # Translators: This is a board line.
            words = _("The computer is thinking…")
        elif game.seat(game.turn) == OPEN:
            # Translators: This is a board line.
            words = _("Waiting for an opponent")
        else:
            # Translators: This is a board line, which says whose turn it is.
            words = _("{member} to move").format(member=self.name(game.turn))
        return f"{self.mark(game.turn)} **{words}**"

    def hint(self) -> str:
        game, _ = self.game, self.language.gettext
        invited = other(game.challenger)
        if game.seat(invited) == OPEN:
            # Translators: This is a board line.
            return _("Anyone can press a square to join")
        if not game.accepted:
            # Translators: This is a board line. They would accept a challenge.
            return _("{member}, press a square to accept").format(member=self.name(invited))
        if game.accepted_at and len(game.moves) < game.challenger and game.chosen is None:
            # Translators: This is a board line.
            return _("{member} accepted the challenge").format(member=self.name(invited))
        if hint := None if game.ending else self.grid.hint():
            return hint
        if game.moves:
            return _("Last move: {square}").format(square=game.board.square_name(game.moves[-1]))
        # Translators: This is a board line.
        return _("Press a square")

    def clock(self) -> str:
        game, _ = self.game, self.language.gettext
        if game.level:
            # Translators: This is a board line.
            return _("Take as long as you like")
        # Translators: This is a board line, about the time for this move.
        running = _("Time runs out {when}")
        # Translators: This is a board line, about a challenge.
        words = running if game.accepted else _("Expires {when}")
        words = words.format(when=phrases.when(game.deadline or 0))
        if game.warned:
            return f"⚠️ **{words}**"
        return f"{_(PACES[game.pace].title)} · {words}" if game.pace else words

    def ratings(self) -> str:
        game, _ = self.game, self.language.gettext
        if game.remark == Remark.FIRST_WIN:
            words = (
                _("Your first win at level {level}!")
                if game.winner
                else _("Your first tie at level {level}!")
            )
            return "🏆 " + words.format(level=_(LEVELS[game.level]))
        if game.remark or game.level:
            return _(_UNRATED.get(game.remark or "", _NO_RATING_AGAINST_COMPUTER))
        if game.x_change == game.o_change == 0:
            # Translators: This is a board line. The favourite won, so no rating changed.
            return _("No rating moved: result expected")
        ratings = ((1, game.x_rating, game.x_change), (2, game.o_rating, game.o_change))
        rated = [f"{self.mark(who)} {new} ({by:+})" for who, new, by in ratings if by is not None]
        return " · ".join(rated) if rated else _("Not rated")

    def below(self) -> Iterator[str]:
        game, _ = self.game, self.language.gettext
        if game.offer:
            yield self.offer()
        if game.is_rematch and any(game.score()):
            x_score, o_score, ties = game.score()
            score = f"{self.label(1)} {x_score} - {o_score} {self.label(2)}"
            tied = self.language.ngettext("{count} tie", "{count} ties", ties).format(count=ties)
            yield "-# " + _("Score: {score}").format(score=f"{score} · {tied}" if ties else score)
        elif game.mode != "classic" and not game.both_moved:
            yield f"-# **{_(game.board.title)}** · {_(game.board.rule)}"
        if game.pace and not (game.both_moved or game.is_rematch):
            title = _(PACES[game.pace].title)
            yield f"-# **{title}** · {phrases.per_move(game.move_clock, self.language)}"

    def offer(self) -> str:
        game, _ = self.game, self.language.gettext
        return _("{member} offers a rematch. The offer lapses {when}.").format(
            member=self.name(game.offer), when=phrases.when(game.deadline or 0)
        )

    def one_line(self) -> Component:
        """Return all that is left of a challenge that came to nothing."""
        game, _ = self.game, self.language.gettext
        words = text(self.offer() if game.offer else self.result())
        challenger = game.seat(game.challenger)
        if game.can_rematch:
            return beside(words, button(buttons.make("rematch", game.id), _("Rematch"), BLUE))
        if game.ending is not Ending.LAPSED or challenger <= 0:
            return words
        pace = list(PACES).index(game.pace or "normal")
        again = buttons.make(f"challenge-{game.mode}", challenger, pace, int(game.post.joined))
        # Translators: This is a button, which challenges the member whose own challenge expired.
        return beside(words, button(again, _("Challenge back"), BLUE))

    def result(self) -> str:
        game, _ = self.game, self.language.gettext
        by_computer = game.winner and game.seat(game.winner) == COMPUTER
        anonymous = not game.has_result and FORGOTTEN in (game.x_id, game.o_id)
        match Ending.VOID if anonymous else game.ending:
            case Ending.LINE if by_computer:
                return _("Computer wins")
            case Ending.TIME if by_computer:
                return _("Computer wins on time")
            case Ending.RESIGNED if by_computer:
                # Translators: This is a board line.
                return _("Computer wins by resignation")
            case Ending.LINE:
                player, line = game.winner, _("{member} wins")
            case Ending.TIME:
                # Translators: This is a board line. The opponent ran out of time.
                player, line = game.winner, _("{member} wins on time")
            case Ending.RESIGNED:
                # Translators: This is a board line. The opponent gave up.
                player, line = game.winner, _("{member} wins by resignation")
            case Ending.DECLINED:
                player, line = other(game.challenger), _("{member} declined the challenge")
            case Ending.WITHDRAWN:
                player, line = game.challenger, _("{member} withdrew the challenge")
            case Ending.LAPSED:
                player, line = game.challenger, _("The challenge from {member} expired")
            case Ending.VOID:
                # Translators: This is a board line.
                return _("The game ended with no result")
            case _:
                return _("It's a tie")
        return line.format(member=self.name(player))

    def controls(self) -> Iterator[Component]:
        game, _ = self.game, self.language.gettext
        if game.ending:
            harder = next_level(game.level) if game.remark == Remark.FIRST_WIN else None
            if harder and game.can_rematch:
                label = _("Next level: {level}").format(level=_(LEVELS[harder]))
                yield button(buttons.make("harder", game.id), label, BLUE)
            if game.can_rematch:
                yield button(
                    buttons.make("rematch", game.id), _("Rematch"), GREY if harder else BLUE
                )
            if game.has_result:
                # Translators: This is a button and a heading, for the analysis of a finished game.
                yield button(buttons.make("review", game.id), _("Review"))
            return
        if OPEN in (game.x_id, game.o_id):
            yield button(buttons.make("computer", game.id), _("Play the computer"), BLUE)
        elif not game.accepted:
            yield button(buttons.make("decline", game.id), _("Decline"))
        if game.both_moved:
            # Translators: This is a button, which gives up the game.
            yield button(buttons.make("resign", game.id), _("Resign"))
        else:
            yield button(buttons.make("cancel", game.id), _("Cancel"))
        if game.chosen is not None:  # It comes last, so that nothing takes its place when it goes.
            yield button(buttons.make("back", game.id, len(game.moves)), _("Back"))
