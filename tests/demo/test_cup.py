"""The demo's members can play out a cup, as its manual says."""

import re

from tests.cups import TIE, X_WINS
from tests.demo.scene import opened
from tictactoe_bot.demo.server import buttons_of


async def click(scene, member, message, label):
    """Press the button that has this label."""
    buttons = buttons_of(scene.server.find_message(message.id))
    (button,) = [button for button in buttons if button.label == label]
    await member.click(message, custom_id=button.custom_id)


async def play_newest_game(scene, squares):
    """Press these squares in turn on the newest board. Return the members who play X and O."""
    board = scene.server.channel.history()[-1]
    members = {member.mention: member for member in scene.server.members.values()}
    players = [members[mention] for mention in re.findall(r"<@\d+>", scene.text(board))[:2]]
    for number, square in enumerate(squares.split()):
        await scene.press(players[number % 2], board, square)
    return players


async def test_three_members_play_a_cup_with_a_tie(tmp_path):
    async with opened(tmp_path) as scene:
        role = scene.server.roles["Champion"]
        await scene.slash(scene.administrator, "ttt-cup new", role=role)
        cup = scene.server.channel.history()[-1]
        for member in (scene.first, scene.second, scene.third):
            await click(scene, member, cup, "Join")
        await click(scene, scene.administrator, cup, "Start")

        x, o = await play_newest_game(scene, TIE)
        assert await play_newest_game(scene, X_WINS) == [o, x]
        winner, runner_up = await play_newest_game(scene, X_WINS)
        assert runner_up == o
        last_message = scene.server.channel.history()[-1].content
        assert f"{winner.mention} wins the cup!" in last_message
        assert "could not give" not in last_message
