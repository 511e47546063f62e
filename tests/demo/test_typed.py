"""Commands that are typed out in full, which SimCord's page posts as text."""

import re

from tests.demo.scene import opened, text_of
from tictactoe_bot.demo import typed


async def type_line(scene, member, line):
    """Post a line as a member, run it, and return the text of the newest message."""
    posted = await member.send(scene.server.channel, line)
    await typed.run(scene.server, await typed.next_command(scene.server))
    assert posted.id not in [message.id for message in scene.server.channel.history()]
    return text_of(scene.last_message(member))


async def test_a_typed_command_is_run_with_its_options(tmp_path):
    async with opened(tmp_path) as scene:
        for line, shown in [
            ("/tictactoe level:hard", "Computer · Hard"),
            ("/tictactoe   level: Easy  mode:ultimate ", "Ultimate"),
            ("/tictactoe @demo-3 mode:Five by five", f"{scene.third.mention} is invited"),
            ("/ttt stats member:demo-2", f"Stats for {scene.second.mention}"),
            ("/ttt challenges allow:False", "Challenges are off"),
            ("/ttt-settings move_seconds:45 colour:#00ff00", "45 seconds"),
            ("/ttt-cup new name:Friday cup role:@Champion", "Your cup is open"),
        ]:
            assert shown in await type_line(scene, scene.administrator, line)


async def test_what_the_welcome_suggests_can_be_typed_as_it_stands(tmp_path):
    async with opened(tmp_path) as scene:
        welcome = scene.server.channel.history()[0].content
        assert "Viewing as" in welcome
        computer, mode, puzzle, leaderboard = re.findall("`(.*?)`", welcome)
        assert "Computer · Hard" in await type_line(scene, scene.first, computer)
        assert "Ultimate" in await type_line(scene, scene.first, f"{computer} {mode}")
        assert "Win in 2 moves" in await type_line(scene, scene.first, puzzle)
        assert "rating" in await type_line(scene, scene.first, leaderboard)


async def test_a_wrong_command_is_answered_with_its_cause(tmp_path):
    async with opened(tmp_path) as scene:
        for line, cause in [
            ("/", "There is no command /"),
            ("/ttt", "There is no command /ttt"),
            ("/tictactoe speed:fast", "has no option speed"),
            ("/ttt help me", "has no option for me"),
            ("/tictactoe level:impossible", "'impossible'"),
            ("/tictactoe @nobody", "opponent can't be: @nobody"),
            ("/ttt challenges allow:maybe", "allow can't be: maybe"),
            ("/ttt-mod ban @demo-2", "not visible to this user"),
            ("/**@everyone**", "no command /\\*\\*@\u200beveryone\\*\\*"),
            ("/" + "*" * 1999, "There is no command"),
        ]:
            answer = await type_line(scene, scene.first, line)
            assert cause in answer
            assert answer.endswith(typed.HINT)


async def test_other_messages_are_left_alone(tmp_path):
    async with opened(tmp_path) as scene:
        await scene.first.send(scene.server.channel, "/ttt help")
        await scene.server.say("/ttt games")
        await scene.first.send(scene.server.channel, "either/or")
        assert (await typed.next_command(scene.server)).content == "/ttt help"
