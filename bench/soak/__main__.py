"""Many games through every kind of trouble, then a judge and an audit: `python -m bench.soak`.

The seed fixes what each member does and which troubles there are, but not how they interleave.
"""

import argparse
import asyncio
import gc
import re
import sys
import time
from collections import Counter
from contextlib import nullcontext
from typing import Any

from bench.driver import running
from bench.soak.judge import OVER, Judge
from bench.soak.players import Players
from bench.soak.troubles import Troubles
from tests.audit import audit, grid_of, moves_of
from tests.standin.proxy import far_away
from tictactoe_bot.core.modes import replay

TURN = 12
EXPECTED = ("a late answer", "a second answer")  # the soak itself provokes these


def check_shown(judge: Judge, games: list[dict[str, Any]]) -> None:
    """Every board ever shown has to be a point in its stored game, and the last one its end."""
    stored = {game["id"]: game for game in games}
    for views in judge.views.values():
        for view in views:
            game, (count, action, first, grid) = stored[view.game], view.position
            if game["mode"] == "ultimate":
                board = replay("ultimate", moves_of(game)[:count])
                cells = board.owners if action == "pick" else board.cells[first:][: len(grid)]
                assert grid == "".join(".XO-"[content] for content in cells), game
            else:
                assert grid == grid_of(game, count), game
            if view.result:
                assert game["ending"] and (count == len(moves_of(game)) or count < 2), game
                winner = {1: game["x_id"], 2: game["o_id"]}.get(game["winner"])
                who = f"<@{winner}>" if winner != -1 else "Computer"
                assert who in view.result if winner else "wins" not in view.result, game
        last = stored[views[-1].game]
        assert last["rematch_id"] in (None, last["previous_id"]), views[-1]


async def main(args: argparse.Namespace) -> int:
    """Play, judge and audit. Return the exit status."""
    started = time.monotonic()
    gc.disable()  # a collection here would be trouble that the judge knows nothing of
    with far_away(args.postgres, args.round_trip) if args.postgres else nullcontext() as url:
        async with running(DATABASE_URL=url, MOVE_SECONDS=TURN, INVITE_SECONDS=TURN) as subject:
            discord = subject.discord
            judge = Judge(TURN, lambda: discord.clock())
            discord.limits.per_channel = 5, 5
            troubles = Troubles(subject, judge, args.postgres, args.seed)
            players = Players(discord, judge, troubles, args.games)
            await asyncio.gather(
                troubles.run(args.every, done=lambda: players.to_start <= 0),
                *(players.table(number, args.seed) for number in range(args.tables)),
            )
            discord.faults.clear()
            await asyncio.sleep(30)  # a late edit may yet land
            for _ in range(TURN + 100):
                if any(
                    views[-1].progress != OVER and not views[-1].patient
                    for views in judge.views.values()
                ):
                    await asyncio.sleep(1)
            breaches = judge.verdict()
            breaches += [f"rule 3, {each}: " for each in discord.violations if each not in EXPECTED]
            breaches += ["rule 3, over the global rate limit: "] * discord.limits.too_fast
            await subject.bot.stop()

            seen = {view.game for views in judge.views.values() for view in views}
            seconds = time.monotonic() - started
            print(f"{len(seen)} games in {seconds:.0f} s, {judge.forfeits} of them lost on time.")
            print(f"An older edit covered a newer board {judge.overwritten} times.")
            print(f"{len(judge.deleted)} boards were deleted.")
            print(f"Trouble: {dict(troubles.counts)}")
            errors = [line for line in subject.bot.log.splitlines() if " ERROR " in line]
            faults = [
                each for each in errors if "unavailable" not in each and "reconnect" not in each
            ]
            if breaches := breaches + [f"a fault: {each}" for each in faults]:
                print(
                    dict(Counter(re.sub(r"\d+ s|:.*", "", each) for each in breaches)),
                    *sorted(breaches)[:: 1 + len(breaches) // 12],
                    sep="\n",
                )
                return 1
            direct = args.postgres or f"sqlite:///{subject.bot.folder}/tictactoe.db"
            stored = audit(direct, clock_was_set=True)
            check_shown(judge, stored)
            assert "secret" not in subject.bot.log
    print(f"Endings: {dict(Counter(game['ending'] for game in stored if game['id'] in seen))}")
    boards = sum(map(len, judge.views.values()))
    print(f"No rule was broken, and every rating and all {boards} shown boards match the store.")
    return 0


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=10_000)
    parser.add_argument("--tables", type=int, default=120, help="games at once")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument(
        "--every", type=float, default=20, help="seconds between troubles, on average"
    )
    parser.add_argument(
        "--postgres", help="an empty database; by default a new SQLite file is used"
    )
    parser.add_argument("--round-trip", type=int, default=20, help="to it, in milliseconds")
    sys.exit(asyncio.run(main(parser.parse_args())))
