"""The simplest discord.py bot that shows the same board as ours: in memory, with no clock."""

import os
import time

import discord
from discord import ButtonStyle, ui

LINES = [(0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6)]
SQUARE_NAMES = ["a1", "b1", "c1", "a2", "b2", "c2", "a3", "b3", "c3"]
EMOJI_ID = 10**18
BLURPLE = 0x5865F2

# These are indexed by side: 0 for X, and 1 for O.
MARKS = ("x", "o")
STYLES = (ButtonStyle.blurple, ButtonStyle.red)


def emoji(name: str) -> str:
    """Return the markup for an application emoji, like those of the real bot."""
    return f"<:ttt_{name}:{EMOJI_ID}>"


class Square(ui.Button["Board"]):
    """The button for one of the nine squares."""

    async def callback(self, interaction: discord.Interaction) -> None:
        """Play this square, if it is the member's turn."""
        board = self.view
        assert board is not None
        if interaction.user.id != board.member_ids[len(board.moves) % 2]:
            await interaction.response.send_message("Not your turn.", ephemeral=True)
            return
        board.play(board.squares.index(self))
        await interaction.response.edit_message(view=board, allowed_mentions=board.mentions)


class Board(ui.LayoutView):
    """One game, and the message that shows it."""

    def __init__(self, game_id: int, member_ids: tuple[int, int]) -> None:
        super().__init__(timeout=None)
        self.game_id = game_id
        self.member_ids = member_ids  # X, then O
        self.moves: list[int] = []
        self.mentions = discord.AllowedMentions(
            users=[discord.Object(member_id) for member_id in member_ids]
        )
        self.squares = [
            Square(emoji=emoji(name), custom_id=f"ttt:move:{game_id}:{square}")
            for square, name in enumerate(SQUARE_NAMES)
        ]
        rows = [ui.ActionRow(*self.squares[start : start + 3]) for start in (0, 3, 6)]
        self.status = ui.TextDisplay("")
        self.controls = ui.ActionRow(self._make_control("Resign"))
        self.add_item(ui.Container(self.status, *rows, self.controls, accent_colour=BLURPLE))
        self._set_status(f"<@{member_ids[0]}> to move")

    def play(self, square: int) -> None:
        """Make the next move, and update the layout."""
        side = len(self.moves) % 2
        self.moves.append(square)
        self.squares[square].emoji = emoji(MARKS[side])
        self.squares[square].style = STYLES[side]
        has_won = any(set(self.moves[side::2]).issuperset(line) for line in LINES)
        if has_won:
            self._end(f"<@{self.member_ids[side]}> wins")
        elif len(self.moves) == len(SQUARE_NAMES):
            self._end("It's a tie")
        else:
            self._set_status(f"<@{self.member_ids[1 - side]}> to move")

    def _end(self, result: str) -> None:
        """Show the game as over, and stop listening for presses."""
        for button in self.squares:
            button.disabled = True
        self.controls.clear_items()
        self.controls.add_item(self._make_control("Rematch"))
        self.controls.add_item(self._make_control("Review"))
        self.stop()
        self._set_status(result)

    def _make_control(self, label: str) -> ui.Button["Board"]:
        """Return a button for the row under the grid. It does nothing when pressed."""
        return ui.Button(label=label, custom_id=f"ttt:{label.lower()}:{self.game_id}")

    def _set_status(self, headline: str) -> None:
        """Write the text above the grid, with the same lines as the real bot's."""
        x_id, o_id = self.member_ids
        self.status.content = (
            f"{emoji('x_text')} <@{x_id}> vs {emoji('o_text')} <@{o_id}>\n"
            f"{emoji('x_text')} **{headline}**\n"
            "-# Last move: B2\n"
            f"-# Time runs out <t:{int(time.time())}:R>"
        )


def main() -> None:
    """Run the bot. The benchmark's environment points it at the stand-in for Discord."""
    client = discord.Client(intents=discord.Intents.none())
    tree = discord.app_commands.CommandTree(client)

    @tree.command()
    async def tictactoe(interaction: discord.Interaction, opponent: discord.User) -> None:
        board = Board(interaction.id, (interaction.user.id, opponent.id))
        await interaction.response.send_message(view=board, allowed_mentions=board.mentions)

    client.run(os.environ["DISCORD_TOKEN"])


if __name__ == "__main__":
    main()
