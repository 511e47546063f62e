"""A cup is played out, whatever happens to its games."""

from tests.standin.payloads import ADA, KIM, LIN, MODERATOR, SAM

EXAMPLE = "cup"


def live(discord):
    return [each for each in discord.messages.values() if each.squares and not each.is_over]


def said(discord):
    return [each.text for each in discord.messages.values() if not each.components][-1]


async def begin(members, *entrants):
    for member in entrants:
        await members.command(member, "cup join")
    assert "entered first" in (await members.command(entrants[1], "cup start")).private
    await members.command(entrants[0], "cup start")


async def test_a_bye_a_tie_a_restart_and_a_no_show(world, discord, example):
    await begin(world, ADA, LIN, SAM)
    (board,) = live(discord)
    x, o = board.players
    (rested,) = {ADA, LIN, SAM} - {x, o}
    assert (f"<@{rested}> has a bye" in said(discord), board.pinged) == (True, {x, o})
    await world.play(board, x, o, "A1 B2 B1 C1 A3 A2 C2 B3 C3")
    (replay,) = live(discord)
    assert replay.players == [o, x]

    await world.bot.remove_cog("cup")  # the result's event is lost
    await world.play(replay, o, x, "A1 A2 B1 B2 C1")
    await world.restart(killed=True)
    (final,) = live(discord)
    assert (final.players, "Round 2" in final.text) == ([rested, o], True)
    assert f"→ <@{o}>" in (await world.show(KIM, "cup bracket")).text
    await world.wait(400)
    await world.settle()
    assert f"<@{o}> takes the cup" in said(discord)


async def test_a_cancelled_game_is_played_again_and_a_banned_player_goes_out(
    world, discord, example
):
    await begin(world, ADA, LIN)
    for action in ("end", "ban"):
        assert len(live(discord)) == 1
        await world.command(KIM, f"ttt-mod {action}", MODERATOR, member=ADA)
        await world.tick()
    assert f"<@{LIN}> takes the cup" in said(discord)
