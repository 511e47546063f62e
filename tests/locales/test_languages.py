"""Every message in every language."""

import re
import subprocess
import sys
from dataclasses import replace
from itertools import product
from random import Random
from unicodedata import bidirectional, category, east_asian_width

import pytest
from babel.messages import pofile
from discord import Locale

import tictactoe_bot
from tests.core.reference import drawn_small_board
from tests.standin.message import check
from tests.standin.payloads import ADA, GROUP_DM, LIN, MANAGER, MODERATOR, SAM, V2, Place
from tests.standin.process import answer
from tictactoe_bot import locales
from tictactoe_bot.chat.views import personal, phrases, standings
from tictactoe_bot.chat.views.board import board_view
from tictactoe_bot.chat.views.faces import NAMES, Appearance
from tictactoe_bot.chat.views.moderation import (
    bans_view,
    ended_lines,
    remove_question,
    removed_view,
)
from tictactoe_bot.chat.views.notices import accepted, moved_view, ping, resign_question
from tictactoe_bot.chat.views.puzzle import PuzzleScreen, share_view
from tictactoe_bot.chat.views.review import review_view
from tictactoe_bot.chat.views.settings import (
    not_reset_view,
    reset_question,
    reset_view,
    settings_view,
)
from tictactoe_bot.core.levels import LEVELS
from tictactoe_bot.core.modes import MODES, VARIANT_OF, new_board
from tictactoe_bot.core.puzzle import Puzzle, Verdict, judge
from tictactoe_bot.core.review import Review, Slip, SlipReason, review
from tictactoe_bot.game.clock import GameClock
from tictactoe_bot.game.ending import Ending, Remark
from tictactoe_bot.game.ending import Reason as EndReason
from tictactoe_bot.game.game import Game, Series
from tictactoe_bot.game.message import BoardMessage
from tictactoe_bot.game.ratings import Record
from tictactoe_bot.game.refusals import Refused, Why
from tictactoe_bot.game.seats import COMPUTER, FORGOTTEN, OPEN, Seats
from tictactoe_bot.game.settings import ServerSettings, TimeLimits
from tictactoe_bot.locales import LOCALES, language, placeholders
from tictactoe_bot.service.leaderboard import Leaderboard
from tictactoe_bot.service.members import Stats
from tictactoe_bot.service.puzzles import PuzzleState, puzzles
from tictactoe_bot.standalone import registration
from tictactoe_bot.store.leaderboards import Entry
from tictactoe_bot.store.puzzles import Progress

CODES = list(locales.NAMES)
BIG = 2**63 - 1  # the longest that an id can be
EMOJI = f"<a:{'e' * 32}:{BIG}>"


def catalogue(name):
    with (LOCALES / name).open("rb") as file:
        return pofile.read_po(file)


def ids(name):
    """Return the texts in the template, or those that a catalogue has translated."""
    found = list(catalogue(name))[1:]
    return {each.id for each in found if name.endswith(".pot") or any(each.string)}


def test_every_locale_of_discord_has_a_language():
    assert {path.stem for path in LOCALES.glob("*.po")} == set(CODES[1:])
    english = {each.value for each in Locale if locales.code_of(each.value) == "en"}
    assert english == {"en-US", "en-GB"}


@pytest.mark.parametrize("code", CODES[1:])
def test_a_language_is_marked_and_none_of_it_is_unusable(code):
    assert {message.id for message in locales.read(code) if message.id} == ids(f"{code}.po")
    assert "Model-translated" in catalogue(f"{code}.po").header_comment


@pytest.mark.parametrize("code", CODES[1:])
def test_translations_keep_their_placeholders_and_have_every_plural_form(code):
    assert any(code in (each.value, each.value.partition("-")[0]) for each in Locale)
    messages = catalogue(f"{code}.po")
    for message in list(messages)[1:]:
        english, forms = (
            (message.id[1], message.string)
            if message.pluralizable
            else (message.id, [message.string])
        )
        assert all(placeholders(form) == placeholders(english) for form in forms if form), english
        if message.pluralizable:
            assert len(forms) == messages.num_plurals
        for command in re.findall(r"/t[a-z-]+", english):
            assert all(command in form for form in forms if form), english
    rule = language(code).catalogue.plural
    assert {rule(count) for count in (*range(200), 10**6)} == set(range(messages.num_plurals))


@pytest.mark.parametrize("code", CODES)
def test_board_lines_fit_on_a_phone(code):
    values = {"member": "@" + "a" * 7, "when": "x" * 13, "marks": "x" * 13, "mark": "xx"}
    values |= {"square": "B2", "board": "B2", "count": 3, "answer": "B2"}
    lines = [each for each in catalogue("messages.pot") if "board line" in str(each.auto_comments)]
    assert len(lines) > 20
    for line in lines:
        spoken = language(code)
        text = spoken.ngettext(*line.id, 3) if line.pluralizable else spoken.gettext(line.id)
        shown = [each for each in text.format(**values) if category(each) not in ("Mn", "Cf")]
        assert sum(1 + (east_asian_width(each) in "WF") for each in shown) <= 40, text


def test_plural_forms_follow_each_language_s_rule():
    zero = [language(code).ngettext("{count} win", "{count} wins", 0) for code in ("fr", "pt-BR")]
    assert zero == ["{count} victoire", "{count} vitórias"]
    forms = [language("ru").ngettext("{count} win", "{count} wins", n) for n in (1, 2, 5, 11, 21)]
    assert [form.split()[1] for form in forms] == ["победа", "победы", "побед", "побед", "победа"]


def test_what_is_missing_or_broken_falls_back_to_english(tmp_path, monkeypatch):
    monkeypatch.setattr(locales, "LOCALES", tmp_path)
    (tmp_path / "nl.po").write_text(
        'msgid "Resign"\nmsgstr "Opgeven"\n\nmsgid "Back"\nmsgstr ""\n\n'
        'msgid "{member} wins"\nmsgstr "{lid} wint"\n\nmsgid "Next"\nmsgstr "{"\n'
    )
    words = ["Resign", "Back", "{member} wins", "Next", "Review"]
    assert list(map(locales._compiled.__wrapped__("nl").gettext, words)) == ["Opgeven", *words[1:]]


def test_a_locale_with_no_catalogue_gets_its_language_or_english():
    assert language("ar").gettext("Resign") == "Resign"
    assert language("es-419").gettext("Resign") == language("es-ES").gettext("Resign") != "Resign"


def games(code):
    """Games in every state that has words of its own."""
    message, clock = (
        BoardMessage(1, BIG, BIG, code, True, True, id=BIG),
        GameClock(0, 0, deadline=2 * 10**12),
    )
    for mode in MODES:
        board, moves, rng = new_board(mode), [], Random(2)
        while not board.is_over():
            moves.append(rng.choice(board.legal_moves()))
            board.move(board.turn, moves[-1])
        moves = tuple(moves)
        game = Game(1, mode, Seats(BIG, BIG - 1, 1), clock, message)
        yield from (game._replace(moves=moves[:count]) for count in range(len(moves)))
        yield game._replace(moves=moves[:2]).with_clock(warned=True)
        yield game._replace(
            seats=Seats(BIG, OPEN, 1), picked_board=0 if mode == "ultimate" else None
        )
        computer = game._replace(seats=Seats(BIG, COMPUTER, 1, "easy"))
        yield from (computer, computer._replace(moves=moves[:1]))
        yield game._replace(seats=Seats(OPEN, BIG, 2), clock=clock.at_pace("daily"))
        yield game._replace(seats=Seats(BIG, 2, 1, accepted_at=1), clock=clock.at_pace("blitz"))
        yield from (game._replace(id=n).ended(EndReason.LAPSED, 0) for n in (1, 2))
        yield game._replace(variant=VARIANT_OF.get(mode), id=2)
        yield game._replace(id=2, series=Series(previous_id=1))
        yield game._replace(moves=moves[:2]).with_clock(reminded=True)
        yield game._replace(moves=(0, 1, 2, 4, 3, 5, 7, 6) * 7, mode="vanishing")
        yield from (game.ended(EndReason.VOID, 0, 0, remark) for remark in Remark)
        yield game._replace(seats=Seats(BIG, FORGOTTEN, 1)).ended(EndReason.DECLINED, 0)
        tied = game._replace(moves=moves[:2], series=Series(tie_run=1, called_off=True))
        yield tied.ended(EndReason.TIE, 0)
        yield tied._replace(seats=computer.seats).ended(EndReason.TIE, 0)
        yield from (game.ended(reason, 0) for reason in (EndReason.DECLINED, EndReason.WITHDRAWN))
        yield game._replace(moves=tuple(drawn_small_board()), mode="ultimate")
        for remark, winner in product((*Remark, None), (0, 1)):
            yield computer._replace(moves=moves, ending=Ending(EndReason.LINE, 0, winner, remark))
        over = game._replace(moves=moves)
        yield over._replace(ending=Ending(EndReason.LINE, 0, 1, None, 1000, 0, 1000, 0))
        for reason in EndReason:
            played = moves if reason in (EndReason.LINE, EndReason.TIE) else moves[:-1]
            rated = Ending(reason, 0, int(reason is not EndReason.TIE), None, 1000, 100, 1000, -100)
            yield game._replace(id=BIG, moves=played, ending=rated, series=Series(offer=1))
            yield game._replace(seats=Seats(COMPUTER, BIG, 2, "master"), moves=played).ended(
                reason, 0, 1
            )
        yield over._replace(seats=Seats(BIG, FORGOTTEN, 1), id=2).ended(EndReason.TIE, 0)


def screens(code):
    """Every screen, with the longest values that it can hold."""
    spoken, all_games = language(code), list(games(code))
    marks = ServerSettings(86400, 15, "five", "hard", 100, code, EMOJI, EMOJI.replace("e", "f"), 0)
    reasons = [reason for reason in SlipReason if reason is not SlipReason.OPEN_LINE]
    look = Appearance(dict.fromkeys(NAMES, EMOJI))
    for game in all_games:
        yield board_view(game._replace(settings=marks), look)
        yield ping(game._replace(settings=marks), BIG)
        if game.ending and game.moves:
            slips = tuple(Slip(n, 1, 0, 1, why, 2) for n, why in enumerate(reasons * 17, 1))[
                : len(game.moves)
            ]
            full = Review(False, slips[-1], slips[:1], slips)
            yield from (
                review_view(game, full, n + 1, spoken, n % 2, look) for n in range(len(slips))[:6]
            )
            yield review_view(game, full, None, spoken, True, look)
            yield from (
                review_view(game, Review(exact, None, ()), 1, spoken, True, look)
                for exact in (0, 1)
            )
    for moves in (0, 4, 1, 8, 3, 2, 6), (0, 1, 2, 4), (0, 1, 4, 8, 3, 2, 6):
        game = all_games[0]._replace(moves=moves).ended(EndReason.LINE, 0, 1)
        for number in range(len(moves) + 1):
            yield review_view(game, review("classic", moves), number, spoken, True, look)
    for puzzle in puzzles()[:6]:
        solver = PuzzleState(puzzle, Progress(BIG, 30_000, misses=99), 999, marks)
        screen = PuzzleScreen(solver, spoken, True)
        yield from (
            screen.playing(look),
            screen.playing(look, chosen=0),
            share_view(solver, spoken),
        )
        for square in puzzle.board().legal_moves()[:5]:
            yield screen.failed(look, square, judge(puzzle, (), square))
        begun = solver._replace(progress=solver.progress._replace(moves=(0, 1)))
        yield PuzzleScreen(begun, spoken, True).playing(look)
        solved = solver._replace(progress=solver.progress._replace(solved=True))
        yield PuzzleScreen(solved, spoken, False).playing(look)
    tied = solver._replace(puzzle=Puzzle("classic", 1, (0, 4, 1, 2, 6, 3, 5, 7)))
    yield PuzzleScreen(tied, spoken, True).failed(look, 8, Verdict(False, None, True))
    yield "\n".join(ended_lines(99, all_games, spoken))
    yield from (accepted(all_games[0]._replace(settings=marks)), bans_view([BIG] * 999, spoken))
    yield from (remove_question(BIG, spoken), removed_view(BIG, spoken))
    yield from (
        moved_view(all_games[0]._replace(settings=marks)),
        resign_question(all_games[0], spoken),
    )
    mine = [all_games[0]._replace(id=n, seats=Seats(BIG, n, 1)) for n in range(20)]
    yield personal.which_game_question(BIG, mine, spoken)
    yield from (personal.challenges_view(BIG, allowed, spoken) for allowed in (False, True))
    for why in Why:
        boards, numbers = (
            [all_games[0].message] * 10,
            {"limit": 10, "low": 1, "high": 9, "languages": 1},
        )
        yield phrases.refusal(Refused(why, member=BIG, when=BIG, boards=boards, **numbers), spoken)
    records = [
        Record(BIG, BIG, mode, level, 99999, 99999, 99999, 999, rated)
        for rated, mode in enumerate(MODES, 2)
        for level in ("", *LEVELS)
    ]
    for shown in ([], records):
        yield standings.stats_view(
            Stats(BIG, shown, (1, 2, 5), None, len(shown), len(shown)), BIG, spoken
        )
        for period, gain in ("all", None), ("month", 99999), ("last-month", 99999):
            listed = [(99999, Entry(BIG, *[99999] * 4, gain)) for _ in shown[:10]]
            own = listed[0] if listed else None
            page = Leaderboard("five", period, len(shown), listed, True, BIG, own, 3, None, gain)
            yield standings.leaderboard_view(page, spoken)
    ended = [
        all_games[-1]._replace(id=n).ended(EndReason.LINE, 2 * 10**12, n % 3) for n in range(5)
    ]
    yield personal.games_view(BIG, all_games[:50], ended, spoken)
    asked = mine[1]._replace(seats=Seats(1, BIG, 1)), mine[1]._replace(moves=(0,))
    yield from (personal.games_view(BIG, games, [], spoken) for games in ([], asked))
    yield from (
        personal.help_view(spoken, {"ttt": BIG}, "https://a.example", personal.CanUse(*[True] * 3)),
        personal.forgotten_view(spoken),
    )
    yield from (personal.forget_question(BIG, spoken), reset_question(BIG, spoken, False))
    yield from (reset_view(spoken), not_reset_view(spoken))
    yield from (settings_view(each, TimeLimits(1, 2), spoken) for each in (marks, ServerSettings()))


def texts(screen):
    if isinstance(screen, str):
        return [screen]
    return [getattr(each, "content", "") for each in screen.walk_children()]


def follows_a_name_with_no_letter_between(words):
    """By Unicode's rules, a number or a name there would be turned round by a Hebrew name."""
    for after_name in re.findall(r"<@\d+>(?=(.*))", words):
        kinds = map(bidirectional, after_name.replace("<t:", ""))
        if next((kind for kind in kinds if kind in ("L", "EN")), "L") != "L":
            return True
    return False


@pytest.mark.parametrize("code", CODES)
def test_every_screen_keeps_to_discord_s_limits(code):
    for screen in screens(code):
        if isinstance(screen, str):
            check(0, screen, [], {})
        else:
            check(V2, "", screen.to_components(), {"board.png": b""})
            assert "{member}" not in str(screen.to_components())
        for words in texts(screen):
            assert not follows_a_name_with_no_letter_between(words), words


async def test_these_screens_and_the_commands_use_every_message(world, monkeypatch):
    spoken, used = language("en").catalogue, set()

    def spy(translate):
        return lambda *english: used.add(english[0]) or translate(*english)

    async def translate(_, string, *__):
        used.add(string.message)

    monkeypatch.setattr(spoken, "gettext", spy(spoken.gettext))
    monkeypatch.setattr(spoken, "ngettext", spy(spoken.ngettext))
    monkeypatch.setattr(tictactoe_bot.Translator, "translate", translate)
    list(screens("en"))
    board = await world.start(ADA, opponent=LIN)
    await world.play(board, ADA, LIN, "A1 B2")
    (question,) = (await world.press(ADA, board, board.buttons[-1]["custom_id"])).messages
    await world.press(ADA, (await world.show(ADA, "ttt forget")), "No")
    await world.press(ADA, question, question.buttons[0]["custom_id"])
    for name in ("end", "ban", "ban", "unban", "remove"):
        question = await world.show(SAM, f"ttt-mod {name}", MODERATOR, member=LIN)
    await world.press(SAM, question, question.buttons[0]["custom_id"])
    await registration.register(world.bot)
    english = {each if isinstance(each, str) else each[0] for each in ids("messages.pot")}
    assert english - used == set()


async def test_commands_are_localised_but_keep_their_names(world, discord):
    await registration.register(world.bot)  # the stand-in holds commands to their limits
    written = {code: ids(f"{code}.po") for code in CODES[1:]}

    def check_text(node, key):
        having = {
            each.value
            for each in Locale
            if node[key] in written.get(locales.code_of(each.value), ())
        }
        assert node.get(f"{key}_localizations", {}).keys() == having

    def inspect(node):
        assert not node.get("name_localizations")
        check_text(node, "description")
        for choice in node.get("choices", []):
            check_text(choice, "name")
        for option in node.get("options", []):
            inspect(option)

    commands = {command["name"]: command for command in discord.commands}
    check_text(commands.pop("Play tic-tac-toe"), "name")
    for command in commands.values():
        inspect(command)
    classic = commands["tictactoe"]["options"][1]["choices"][0]
    assert (classic["value"], classic["name_localizations"]["de"]) == ("classic", "Klassisch")


async def test_the_board_speaks_the_server_s_language_and_refusals_the_member_s(world):
    def words(code, english):
        return language(code).gettext(english)

    place = Place(guild_locale="fr", locale="ja")
    board = await world.start(ADA, place, opponent=LIN)
    assert board.controls[0] == words("fr", "Cancel")
    assert (await world.press(1, board, "A1")).private == words("ja", Why.NOT_YOUR_GAME.value)
    await world.command(ADA, "ttt-settings", MANAGER, language="tr")
    assert words("tr", "Leaderboard") in (await world.show(ADA, "ttt leaderboard", place)).text
    await world.wait(303)
    assert words("tr", "Challenge back") in board.controls
    in_private = await world.start(LIN, replace(GROUP_DM, locale="ru"), opponent=ADA)
    assert in_private.controls[0] == words("ru", "Cancel")
    not_a_community = await world.start(7, Place(guild=5, locale="de"), opponent=LIN)
    assert not_a_community.controls[0] == words("de", "Cancel")
    await world.command(ADA, "ttt-settings", replace(MANAGER, guild=5), language="en")
    assert (await world.start(ADA, Place(guild=5, locale="de"))).controls[-1] == "Cancel"


def test_a_catalogue_is_kept_only_once_its_language_is_used():
    script = """
import asyncio, sys, discord
opened = []
sys.addaudithook(lambda event, args: event == "open" and opened.append(str(args[0])))
from tictactoe_bot import TicTacToeCog
from tictactoe_bot import locales
locales.language("en-US"), locales.language("es-419"), locales.language("es-ES")
print(*(path[-5:] for path in opened if path.endswith(".po")))
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True).split() == ["es.po"]


async def test_registering_keeps_no_whole_catalogue(world):
    locales._compiled.cache_clear()
    await registration.register(world.bot)
    assert locales._compiled.cache_info().currsize == 0


async def test_the_language_option_is_completed_and_checked(world, discord):
    async def offered(typed):
        place = replace(MANAGER, locale="zh-TW")
        exchange = await discord.type_into(ADA, "ttt-settings", place, language=typed)
        return [choice["value"] for choice in (await answer(exchange)).choices]

    assert (await offered(""))[:2] == ["en", "zh-TW"]
    for code, name in locales.NAMES.items():
        assert await offered(name) == await offered(code) == [code]
    assert await offered("chin") == ["zh-TW", "zh-CN"]
    assert await offered("Klingon") == []
    for typed in ("Deutsch (de)", "GERMAN ", "de"):
        assert (
            "Deutsch" in (await world.command(ADA, "ttt-settings", MANAGER, language=typed)).private
        )
    assert (
        "Español" in (await world.command(ADA, "ttt-settings", MANAGER, language="espanol")).private
    )
    await world.command(ADA, "ttt-settings", MANAGER, language="de")
    which = await world.command(ADA, "ttt-settings", MANAGER, language="chinese", mode="five")
    assert which.private.endswith("these: 简体中文 (zh-CN), 繁體中文 (zh-TW)")
    for typed in ("Klingon", "../messages"):
        refused = await world.command(ADA, "ttt-settings", MANAGER, language=typed, mode="five")
        assert refused.private == Why.BAD_LANGUAGE.value
    shown = (await world.command(ADA, "ttt-settings", MANAGER)).private
    assert "Deutsch" in shown
    assert "Classic (default)" in shown


@pytest.mark.parametrize("code", CODES)
def test_no_label_stands_in_a_name_s_place(code):
    spoken = language(code)
    for game in games(code):
        if game.ending and game.both_moved and min(game.seats[:2]) < 0:
            lines = board_view(game, Appearance({})).to_components()[0]["components"][0]
            result = lines["content"].splitlines()[1]
            assert "·" not in result
            assert spoken.gettext("A former player") not in result


async def test_a_list_has_its_language_s_comma(world):
    board = await world.start(ADA, Place(locale="ja"), opponent=LIN, mode="ultimate")
    await world.play(board, ADA, ADA, "B2 B2")
    await world.press(LIN, board, "A1")
    assert "A1 O、B2 X" in board.alt_text
    assert not set(",.") & set(board.alt_text)
