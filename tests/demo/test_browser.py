"""The demo's own process, played in a real browser."""

from contextlib import asynccontextmanager

import pytest
from playwright.async_api import expect

from tests.demo.process import DemoProcess
from tests.demo.visitor import visit
from tests.snippets import ROOT
from tictactoe_bot.cli.demo import INTRODUCTION


@pytest.fixture
def in_browser(installed, tmp_path):
    """A context manager that yields the demo and its Visitor, and then checks how it stops."""
    chromium = installed("chromium")

    @asynccontextmanager
    async def in_browser(**settings):
        async with DemoProcess(tmp_path, **settings) as demo:
            url = await demo.url()
            async with visit(chromium, url) as visitor:
                yield demo, visitor
                origin = url.partition("#")[0]
                assert [address for address in visitor.requests if origin not in address] == []
                assert await demo.stop() == 0
        lines = [line for line in demo.output.splitlines() if not line.startswith("Time moved")]
        assert lines == INTRODUCTION.format(url=url).splitlines()
        assert list(demo.temporary.iterdir()) == []

    return in_browser


async def pictures_in(message):
    """Return the descriptions of a message's pictures that have loaded. An emoji's is its name."""
    return await message.locator("img").evaluate_all(
        "images => images.filter(image => image.naturalWidth > 0).map(image => image.alt)"
    )


async def test_two_members_play_a_whole_game(in_browser):
    async with in_browser() as (_, visitor):
        await expect(visitor.messages.first).to_contain_text("Discord is simulated")
        await visitor.press("A1")
        for member, square in [("demo-2", "A2"), ("demo-1", "B1"), ("demo-2", "B2")]:
            await visitor.switch_to(member)
            await visitor.press(square)
        await visitor.switch_to("demo-1")
        await visitor.press("C1")
        await expect(visitor.last_board).to_contain_text("@demo-1 wins")
        pictures = await pictures_in(visitor.last_board)
        assert pictures.count("ttt_x") == 3
        assert pictures.count("ttt_o") == 2


async def test_the_computer_replies_at_ultimate(in_browser):
    async with in_browser() as (_, visitor):
        await visitor.use_menu("tictactoe", level="Hard", mode="Ultimate")
        await visitor.press("B2")
        await visitor.press("A1")
        await expect(visitor.last_board).to_contain_text("@demo-1 to move")
        await expect(visitor.last_board).to_contain_text("Resign")  # both sides have moved
        pictures = await pictures_in(visitor.last_board)
        assert len([name for name in pictures if not name.startswith("ttt_")]) == 1


async def test_lines_in_the_terminal_show_a_warning_and_a_loss_on_time(in_browser):
    async with in_browser() as (demo, visitor):
        await visitor.press("A1")
        await visitor.switch_to("demo-2")
        await visitor.press("B2")
        assert await demo.press_enter() == "Time moved on by 99 s. Look at the page."
        await expect(visitor.last_board).to_contain_text("⚠️ Time runs out")
        assert await demo.press_enter() == "Time moved on by 24 s. Look at the page."
        await expect(visitor.last_board).to_contain_text("@demo-2 wins on time")


async def test_a_typed_command_of_an_extension_is_run(in_browser, tmp_path):
    (tmp_path / "work").mkdir()
    (tmp_path / "work/examples").symlink_to(ROOT / "examples")
    async with in_browser(EXTENSIONS="examples.wager") as (_, visitor):
        await visitor.type_line("/bet 40 @demo-3")
        await expect(visitor.last_board).to_contain_text("40 coins each")
        await visitor.use_menu("coins")
        await expect(visitor.messages.last).to_contain_text("🪙 60")


async def test_the_page_can_end_the_demo(installed, tmp_path):
    chromium = installed("chromium")
    async with DemoProcess(tmp_path) as demo, visit(chromium, await demo.url()) as visitor:
        await visitor.page.get_by_text("More", exact=True).click()
        await visitor.page.get_by_role("button", name="End preview session").click()
        assert await demo.wait() == 0
    assert list(demo.temporary.iterdir()) == []
