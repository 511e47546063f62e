"""What a host can do with the cog."""

import asyncio
import dataclasses
import re
from typing import get_args

import pytest
from discord import app_commands

from tests.audit import audit
from tests.core.misere import Misere
from tests.databases import on_both, rows
from tests.mocked import Chat
from tests.snippets import ROOT
from tests.standin.payloads import ADA, BOT, GUILD, HERE, KIM, LIN, MANAGER, MODERATOR, SAM, Place
from tests.standin.process import until
from tests.standin.server import Fault
from tictactoe_bot import (
    GameInfo,
    Level,
    Mode,
    ModeStats,
    Pace,
    Refused,
    Result,
    Standing,
    TicTacToeCog,
    locales,
)
from tictactoe_bot.chat.api_types import CancelReason, EndReason, First, Period
from tictactoe_bot.chat.commands.challenge import FIRST
from tictactoe_bot.chat.views.status import VOID_REASONS
from tictactoe_bot.core.levels import LEVELS
from tictactoe_bot.core.modes import MODES
from tictactoe_bot.game.clock import PACES
from tictactoe_bot.game.ending import RESULTS, Reason
from tictactoe_bot.game.ratings import PERIODS
from tictactoe_bot.game.refusals import RefusalReason, Why
from tictactoe_bot.locales.names import CommandNames


async def arrange_game(world, **options):
    """Start a game between Ada and Lin with `start_game`. Return the game and its board."""
    game = await world.cog.start_game(HERE.channel, ADA, LIN, **options)
    return game, world.discord.messages[game.message_id]


@on_both
async def test_a_host_s_challenge_is_a_whole_game_with_its_note(world, duel, events):
    exchange, game = await duel(
        ADA, LIN, mode="classic", note=f"For <@{SAM}> @everyone", rematch=False
    )
    (board,) = exchange.messages
    assert game == GameInfo(
        id=exchange.id,
        guild_id=GUILD,
        channel_id=HERE.channel,
        message_id=board.id,
        mode="classic",
        level=None,
        x_id=ADA,
        o_id=LIN,
        note=f"For <@{SAM}> @everyone",
        state="waiting",
        result=None,
        moves=(),
        cancel_reason=None,
    )
    assert board.pinged == {LIN}
    assert events == []
    await world.play(board, ADA, LIN, "A1 A2")
    assert events == [("start", game.id)]
    assert (await world.cog.fetch_game(game.id)).state == "playing"
    await world.restart()
    await world.play(board, ADA, LIN, "B1 B2 C1")
    assert game.note in board.text
    assert board.controls == ["Review"]
    assert SAM not in board.listed
    assert (
        "can't have a rematch" in (await world.press(ADA, board, f"ttt:rematch:{game.id}")).private
    )
    game = await world.cog.fetch_game(game.id)
    assert game.state == "finished"
    assert game.result.winner_id == ADA
    assert game.result.rated is True
    with pytest.raises(dataclasses.FrozenInstanceError):
        game.state = "waiting"


@pytest.mark.parametrize(
    "before",
    [
        lambda interaction: interaction.response.defer(),
        lambda interaction: interaction.response.defer(ephemeral=True),
        lambda interaction: interaction.response.send_message("One moment", ephemeral=True),
    ],
)
async def test_after_any_first_response_the_board_is_public_pings_once_and_can_be_edited(
    world, duel, before
):
    exchange, game = await duel(ADA, LIN, before)
    (board,) = [message for message in exchange.undeleted_messages if message.squares]
    assert board.private is False
    assert board.id == game.message_id
    assert [message.pinged for message in exchange.undeleted_messages if message.pinged] == [{LIN}]
    await world.wait(303)
    assert "expired" in board.text
    assert "channel_edit" not in world.discord.calls


async def test_a_refusal_is_raised_in_the_member_s_language_with_nothing_sent(world, duel, url):
    await world.command(LIN, "ttt challenges", allow=False)
    exchange, refusal = await duel(ADA, LIN, place=Place(locale="de"))
    text = locales.language("de").gettext(Why.OPTED_OUT.value).format(member=f"<@{LIN}>")
    assert str(refusal) == text
    assert refusal.reason == "opted_out"
    world.clock.fire_timers()
    await world.settle()
    assert exchange.response_type is None
    assert rows(url, "ttt_games") == []


async def test_a_board_that_discord_rejects_is_a_refusal_and_no_event(
    world, discord, duel, events, url
):
    discord.faults["callback"].append(Fault(404, 10062))
    _, refusal = await duel(ADA, level="easy")
    assert refusal.reason == "not_posted"
    assert rows(url, "ttt_games") == []
    assert events == []


@pytest.mark.parametrize(
    "wrong",
    [
        {"mode": "chess"},
        {"pace": 5},
        {"first": "you"},
        {"level": ""},
        {"note": "a\nb"},
        {"note": "a" * 101},
        {"note": "a\ud83d"},
    ],
)
async def test_a_wrong_argument_to_challenge_is_named(duel, wrong):
    exchange, error = await duel(ADA, LIN, **wrong)
    (argument,) = wrong
    assert type(error) is ValueError
    assert str(error).split()[0] == argument
    assert exchange.response_type is None


@pytest.mark.parametrize(
    ("given", "named"),
    [((1, ADA, ADA), "x and o"), ((1, ADA, BOT), "o must"), (("here", ADA, LIN), "channel")],
)
async def test_a_wrong_argument_to_start_game_is_named(world, given, named):
    with pytest.raises(ValueError, match=named):
        await world.cog.start_game(*given)


@on_both
@pytest.mark.parametrize(("squares", "winner"), [("", LIN), ("A1", ADA)])
async def test_whoever_does_not_turn_up_loses_an_unrated_game(world, events, url, squares, winner):
    await world.command(LIN, "ttt challenges", allow=False)
    game, board = await arrange_game(world, note="Round 1")
    assert game.state == "playing"
    assert board.pinged == {ADA, LIN}
    assert board.controls == ["Resign"]
    assert (await world.press(LIN, board, f"ttt:decline:{game.id}")).private
    await world.play(board, ADA, LIN, squares)
    await world.assert_runs_out_in(board, 300)
    await world.settle()
    result = (await world.cog.fetch_game(game.id)).result
    assert result.winner_id == winner
    assert result.reason == "time"
    assert result.rated is False
    assert "never moved" in board.text
    assert "Round 1" in board.text
    assert events == [("start", game.id), ("end", game.id)]
    assert "Round 1" not in (await world.show(ADA, "ttt games")).text
    await world.play(board, ADA, LIN, "Rematch Rematch")
    assert "Round 1" not in board.text
    assert len(audit(url)) == 2


async def test_an_arranged_game_that_is_played_is_rated_and_passes_no_limit(world):
    boards = [(await arrange_game(world, mode="classic"))[1] for _ in range(11)]
    await world.play(boards[-1], ADA, LIN, "A1 A2 B1 B2 C1")
    assert await world.cog.fetch_stats(GUILD, LIN) == (ModeStats("classic", None, 0, 1, 0, 0, 895),)


@pytest.mark.parametrize("fault", [Fault(403, 50013), Fault(404, 10003), Fault(503)])
async def test_a_game_that_cannot_be_posted_is_not_left_behind(world, discord, events, url, fault):
    discord.faults["post"].append(fault)
    with pytest.raises(Refused, match="couldn't post"):
        await arrange_game(world)
    await world.wait(3600)
    assert rows(url, "ttt_games") == []
    assert events == []


async def test_a_ban_holds_for_an_arranged_game(world):
    await world.command(SAM, "ttt-mod ban", MODERATOR, member=LIN)
    with pytest.raises(Refused) as caught:
        await arrange_game(world)
    assert caught.value.reason == "opponent_banned"


async def test_cancelling_updates_the_board_once_and_leaves_a_result_alone(world, discord, events):
    game, board = await arrange_game(world)
    for _ in range(2):
        assert (await world.cog.cancel_game(game.id)).state == "cancelled"
    assert "no result" in board.text
    assert discord.calls.count("channel_edit") == 1
    await world.win(ADA, SAM)
    assert (await world.cog.cancel_game(events[-1][1])).state == "finished"
    assert await world.cog.cancel_game(5) is None
    assert await world.cog.fetch_game(5) is None
    assert [name for name, _ in events] == ["start", "cancel", "start", "end"]


async def test_each_game_has_one_of_end_and_cancel(world, events, url):
    await world.press(LIN, await world.start(ADA, opponent=LIN), "Cancel")
    await world.start(SAM)
    await world.start(KIM, level="easy")
    board = await world.win(1, 2)
    await world.play(board, 1, 2, "Rematch Rematch")
    (await world.start(3, opponent=4)).deleted = True
    await world.play(await world.start(5, opponent=6), 5, 6, "A1 B2")
    await world.start(5, opponent=7)
    await world.cog.forget(5)
    await world.command(ADA, "ttt-mod end", MODERATOR, member=KIM)
    await world.wait(1000)
    await world.settle()
    last = sorted(game_id for name, game_id in events if name != "start")
    assert last == [game["id"] for game in rows(url, "ttt_games")]
    assert [name for name, _ in events].count("start") == 4


async def test_the_leaderboard_is_a_tuple_of_standings(world):
    for _ in range(5):
        await world.win(ADA, LIN)
    first, second = await world.cog.fetch_leaderboard(GUILD, mode="classic")
    assert first == Standing(1, ADA, 1250, 5, 0, 0)
    assert second.user_id == LIN
    assert await world.cog.fetch_leaderboard(GUILD, mode="five") == ()


async def test_a_seat_check_runs_for_every_seat_and_for_nothing_else(world):
    seen = []

    @world.cog.seat_check
    async def note_it(interaction, game):
        await world.cog.fetch_game(game.id)  # so it is in no transaction
        seen.append((interaction.user.id, game.state, game.x_id, game.o_id))

    board = await world.start(ADA)
    await world.press(LIN, board, "A1")
    await world.press(SAM, board, "A1")
    await world.play(board, ADA, LIN, "A1 A2 B1 B2 C1")
    await world.play(board, LIN, ADA, "Rematch Rematch")
    waiting = [(ADA, ADA, None), (LIN, ADA, None), (LIN, LIN, ADA), (ADA, LIN, ADA)]
    assert seen == [(member, "waiting", x, o) for member, x, o in waiting]
    world.cog.remove_seat_check(note_it)
    await world.start(SAM)
    assert len(seen) == 4


@pytest.mark.logs_errors
@pytest.mark.parametrize(
    ("error", "text"),
    [
        (app_commands.CheckFailure("{No} @everyone"), "{No} @everyone"),
        (app_commands.CheckFailure("No \ud83d"), "No ?"),
        (KeyError(1), "went wrong"),
    ],
)
async def test_a_check_that_raises_refuses_the_seat_in_private(world, url, caplog, error, text):
    board = await world.start(ADA, opponent=LIN)

    @world.cog.seat_check
    async def refuse(interaction, game):
        raise error

    for exchange in (await world.press(LIN, board, "A1"), await world.command(SAM, "tictactoe")):
        assert text in exchange.private
    assert [game["accepted_at"] for game in rows(url, "ttt_games")] == [None]
    assert ("KeyError" in caplog.text) == isinstance(error, KeyError)


async def test_a_slow_check_costs_no_answer_and_holds_up_no_other_press(world, discord, clock):
    board = await world.start(ADA, opponent=LIN)
    go_on = asyncio.Event()
    waiting = []

    @world.cog.seat_check
    def slow_check(interaction, game):  # a plain function may return an awaitable
        waiting.append(1)
        return go_on.wait()

    slow = [
        await discord.press(LIN, board, "A1"),
        await discord.command(SAM, "tictactoe", opponent=KIM),
    ]
    await until(lambda: len(waiting) == 2)
    clock.fire_timers(within=2.4)
    await (await discord.press(ADA, board, "B2")).answered.wait()
    await until(lambda: all(exchange.response_type for exchange in slow))
    go_on.set()
    await world.settle()
    (posted,) = slow[1].undeleted_messages
    assert board.grid == "O...X...."
    assert posted.private is False
    assert posted.pinged == {KIM}


async def test_a_subclass_s_interaction_check_covers_commands_and_buttons(url, clock):
    class Picky(TicTacToeCog):
        async def interaction_check(self, interaction):
            if interaction.user.id == KIM:
                await interaction.response.send_message(content="Not you.", ephemeral=True)
            return interaction.user.id == ADA

    async with Chat(url, clock, kind=Picky) as chat:
        board = await chat.start(ADA)
        for member, text in (LIN, "You can't do that here."), (KIM, "Not you."):
            assert (await chat.press(member, board, "A1")).private == text
            assert (await chat.command(member, "ttt help")).private == text


async def test_commands_can_be_renamed_and_left_out(url, clock):
    names = {"tictactoe": "xo", "ttt": "ox", "ttt games": None, "ttt help": "how", "ttt-mod": None}
    names |= {"ttt-cup": None, "Play tic-tac-toe": None}
    async with Chat(url, clock, names=names) as chat:
        assert sorted(command.name for command in chat.bot.tree.get_commands()) == [
            "ox",
            "ttt-settings",
            "xo",
        ]
        board = await chat.show(ADA, "xo", opponent=LIN)
        assert (await chat.press(SAM, board, "A1")).private.endswith("with /xo.")
        assert (
            await chat.command(SAM, "ox board")
        ).private == "You have no open game in this channel."
        helped = (await chat.command(ADA, "ox how")).private
        assert "`/ox board`" in helped
        assert "cup" not in helped.lower()
        assert re.search("/t(?!tt-settings)|/ox games", helped) is None
        assert "/ttt-settings" in (await chat.command(ADA, "ttt-settings", MANAGER)).private
    assert chat.bot.tree.get_commands() == []


@pytest.mark.parametrize("code", locales.LANGUAGE_NAMES)
def test_no_text_points_to_an_old_name_or_to_a_command_that_is_left_out(code):
    commands = "tictactoe", "ttt", "ttt-settings", "ttt-mod", "ttt-cup"
    renamed = locales.language(
        code, CommandNames({name: f"x{n}" for n, name in enumerate(commands)})
    )
    without = locales.language(code, CommandNames(dict.fromkeys(commands)))
    hints = [
        entry.id for entry in locales.read_catalogue("de") if "/t" in str(entry.id) and entry.id
    ]
    assert len(hints) > 10
    for english in hints:
        assert "/x" in renamed.gettext(english)
        assert "/t" not in renamed.gettext(english)
        assert "/" not in without.gettext(english)
        assert bool(without.gettext(english)) == ("/t" not in english.partition("\n")[0])


@pytest.mark.parametrize(
    "names",
    [
        {"chess": "c"},
        {"ttt": "Two words"},
        {"ttt": "tictactoe"},
        {"ttt": 5},
        {"Play tic-tac-toe": "\ud83d"},
    ],
)
def test_a_bad_command_name_is_refused(names):
    with pytest.raises(ValueError, match=r"^names"):
        TicTacToeCog(None, names=names)


@pytest.mark.parametrize(
    ("heading", "kind"), [("reason", RefusalReason), ("cancel_reason", CancelReason)]
)
def test_the_reference_lists_the_reasons_that_the_types_do(heading, kind):
    page = (ROOT / "docs/api.md").read_text()
    table = page[page.index(f"| `{heading}` | |") :].partition("\n\n")[0]
    first_column = " ".join(line.split("|")[1] for line in table.splitlines()[2:])
    assert sorted(re.findall(r"`(\w+)`", first_column)) == sorted(get_args(kind))


def test_the_types_list_the_real_values():
    assert {reason.upper() for reason in get_args(RefusalReason)} <= Why.__members__.keys()
    assert {"classic", "vanishing", "five", "ultimate"} <= set(get_args(Mode)) <= MODES.keys()
    for kind, values in [
        (Level, LEVELS),
        (Pace, PACES),
        (First, FIRST),
        (Period, PERIODS),
        (EndReason, RESULTS),
        (CancelReason, {*Reason, *VOID_REASONS, "unknown"} - {*RESULTS, Reason.VOID}),
    ]:
        assert set(get_args(kind)) == set(values)


async def test_a_mode_that_an_owner_has_added_is_played_and_read(world, duel, monkeypatch):
    monkeypatch.setitem(MODES, "misere", Misere)
    exchange, game = await duel(ADA, LIN, mode="misere")
    await world.play(exchange.messages[0], ADA, LIN, "A1 A2 B1 B2 C1")
    (result,) = await world.cog.fetch_results()
    assert game.mode == "misere"
    assert result.mode == "misere"
    assert result.winner_id == LIN


def test_the_reference_has_every_method_and_field():
    page = (ROOT / "docs/api.md").read_text()
    methods = [name for name in vars(TicTacToeCog) if not name.startswith(("_", "cog_"))]
    assert [name for name in methods if f"{name}(" not in page] == []
    names = [field.name for kind in (GameInfo, Result) for field in dataclasses.fields(kind)]
    assert [name for name in names if f"`{name}`" not in page] == []
