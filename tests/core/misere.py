"""A whole mode with rules of its own, which only the tests add."""

from tictactoe_bot.core.board import Board, lines_of, other


class Misere(Board):
    title = "Misère"
    rule = "Three in a row loses."
    side = 3
    lines = lines_of(3, 3)

    def is_win(self, player):
        return bool(self.winning_line(other(player)))
