"""`tictactoe play`, `--help` and `--version`."""

import io
import re
import shlex
import signal
import subprocess
import sys

import pytest

from tictactoe_bot.cli import main

X_WINS = b"0\n3\n1\n4\n2\n"


@pytest.fixture
def play(monkeypatch, capsys, tmp_path):
    monkeypatch.chdir(tmp_path)

    def play(typed, *flags):
        monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(typed), "utf-8"))
        assert main(["play", *flags]) == 0
        assert list(tmp_path.iterdir()) == []
        return capsys.readouterr().out

    return play


def test_a_win_ends_with_the_final_board(play):
    output = play(X_WINS)
    assert output.startswith("\n 0 | 1 | 2 \n---+---+---\n 3 | 4 | 5 \n")
    assert " X | 1 | 2 " in output
    assert output.endswith(
        " X | X | X \n---+---+---\n O | O |   \n---+---+---\n   |   |   \n\nPlayer 1 wins\n"
    )


def test_player_two_can_win_and_a_full_board_can_tie(play):
    assert play(b"0\n3\n1\n4\n8\n5\n").endswith("Player 2 wins\n")
    assert play(b"0\n4\n1\n2\n6\n3\n5\n7\n8\n").endswith("It's a tie\n")


@pytest.mark.parametrize(
    ("typed", "why"),
    [
        (b"0", "taken"),
        (b"9", "out of range"),
        (b"-1", "out of range"),
        pytest.param(b"7" * 5000, "out of range", id="thousands of digits"),
        (b"centre", "not a number"),
        (b"1.5", "not a number"),
        ("²".encode(), "not a number"),
        (b"\xff\xfe\x00", "not a number"),
        (b"  ", "empty"),
    ],
)
def test_a_bad_answer_is_explained_and_the_same_player_asked_again(play, typed, why):
    output = play(b"0\n" + typed + b"\n3\n1\n4\n2\n")
    assert why in output
    assert (output.count("Player 1 (X)"), output.count("Player 2 (O)")) == (3, 3)


def test_equals_compares_the_boards_afterwards(play):
    assert play(X_WINS, "--equals").endswith(
        "Final board == a replay of its moves: True\nFinal board == an empty board: False\n"
    )


def test_the_end_of_input_ends_the_game(play):
    assert "No more input" in play(b"0\n")


@pytest.mark.parametrize(
    ("shell", "status", "expected"),
    [
        ("{} < /dev/zero", 1, "a line of over"),
        ("yes | {}", 1, "None of the last 100"),
        ("{} <&-", 0, "No more input"),
        ("{} 0> /dev/null", 0, "No more input"),
    ],
)
def test_an_input_that_is_endless_or_closed(shell, status, expected):
    command = shell.format(shlex.join([sys.executable, "-m", "bot", "play"]))
    done = subprocess.run(command, shell=True, capture_output=True, text=True, timeout=60)
    assert done.returncode == status
    assert expected in (done.stdout + done.stderr).splitlines()[-1]


def test_every_mode_plays_in_a_terminal(play):
    assert play(b"0\n5\n1\n6\n2\n7\n3\n", "--mode", "five").endswith("Player 1 wins\n")
    assert "mark on 0 vanishes" in play(b"0\n4\n1\n2\n6\n3\n", "--mode", "vanishing")
    assert "not in play" in play(b"40\n0\n", "--mode", "ultimate")


def test_the_computer_is_player_two(play):
    assert play(b"0\n1\n3\n", "--level", "master").endswith("Player 2 wins\n")


def test_ctrl_c_leaves_without_a_traceback():
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([sys.executable, "-u", "-m", "bot", "play"], **pipes) as game:
        game.stdout.readline()
        game.send_signal(signal.SIGINT)
        assert (game.wait(30), game.stderr.read()) == (0, b"")


@pytest.mark.parametrize(("flag", "shown"), [("--help", "play"), ("--version", "tictactoe 2.")])
def test_help_and_version_are_printed(capsys, flag, shown):
    with pytest.raises(SystemExit, match="0"):
        main([flag])
    assert shown in capsys.readouterr().out


@pytest.mark.parametrize(
    ("mode", "typed", "ending"),
    [
        ("classic", "a1 A2 1 B2 C1", "Player 1 wins"),
        ("ultimate", "B2/A1 a1/b2 B2/A1 QUIT", "Square 36 is taken.*The game ends here."),
    ],
)
def test_squares_by_name_and_quitting(monkeypatch, capsys, mode, typed, ending):
    monkeypatch.setattr("sys.stdin", io.StringIO(typed.replace(" ", "\n") + "\n"))
    assert main(["play", "--mode", mode]) == 0
    assert re.search(f"(?s){ending}\n$", capsys.readouterr().out)
