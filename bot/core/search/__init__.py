"""The game-tree search, which the computer player, the review and the puzzles share.

Throughout this package the "mover" is the player to move, and the "opponent" is the other player.
"""
