"""The table of buttons."""

import re

import pytest

from tests.standin.payloads import ADA, LIN
from tictactoe_bot.chat.commands import routes
from tictactoe_bot.chat.views import buttons


def test_a_second_button_with_the_same_name_is_refused():
    async def new_handler(ctx):
        pass

    with pytest.raises(ValueError, match="Two buttons are named 'share'"):
        routes.by_name([*routes.BUTTONS.values(), routes.Button("share", new_handler)])


def test_the_table_has_exactly_the_buttons_whose_format_is_written_down():
    listing = [line for line in buttons.__doc__.splitlines() if line.startswith("    ")]
    names = re.findall(r"([a-z][a-z-]*?)(?:\[?-MODE]?)?:[A-Z0]", "\n".join(listing))
    assert set(names) == set(routes.BUTTONS)


async def test_a_button_with_no_route_is_answered(chat):
    board = await chat.start(ADA, opponent=LIN)
    answer = await chat.press(ADA, board, "ttt:takeback:1")
    assert "don't recognise that button" in answer.private
