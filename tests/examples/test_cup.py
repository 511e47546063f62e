"""A cup is played out, whatever happens to its games."""

from tests.standin.payloads import ADA, KIM, LIN, MODERATOR, SAM

EXAMPLE = "cup"


def open_boards(discord):
    return [
        message for message in discord.messages.values() if message.squares and not message.is_over
    ]


def last_announcement(discord):
    """Return the text of the last message that has no components."""
    return [message.text for message in discord.messages.values() if not message.components][-1]


async def start_cup(members, *entrants):
    """Enter the members and start the cup, which only the first entrant may do."""
    for member in entrants:
        await members.command(member, "cup join")
    assert "entered first" in (await members.command(entrants[1], "cup start")).private
    await members.command(entrants[0], "cup start")


async def test_a_cup_survives_a_bye_a_tie_a_restart_and_a_no_show(world, discord, example):
    await start_cup(world, ADA, LIN, SAM)
    (board,) = open_boards(discord)
    x, o = board.players
    (has_bye,) = {ADA, LIN, SAM} - {x, o}
    assert f"<@{has_bye}> has a bye" in last_announcement(discord)
    assert board.pinged == {x, o}
    await world.play(board, x, o, "A1 B2 B1 C1 A3 A2 C2 B3 C3")
    (replay,) = open_boards(discord)
    assert replay.players == [o, x]

    await world.bot.remove_cog("cup")  # the result's event is lost
    await world.play(replay, o, x, "A1 A2 B1 B2 C1")
    await world.restart(killed=True)
    (final,) = open_boards(discord)
    assert final.players == [has_bye, o]
    assert "Round 2" in final.text
    assert f"→ <@{o}>" in (await world.show(KIM, "cup bracket")).text
    await world.wait(400)
    await world.settle()
    assert f"<@{o}> takes the cup" in last_announcement(discord)


async def test_a_cancelled_game_is_played_again_and_a_banned_player_goes_out(
    world, discord, example
):
    await start_cup(world, ADA, LIN)
    for action in ("end", "ban"):
        assert len(open_boards(discord)) == 1
        await world.command(KIM, f"ttt-mod {action}", MODERATOR, member=ADA)
        await world.tick()
    assert f"<@{LIN}> takes the cup" in last_announcement(discord)
