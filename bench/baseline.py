"""The least a discord.py bot can do to show the same board: in memory, with no clock."""

import os
import time

import discord
from discord import ButtonStyle, ui

LINES = [(0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6)]
NAMES = [f"{column}{row}" for row in "123" for column in "abc"]


def emoji(name: str) -> str:
    """Return an application emoji, like the bot's own."""
    return f"<:ttt_{name}:{10**18}>"


class Square(ui.Button["Board"]):
    """One of the nine."""

    async def callback(self, interaction: discord.Interaction) -> None:
        board = self.view
        assert board is not None
        if interaction.user.id != board.players[len(board.moves) % 2]:
            await interaction.response.send_message("Not your turn.", ephemeral=True)
            return
        board.play(board.squares.index(self))
        await interaction.response.edit_message(view=board, allowed_mentions=board.mentions)


class Board(ui.LayoutView):
    """A game."""

    def __init__(self, game_id: int, players: tuple[int, int]) -> None:
        super().__init__(timeout=None)
        self.game_id, self.players, self.moves = game_id, players, list[int]()
        self.mentions = discord.AllowedMentions(users=[discord.Object(each) for each in players])
        self.squares = [
            Square(emoji=emoji(name), custom_id=f"ttt:move:{game_id}:{n}")
            for n, name in enumerate(NAMES)
        ]
        rows = [ui.ActionRow(*self.squares[start : start + 3]) for start in (0, 3, 6)]
        self.status, self.controls = ui.TextDisplay(""), ui.ActionRow(self._control("Resign"))
        self.add_item(ui.Container(self.status, *rows, self.controls, accent_colour=0x5865F2))
        self._say(f"<@{players[0]}> to move")

    def play(self, square: int) -> None:
        """Make the next move."""
        player = len(self.moves) % 2
        self.moves.append(square)
        self.squares[square].emoji = emoji("xo"[player])
        self.squares[square].style = (ButtonStyle.blurple, ButtonStyle.red)[player]
        won = any(set(self.moves[player::2]).issuperset(line) for line in LINES)
        if not won and len(self.moves) < 9:
            return self._say(f"<@{self.players[1 - player]}> to move")
        for each in self.squares:
            each.disabled = True
        self.controls.clear_items().add_item(self._control("Rematch")).add_item(
            self._control("Review")
        )
        self.stop()
        return self._say(f"<@{self.players[player]}> wins" if won else "It's a tie")

    def _control(self, label: str) -> ui.Button["Board"]:
        return ui.Button(label=label, custom_id=f"ttt:{label.lower()}:{self.game_id}")

    def _say(self, words: str) -> None:
        x, o = self.players
        self.status.content = (
            f"{emoji('x_text')} <@{x}> vs {emoji('o_text')} <@{o}>\n{emoji('x_text')} **{words}**\n"
            f"-# Last move: B2\n-# Time runs out <t:{int(time.time())}:R>"
        )


def main() -> None:
    """Run against the stand-in, as the bot does in the benchmarks."""
    client = discord.Client(intents=discord.Intents.none())
    tree = discord.app_commands.CommandTree(client)

    @tree.command()
    async def tictactoe(interaction: discord.Interaction, opponent: discord.User) -> None:
        board = Board(interaction.id, (interaction.user.id, opponent.id))
        await interaction.response.send_message(view=board, allowed_mentions=board.mentions)

    client.run(os.environ["DISCORD_TOKEN"])


if __name__ == "__main__":
    main()
