"""The demo's administrator can set a games channel, as its manual says."""

from tests.demo.scene import opened
from tests.demo.test_cup import click
from tictactoe_bot.demo import typed


async def type_command(scene, text):
    """Type a command in full, as the administrator."""
    message = await scene.administrator.send(scene.server.channel, text)
    await typed.run(scene.server, message)


async def test_the_post_appears_plays_and_goes(tmp_path):
    async with opened(tmp_path) as scene:
        channel = scene.server.channel
        await type_command(scene, "/ttt-settings channel:#games champion_role:Champion")
        post = channel.history()[-1]
        assert "Puzzle 36" in scene.text(post)
        assert scene.first.mention in scene.text(post)

        await click(scene, scene.third, post, "Play")
        assert scene.third.mention in scene.text(channel.history()[-1])

        await type_command(scene, "/ttt-settings reset:channel")
        assert post.id not in [message.id for message in channel.history()]
