"""What a visitor finds in the demo: four members, earlier games, a welcome and a challenge."""

from collections.abc import Iterable, Sequence
from datetime import timedelta
from pathlib import Path

import simcord

from .bot import make_bot
from .server import Member, Server, buttons_of

WELCOME = """\
**The bot is real. Discord is simulated.**
Press a square below. Then try:
- **Viewing as**, to switch member
- `/tictactoe level:hard`
- the same, with `mode:ultimate`
- `/ttt puzzle`
- `/ttt leaderboard`

Time stands still until you press Enter in the terminal."""

PLAYER_NAMES = ("demo-1", "demo-2", "demo-3")
ADMINISTRATOR_NAME = "demo-admin"

# An extension may refuse new accounts. SimCord's time starts on 1 January 2026, so this also
# makes it a Monday, which has the week's easiest puzzle.
ACCOUNT_AGE = timedelta(days=32)

_X_WINS = (0, 3, 1, 4, 2)
_O_WINS = (0, 4, 1, 2, 8, 6)
# X, O and the moves. Each player has at least the five games that the leaderboard asks for.
_EARLIER_GAMES = [
    ("demo-1", "demo-2", _X_WINS),
    ("demo-2", "demo-3", _X_WINS),
    ("demo-3", "demo-1", _X_WINS),
    ("demo-2", "demo-1", _X_WINS),
    ("demo-3", "demo-2", _O_WINS),
    ("demo-1", "demo-3", _X_WINS),
    ("demo-2", "demo-3", _X_WINS),
    ("demo-3", "demo-1", _O_WINS),
]


async def set_up(server: Server, folder: Path, extensions: Sequence[str]) -> None:
    """Fill a new server, and leave the bot running in it, with its database in `folder`."""
    for name in PLAYER_NAMES:
        server.add_member(name)
    await server.env.advance_time(ACCOUNT_AGE.total_seconds())

    # The extensions are loaded last, because one of them could refuse these games.
    await server.start(make_bot(server.env, folder))
    await _play_earlier_games(server)
    await server.say(WELCOME)
    await _challenge_first_member(server)
    if extensions:
        await server.start(make_bot(server.env, folder, extensions))


def viewers(server: Server) -> list[Member]:
    """Return the members between whom the page can switch. It opens as the first."""
    return [server.members[name] for name in (*PLAYER_NAMES, ADMINISTRATOR_NAME)]


async def _play_earlier_games(server: Server) -> None:
    """Have the members play some games, in a channel that the page does not show."""
    channel = server.guild.create_text_channel("earlier-games")
    for x_name, o_name, moves in _EARLIER_GAMES:
        await _play(channel, server.members[x_name], server.members[o_name], moves)


async def _play(channel: simcord.ChannelHandle, x: Member, o: Member, moves: Iterable[int]) -> None:
    """Have two members start a classic game, and press these squares in turn."""
    answer = await x.slash(channel, "tictactoe", opponent=o)
    board = answer.response
    assert board
    players = (x, o)
    for number, square in enumerate(moves):
        button = buttons_of(board.message)[square]
        await players[number % 2].click(board, custom_id=button.custom_id)


async def _challenge_first_member(server: Server) -> None:
    """Post a challenge that gives the first move to the member as whom the page opens."""
    visitor, challenger, *_ = viewers(server)
    await challenger.slash(server.channel, "tictactoe", opponent=visitor, first="opponent")
