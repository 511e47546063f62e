"""Shortcuts for running a cup on the stand-in, with the bot in this process or another."""

from tests.standin.payloads import EVENTS_MANAGER, KIM, Place

ORGANISER = KIM
X_WINS = "A1 A2 B1 B2 C1"
O_WINS = "A1 B2 B1 C1 C3 A3"
TIE = "A1 B2 B1 C1 A3 A2 C2 B3 C3"


def public_messages(discord):
    """Return the messages that everyone can see now, oldest first."""
    return [
        message
        for message in discord.messages.values()
        if not message.private and not message.deleted
    ]


def cup_message(discord):
    """Return the newest message that is a cup's list of players, or its bracket."""
    return [
        message
        for message in public_messages(discord)
        if message.components and message.text.startswith("### 🏆")
    ][-1]


def live_boards(discord):
    """Return the boards that look as if they could be played."""
    return [board for board in public_messages(discord) if board.squares and not board.is_over]


def announcements(discord):
    """Return the messages that have ended a cup."""
    return [message for message in public_messages(discord) if message.content.startswith("### 🏆")]


def went_through(winner, loser):
    """Return the bracket's words for a match that has been decided."""
    return f"✅ <@{winner}> vs ~~<@{loser}>~~"


def bracket_text(cup):
    """Return a cup's text, without the invisible marks that follow its mentions."""
    return cup.text.replace("\u200e", "")


async def open_cup(members, *players, place=EVENTS_MANAGER, **options):
    """Open a cup, have these members join it in turn, and return its message."""
    answer = await members.command(ORGANISER, "ttt-cup new", place, **options)
    assert "Your cup is open" in answer.private
    cup = cup_message(members.discord)
    for player in players:
        assert (await members.press(player, cup, "Join")).private == ""
    return cup


async def start_cup(members, *players, **options):
    """Open a cup with these players, start it, and return its message."""
    cup = await open_cup(members, *players, **options)
    assert (await members.press(ORGANISER, cup, "Start")).private == ""
    return cup


async def play_only_game(members, squares=X_WINS):
    """Press these squares on the one live board, and return that board."""
    (board,) = live_boards(members.discord)
    await members.play(board, *board.players, squares)
    return board


async def confirm(members, member, question):
    """Press the yes of a question, and return the question's message."""
    await members.press(member, question, question.buttons[0]["custom_id"])
    return question


def in_channel(channel_id):
    """Return another channel, for a member with Manage Events."""
    return Place(channel=channel_id, permissions=EVENTS_MANAGER.permissions)
