"""Many games through kills and a misbehaving Discord, then an audit: `python -m bench.soak`.

The seed fixes what each member does and which faults there are, but not how they interleave.
"""

import argparse
import asyncio
import re
import time
from collections import Counter, defaultdict
from contextlib import suppress
from dataclasses import replace
from random import Random
from typing import Any

from bench.driver import Subject, running
from bot.core.modes import MODES, replay
from tests.audit import audit, moves_of
from tests.standin.message import Message
from tests.standin.payloads import ADA, HERE
from tests.standin.server import Exchange, Fault

FAULTS = {
    "lost": Fault(404, 10062),
    "reset": Fault(reset=True),
    "reset after applying": Fault(reset=True, applied=True),
    "late": Fault(stall=3.2),
    "slow": Fault(stall=1),
    "repeated": Fault(502, applied=True),  # discord.py sends it again, and gets 40060
    "rate limited": Fault(429),
    "garbled": Fault(garbled=True, applied=True),
}
WEIGHTS = {"classic": 50, "vanishing": 24, "five": 20, "ultimate": 6}  # long games are rarer


class Soak:
    """Members who play on whatever happens, and a record of all that they were shown."""

    def __init__(self, subject: Subject, games: int, seed: int) -> None:
        self.subject, self.discord, self.seed = subject, subject.discord, seed
        self.to_start = games
        self.events: Counter[str] = Counter()
        self.shown: defaultdict[int, set[tuple[Any, ...]]] = defaultdict(set)
        self.discord.on_edit = self.note

    def note(self, message: Message) -> None:
        """Keep what a board showed: its marks, its last move in ultimate, and its result."""
        if squares := message.squares:
            _, action, game, first, *stamp = squares[0]["custom_id"].split(":")
            result = re.search(r"\*\*(.*)\*\*", message.text)
            last = re.search(r"Last move: (\S+)\.", message.text)
            view = action, int(first), *map(int, stamp or [-1]), message.grid
            self.shown[int(game)].add((*view, last and last[1], result and result[1]))

    async def settled(self, exchange: Exchange, rng: Random) -> None:
        """Wait as a member would, while Discord now and then spoils an answer or repeats itself."""
        if rng.random() < 0.015:
            name = rng.choice(list(FAULTS))
            self.events[name] += 1
            self.discord.faults[rng.choice(["callback"] * 5 + ["token_edit"])].append(FAULTS[name])
        if rng.random() < 0.01:
            self.events["delivered twice"] += 1
            await self.discord.deliver(exchange)
        with suppress(TimeoutError):
            await asyncio.wait_for(exchange.answered.wait(), 3.5)
        if "busy" in exchange.private or "thinking" in exchange.private:
            await asyncio.sleep(0.2)

    async def table(self, number: int) -> None:
        """Play one game after another, among members whom other tables use too."""
        rng = Random(f"{self.seed} {number}")
        place = replace(HERE, channel=number + 1, attach_files=number % 5 == 0)
        while self.to_start > 0:
            x, o = (ADA + member for member in rng.sample(range(300), 2))
            (mode,) = rng.choices(list(MODES), [WEIGHTS.get(mode, 10) for mode in MODES])
            against = rng.choices([{"opponent": o}, {}, {"level": "easy"}], [8, 1, 1])[0]
            start = await self.discord.command(x, "tictactoe", place, mode=mode, **against)
            await self.settled(start, rng)
            if start.original and start.original.squares:
                self.to_start -= 1
                await self.play(start.original, (x, x if "level" in against else o), rng)
            self.discord.exchanges = _recent(self.discord.exchanges)

    async def play(self, board: Message, members: tuple[int, int], rng: Random) -> None:
        """Press until the board shows an ending, or walk away and leave it to the clock."""
        rematch = rng.random() < 0.1
        for _ in range(1000):
            free = [square["custom_id"] for square in board.squares if not square["disabled"]]
            mover = re.search(r"<@(\d+)> to move", board.text)
            member, chance = int(mover[1]) if mover else members[1], rng.random()
            if not free and rematch and "Rematch" in board.controls:
                seated = re.findall(r"<@(\d+)> \(", board.text)  # an onlooker may have taken a seat
                member, free = int(rng.choice(seated)), [board.button_id("Rematch")]
            elif not free or chance < 0.002:
                return
            elif chance < 0.005:
                free = [board.buttons[-1]["custom_id"]]  # decline or resign
            elif chance < 0.03:  # somebody presses at the same moment
                await self.discord.press(rng.choice((*members, 1)), board, rng.choice(free))
            rematch &= "Score" not in board.text
            await self.settled(await self.discord.press(member, board, rng.choice(free)), rng)
        raise AssertionError(f"a board is stuck: {board.text}")

    async def misbehave(self, kill_every: float) -> None:
        """Drop the gateway and kill the bot, until cancelled."""
        rng, next_kill = Random(self.seed), time.monotonic() + kill_every
        while True:
            await asyncio.sleep(0.2)
            if time.monotonic() > next_kill:
                self.events["kills"] += 1
                await self.subject.bot.stop()
                await self.subject.bot.start()
                next_kill = time.monotonic() + kill_every * rng.uniform(0.5, 1.5)
            elif rng.random() < 0.5 / kill_every:
                self.events["dropped gateways"] += 1
                await self.discord.gateway.drop()

    def check_shown(self, games: list[dict[str, Any]]) -> int:
        """Every board ever shown has to be a point in its stored game. Return how many."""
        stored = {game["id"]: game for game in games}
        for game_id, views in self.shown.items():
            game = stored[game_id]
            for action, first, stamp, grid, last, result in views:
                count = len(grid) - grid.count(".") if stamp < 0 else stamp
                moves = moves_of(game)[:count]
                board = replay(game["mode"], moves)
                cells = board.owners if action == "pick" else board.cells[first:][: len(grid)]
                assert len(moves) == count, game
                assert grid == "".join(".XO-"[content] for content in cells), game
                assert last is None or last == board.square_name(moves[-1]), game
                if result:
                    assert game["ending"] and moves == moves_of(game), game
                    winner = {1: game["x_id"], 2: game["o_id"]}.get(game["winner"])
                    who = f"<@{winner}>" if winner != -1 else "Computer"
                    assert result.startswith(who) if winner else "wins" not in result, game
        return sum(map(len, self.shown.values()))


def _recent(exchanges: dict[str, Exchange]) -> dict[str, Exchange]:
    """Bound this process's memory. The tokens that are kept outlast the bot's retries."""
    if len(exchanges) < 60_000:
        return exchanges
    return dict(list(exchanges.items())[-40_000:])


async def main(games: int, seed: int, kill_every: float, database_url: str | None) -> None:
    """Play, audit and print. Anything wrong is an AssertionError."""
    clocks = {"MOVE_SECONDS": 8, "INVITE_SECONDS": 8}
    async with running(DATABASE_URL=database_url, **clocks) as subject:
        soak = Soak(subject, games, seed)
        trouble = asyncio.create_task(soak.misbehave(kill_every))
        await asyncio.gather(*map(soak.table, range(40)))
        assert trouble.cancel(), trouble.exception()
        subject.discord.faults.clear()
        await subject.bot.stop()
        await subject.bot.start()
        await asyncio.sleep(12)  # the abandoned games run out
        await subject.bot.stop()

        stored = audit(database_url or f"sqlite:///{subject.bot.folder}/tictactoe.db")
        boards = soak.check_shown(stored)
        assert all(game["ending"] for game in stored), "a game never ended"
        assert " ERROR " not in subject.bot.log, subject.bot.log[-3000:]
        assert "secret" not in subject.bot.log
        assert set(subject.discord.violations) <= {"a late answer", "a second answer"}
    for key in ("mode", "ending"):
        print(f"{len(stored)} games by {key}: {dict(Counter(game[key] for game in stored))}")
    print(f"Trouble: {dict(soak.events)}")
    rated = sum(game["x_change"] is not None for game in stored)
    print(f"All follow the rules; {rated} rated results and {boards} shown boards match the store.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=10_000)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--kill-every", type=float, default=25, help="seconds, on average")
    parser.add_argument("--database-url", help="an empty database; by default a new SQLite file")
    asyncio.run(main(**vars(parser.parse_args())))
