"""Every message reads properly and fits its place, in every language."""

import re
import subprocess
import sys
from dataclasses import replace
from unicodedata import bidirectional, category, east_asian_width

import pytest
from babel.messages import pofile
from discord import Locale

import tictactoe_bot
from tests.locales.screens import games, screens
from tests.standin.message import check
from tests.standin.payloads import ADA, GROUP_DM, LIN, MANAGER, MODERATOR, SAM, V2, Place
from tests.standin.process import answer
from tictactoe_bot import locales
from tictactoe_bot.chat.views.board import board_view
from tictactoe_bot.chat.views.faces import Appearance
from tictactoe_bot.game.refusals import Why
from tictactoe_bot.locales import LOCALES, language, placeholders
from tictactoe_bot.standalone import registration

CODES = list(locales.LANGUAGE_NAMES)
TRANSLATED_CODES = [code for code in CODES if code != "en"]
PHONE_COLUMNS = 40


def catalogue(filename):
    """Read the template or a catalogue as it is on disk, broken translations included."""
    with (LOCALES / filename).open("rb") as file:
        return pofile.read_po(file)


def template_ids():
    """Return the id of every message in the template."""
    return {message.id for message in catalogue("messages.pot") if message.id}


def translated_ids(code):
    """Return the ids of the messages for which a catalogue has any translation."""
    return {message.id for message in catalogue(f"{code}.po") if message.id and any(message.string)}


def columns(text):
    """Return how wide a text is. An accent takes no column, and an East Asian character two."""
    visible = [character for character in text if category(character) not in ("Mn", "Cf")]
    return sum(2 if east_asian_width(character) in "WF" else 1 for character in visible)


def test_every_locale_of_discord_has_a_language():
    assert {path.stem for path in LOCALES.glob("*.po")} == set(TRANSLATED_CODES)
    english = {locale.value for locale in Locale if locales.code_of(locale.value) == "en"}
    assert english == {"en-US", "en-GB"}


@pytest.mark.parametrize("code", TRANSLATED_CODES)
def test_a_language_is_marked_and_none_of_it_is_unusable(code):
    assert {message.id for message in locales.read_catalogue(code) if message.id} == translated_ids(
        code
    )
    assert "Model-translated" in catalogue(f"{code}.po").header_comment


@pytest.mark.parametrize("code", TRANSLATED_CODES)
def test_translations_keep_their_placeholders_and_have_every_plural_form(code):
    assert any(code in (locale.value, locale.value.partition("-")[0]) for locale in Locale)
    messages = catalogue(f"{code}.po")
    for message in list(messages)[1:]:
        english = message.id[1] if message.pluralizable else message.id
        forms = message.string if message.pluralizable else [message.string]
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
    lines = [line for line in catalogue("messages.pot") if "board line" in str(line.auto_comments)]
    assert len(lines) > 20
    for line in lines:
        if line.pluralizable:
            singular, plural = line.id
            text = language(code).ngettext(singular, plural, 3)
        else:
            text = language(code).gettext(line.id)
        assert columns(text.format(**values)) <= PHONE_COLUMNS, text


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
    dutch = locales._compiled.__wrapped__("nl")  # not through the cache
    assert dutch.gettext("Resign") == "Opgeven"
    for english in ("Back", "{member} wins", "Next", "Review"):
        assert dutch.gettext(english) == english


def test_a_locale_with_no_catalogue_gets_its_language_or_english():
    assert language("ar").gettext("Resign") == "Resign"
    assert language("es-419").gettext("Resign") == language("es-ES").gettext("Resign") != "Resign"


def texts(screen):
    """Return every block of text in a screen, which is a layout or a plain string."""
    if isinstance(screen, str):
        return [screen]
    return [getattr(item, "content", "") for item in screen.walk_children()]


def follows_a_name_with_no_letter_between(text):
    """Return whether a number or a name follows a name with no left-to-right letter between.

    By Unicode's rules, a name in Hebrew would reverse the order of the two.
    """
    for after_name in re.findall(r"<@\d+>(?=(.*))", text):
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
        for text in texts(screen):
            assert not follows_a_name_with_no_letter_between(text), text


async def test_these_screens_and_the_commands_use_every_message(world, monkeypatch):
    english_catalogue = language("en").catalogue
    used = set()

    def spy(translate):
        def record_and_translate(message, *plural_and_count):
            used.add(message)
            return translate(message, *plural_and_count)

        return record_and_translate

    async def translate(_, string, *__):
        used.add(string.message)

    monkeypatch.setattr(english_catalogue, "gettext", spy(english_catalogue.gettext))
    monkeypatch.setattr(english_catalogue, "ngettext", spy(english_catalogue.ngettext))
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
    singulars = {key if isinstance(key, str) else key[0] for key in template_ids()}
    assert singulars - used == set()


async def test_commands_are_localised_but_keep_their_names(world, discord):
    await registration.register(world.bot)  # the stand-in holds commands to their limits
    translated = {code: translated_ids(code) for code in TRANSLATED_CODES}

    def check_text(node, key):
        expected = {
            locale.value
            for locale in Locale
            if node[key] in translated.get(locales.code_of(locale.value), ())
        }
        assert node.get(f"{key}_localizations", {}).keys() == expected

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
    def translated(code, english):
        return language(code).gettext(english)

    place = Place(guild_locale="fr", locale="ja")
    board = await world.start(ADA, place, opponent=LIN)
    assert board.controls[0] == translated("fr", "Cancel")
    assert (await world.press(1, board, "A1")).private == translated("ja", Why.NOT_YOUR_GAME.value)
    await world.command(ADA, "ttt-settings", MANAGER, language="tr")
    assert translated("tr", "Leaderboard") in (await world.show(ADA, "ttt leaderboard", place)).text
    await world.wait(303)
    assert translated("tr", "Challenge back") in board.controls
    in_private = await world.start(LIN, replace(GROUP_DM, locale="ru"), opponent=ADA)
    assert in_private.controls[0] == translated("ru", "Cancel")
    not_a_community = await world.start(7, Place(guild=5, locale="de"), opponent=LIN)
    assert not_a_community.controls[0] == translated("de", "Cancel")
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
    for code, name in locales.LANGUAGE_NAMES.items():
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
    for game in games(code):
        if game.ending and game.both_moved and min(game.seats.x, game.seats.o) < 0:
            lines = board_view(game, Appearance({})).to_components()[0]["components"][0]
            result = lines["content"].splitlines()[1]
            assert "·" not in result
            assert language(code).gettext("A former player") not in result


async def test_a_list_has_its_language_s_comma(world):
    board = await world.start(ADA, Place(locale="ja"), opponent=LIN, mode="ultimate")
    await world.play(board, ADA, ADA, "B2 B2")
    await world.press(LIN, board, "A1")
    assert "A1 O、B2 X" in board.alt_text
    assert not set(",.") & set(board.alt_text)
