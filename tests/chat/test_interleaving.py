"""Whatever order things happen in, the rules hold and every press gets its answer."""

import asyncio
import shutil
from tempfile import TemporaryDirectory

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tests.audit import audit, grid_of, moves_of
from tests.databases import rows
from tests.standin.guard.sitecustomize import point_discord_at
from tests.standin.payloads import ADA, LIN, SAM
from tests.standin.server import Discord
from tests.world import Clock, World

ACTIONS = ["move"] * 12 + ["burst", "stale", "control", "challenge", "wait", "restart"]
steps = st.lists(
    st.tuples(st.sampled_from(ACTIONS), st.sampled_from([ADA, LIN, SAM]), st.integers(0, 999)),
    min_size=40,
    max_size=60,
)


@settings(
    max_examples=20,
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
@given(steps=steps, mode=st.sampled_from(["classic", "vanishing", "five"]))
def test_the_rules_hold_in_any_order_of_events(empty_database, steps, mode):
    with TemporaryDirectory() as folder:
        url = f"sqlite:///{shutil.copy(empty_database, folder)}"
        asyncio.run(play_out(url, steps, mode))


async def play_out(url, steps, mode):
    """Carry out the steps on a new bot, checking after each one, and then audit the database."""
    clock = Clock()
    seen_ids = {}
    before = {}
    async with Discord(clock) as discord:
        point_discord_at(discord.port)
        async with World(discord, url, clock) as world:
            boards = [await world.start(ADA, opponent=LIN, mode=mode)]
            for action, member, number in steps:
                board = boards[number % len(boards)]
                live = [button["custom_id"] for button in board.buttons if not button["disabled"]]
                live = [
                    button_id
                    for button_id in live
                    if "review" not in button_id and "challenge" not in button_id
                ]
                old = seen_ids.setdefault(board.id, [f"ttt:move:{board.id - 1}:0"])
                old += live
                squares = board.free or old
                if action == "move":
                    mover = next((m for m in (ADA, LIN, SAM) if f"{m}> to move" in board.text), 0)
                    await world.press(mover or member, board, squares[number % len(squares)])
                elif action == "burst":
                    for index, presser in enumerate((ADA, LIN, SAM, member)):
                        await discord.press(
                            presser, board, squares[(number + index) % len(squares)]
                        )
                    await world.settle()
                elif action in ("stale", "control"):
                    ids = old if action == "stale" else live[-1:] or old
                    answer = await world.press(member, board, ids[number % len(ids)])
                    for question in answer.messages:
                        if "Yes, resign" in question.controls:
                            await world.press(member, question, "Yes, resign")
                elif action == "challenge":
                    answer = await world.command(member, "tictactoe", mode=mode)
                    boards += [message for message in answer.messages if message.squares]
                elif action == "wait":
                    await world.wait(number % 400)
                else:
                    await world.restart(after=number)
                before = check_step(url, boards, before, restarted=action == "restart")
        assert all(exchange.response_type for exchange in discord.exchanges.values())
        assert discord.violations == []
    audit(url)


def check_step(url, boards, before, restarted):
    """Check the games against their earlier rows and their boards. Return the rows, by id."""
    now = {game["id"]: game for game in rows(url, "ttt_games")}
    for game_id, old in before.items():
        new = now[game_id]
        assert new["moves"].startswith(old["moves"])
        if old["ending"] or restarted:
            assert all(new[key] == old[key] for key in ("ending", "winner", "moves", "x_change"))
    newest = {game["message_id"]: game for game in now.values() if not game["rematch_id"]}
    for board in boards:
        game = newest[board.id]
        unplayed = game["ending"] and len(moves_of(game)) < 2
        assert board.grid == ("" if unplayed else grid_of(game))
        assert board.is_over == bool(game["ending"])
    return now
