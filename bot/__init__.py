"""Tic-tac-toe for Discord. Importing this loads neither discord.py nor the database."""

from bot.core.classic import TicTacToe
from bot.core.computer import choose_move
from bot.core.modes import new_board

__all__ = ["TicTacToe", "choose_move", "new_board"]
