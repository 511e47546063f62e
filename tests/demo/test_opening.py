"""What a visitor finds in the demo, and can do there."""

import re

from tests import snippets
from tests.audit import audit
from tests.demo.scene import opened, text_of
from tictactoe_bot.core.modes import MODES


async def test_there_are_four_members_and_one_may_moderate(tmp_path):
    async with opened(tmp_path) as scene:
        server = scene.server
        names = {member.id: name for name, member in server.members.items()}
        people = set(server.guild.member_ids()) - {scene.env.bot.user.id}
        assert sorted(names[member_id] for member_id in people) == [
            "demo-1",
            "demo-2",
            "demo-3",
            "demo-admin",
        ]
        moderators = [
            name
            for name, member in server.members.items()
            if "ttt-mod ban" in member.available_commands(server.channel)
        ]
        assert moderators == ["demo-admin"]


async def test_the_first_press_is_a_move(tmp_path):
    async with opened(tmp_path) as scene:
        welcome, challenge = scene.server.channel.history()
        assert "simulated" in welcome.content
        await scene.press(scene.first, challenge, "B2")
        assert "Last move: B2" in scene.text(challenge)
        assert f"{scene.second.mention} to move" in scene.text(challenge)


async def test_the_leaderboard_comes_from_games_that_were_played(tmp_path):
    async with opened(tmp_path) as scene:
        leaderboard = text_of(await scene.slash(scene.first, "ttt leaderboard"))
        ranked = [scene.second.mention, scene.first.mention, scene.third.mention]
        assert re.findall(r"(<@\d+>) · rating", leaderboard) == ranked
    games = audit(f"sqlite:///{tmp_path / 'demo.db'}")
    assert len([game for game in games if game["winner"]]) == 8


async def test_every_command_is_answered(tmp_path):
    """A fault is answered too, but it logs an error, which fails any test."""
    async with opened(tmp_path) as scene:
        names = scene.administrator.available_commands(scene.server.channel)
        assert {"tictactoe", "ttt puzzle", "ttt-settings", "ttt-mod ban"} <= set(names)
        for name in names:
            takes_member = name.split()[-1] in ("end", "remove", "ban", "unban")
            options = {"member": scene.third} if takes_member else {}
            answer = await scene.administrator.slash(scene.server.channel, name, **options)
            assert text_of(answer.response.message), name


async def test_the_computer_replies_in_every_mode(tmp_path):
    async with opened(tmp_path) as scene:
        for mode in MODES:
            board = await scene.slash(scene.third, "tictactoe", level="master", mode=mode)
            await scene.press(scene.third, board, "B2 B2" if mode == "ultimate" else "B2")
            game = await scene.env.bot.game.fetch_game(board.interaction_metadata.id)
            assert len(game.moves) == 2
            assert f"{scene.third.mention} to move" in scene.text(board)


async def test_the_manual_s_extension_finds_the_accounts_old_enough(tmp_path, monkeypatch):
    (tmp_path / "duels.py").write_text(snippets.DUELS, "utf-8")
    monkeypatch.syspath_prepend(tmp_path)
    async with opened(tmp_path, ["duels"]) as scene:
        board = await scene.slash(scene.third, "duel", rival=scene.administrator)
        assert f"{scene.third.mention} to move" in text_of(board)


async def test_an_extension_that_refuses_everyone_leaves_the_opening_whole(tmp_path, monkeypatch):
    refuses_everyone = snippets.DUELS.replace("days=7", "days=7000")
    (tmp_path / "strict.py").write_text(refuses_everyone, "utf-8")
    monkeypatch.syspath_prepend(tmp_path)
    async with opened(tmp_path, ["strict"]) as scene:
        assert len(await scene.env.bot.game.fetch_results()) == 8
        await scene.press(scene.first, scene.challenge, "B2")
        assert "a week old" in text_of(scene.last_message(scene.first))
