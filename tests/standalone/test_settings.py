"""`.env` as people save it, and the mistakes that they make in it."""

import logging
import shutil
from pathlib import Path

import pytest

from tests.standin.payloads import TOKEN
from tictactoe_bot.errors import SetupError
from tictactoe_bot.standalone import credentials, envfile, logs, settings

ENV_TEXT = (
    f"# für den Bot\nDISCORD_TOKEN={TOKEN}\nMOVE_SECONDS=30\nDATABASE_URL=sqlite:///café.db\n"
)
ENCODINGS = "utf-8", "utf-8-sig", "utf-16-le", "utf-16-be"
SECRET = "s3cretS3cretS3cretS3cretS3cret_x"


@pytest.fixture(autouse=True)
def env(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in (*settings.SETTING_NAMES, "TOKEN", "BOT_TOKEN", "DISCORD_BOT_TOKEN"):
        monkeypatch.delenv(name, raising=False)
        monkeypatch.delenv(name.lower(), raising=False)
    monkeypatch.setattr("sys.stdin", None)
    return tmp_path / ".env"


def read_token():
    return credentials.get_or_ask_for_token(settings.load_settings().discord_token, verify=None)


def saved_as(text, encoding):
    """Encode `text`. UTF-16 gets a byte-order mark, as Windows PowerShell 5's `>` writes one."""
    mark = "\ufeff" if encoding.startswith("utf-16") else ""
    return (mark + text).encode(encoding)


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ENCODINGS)
def test_utf_8_and_marked_utf_16_are_read_with_any_line_ends(env, encoding, newline):
    env.write_bytes(saved_as(ENV_TEXT.replace("\n", newline), encoding))
    assert settings.load_settings() == settings.Settings(
        TOKEN, "sqlite:///café.db", move_seconds=30
    )


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be", "utf-32", "cp1252"])
def test_any_other_encoding_is_named(env, encoding):
    env.write_bytes(ENV_TEXT.encode(encoding))
    with pytest.raises(SetupError, match="Save the file as UTF-8"):
        settings.load_settings()


def test_a_comment_in_a_code_page_and_another_program_s_long_value_do_no_harm(env):
    env.write_bytes('# für mich\nKEY="one\ntwo three"\nMOVE_SECONDS=30'.encode("cp1252"))
    assert settings.load_settings().move_seconds == 30


@pytest.mark.parametrize(
    "line",
    [
        'DISCORD_TOKEN="{}"',
        "DISCORD_TOKEN='{}' # mine",
        "DISCORD_TOKEN=“{}”",
        "export DISCORD_TOKEN={}",
        "  DISCORD_TOKEN = {}  ",
        "DISCORD_TOKEN=Bot {}",
        "DISCORD_TOKEN=<{}>",
        'DISCORD_TOKEN="<Bot {}>"',
        "DISCORD_TOKEN=[{}]",
        "DISCORD_TOKEN=your-token-here\nDISCORD_TOKEN={}\nMOVE_SECONDS=\nDATABASE_URL=''",
    ],
)
def test_ways_to_write_the_token(env, line):
    env.write_text(line.format(TOKEN), "utf-8")
    assert read_token() == TOKEN
    assert settings.load_settings().move_seconds == 120


def test_a_line_that_powershell_appended_is_named(env):
    env.write_bytes(b"MOVE_SECONDS=30\r\n" + f"DISCORD_TOKEN={TOKEN}\r\n".encode("utf-16-le"))
    with pytest.raises(SetupError, match=r"Line 2 .* not UTF-8"):
        read_token()


def test_the_environment_wins_unless_it_is_empty(env, monkeypatch):
    env.write_text(ENV_TEXT, "utf-8")
    monkeypatch.setenv("MOVE_SECONDS", "45")
    monkeypatch.setenv("DISCORD_TOKEN", "")
    assert (settings.load_settings().move_seconds, read_token()) == (45, TOKEN)
    assert TOKEN not in repr(settings.load_settings())


@pytest.mark.parametrize(
    ("name", "content", "named"),
    [
        (".env.txt", f"DISCORD_TOKEN={TOKEN}", ".env.txt"),
        (".env", f"TOKEN={TOKEN}", "has TOKEN="),
        (".env", f"discord_token={TOKEN}", "has discord_token="),
        (".env", f"DISCORD_TOKEN={SECRET}", "client secret"),
        (".env", "DISCORD_TOKEN=123456789012345678", "application ID"),
        (".env", f"DISCORD_TOKEN={'ab' * 32}", "public key"),
        (".env", f"DISCORD_TOKEN={TOKEN} oops", "space"),
        (".env", "DISCORD_TOKEN=<the token>", "placeholder"),
        (".env", "DISCORD_TOKEN=<>", "placeholder"),
        pytest.param(".env", f"DISCORD_TOKEN={TOKEN * 100}", "too long", id="a long token"),
        pytest.param(".env", f"\nDISCORD_TOKEN={TOKEN * 1000}", "Line 2 .* 8192", id="a long line"),
        pytest.param(".env", f"DISCORD_TOKEN={TOKEN}\n" * 2000, "over 64 KB", id="a large file"),
        (".env", f"# mine\n\n{TOKEN}\n", "Line 3"),
        (".env", f"DISCORD_TOKEN: {TOKEN}", "Line 1"),
        (".env", f'DISCORD_TOKEN="{TOKEN}', "Line 1"),
    ],
)
def test_a_near_miss_is_named_without_its_secret(env, name, content, named):
    env.with_name(name).write_text(content)
    with pytest.raises(SetupError, match=named) as caught:
        read_token()
    assert TOKEN not in str(caught.value)
    assert SECRET not in str(caught.value)


def test_the_example_s_placeholder_is_named(env):
    shutil.copy(Path(__file__).parents[2] / ".env.example", env)
    with pytest.raises(SetupError, match=r"(?s)placeholder.*tictactoe demo"):
        read_token()


@pytest.mark.parametrize(
    "line",
    [
        "MOVE_SECONDS=0",
        "MOVE_SECONDS=2m",
        "INVITE_SECONDS=86401",
        f"INVITE_SECONDS={TOKEN}",
        "LOG_LEVEL=loud",
        "METRICS_PORT=70000",
        "SHARD_COUNT=-1",
        "SHARD_IDS=0",
        "SHARD_IDS=2\nSHARD_COUNT=2",
        "SHARD_IDS=1-0\nSHARD_COUNT=2",
        "SHARD_IDS=,\nSHARD_COUNT=2",
        "EXTENSIONS=./bets.py",
        'DATABASE_URL="sqlite:///C:\\new\\t.db"',
    ],
)
def test_a_bad_setting_is_named(env, line):
    env.write_text(line)
    with pytest.raises(SetupError, match=f"^{line.partition('=')[0]} ") as caught:
        settings.load_settings()
    assert TOKEN not in str(caught.value)


def test_a_file_that_never_ends(env):
    env.symlink_to("/dev/zero")
    with pytest.raises(SetupError, match="over 64 KB"):
        settings.load_settings()


@pytest.mark.parametrize(("given", "level"), [("WARN", "WARNING"), ("critical", "CRITICAL")])
def test_a_log_level_may_be_warn_or_in_lower_case(env, given, level):
    env.write_text(f"LOG_LEVEL={given}")
    assert settings.load_settings().log_level == level


@pytest.mark.parametrize("given", ["FATAL", "fatal"])
def test_fatal_is_not_a_log_level(env, given):
    env.write_text(f"LOG_LEVEL={given}")
    with pytest.raises(SetupError) as caught:
        settings.load_settings()
    assert str(caught.value) == "LOG_LEVEL has to be one of DEBUG, INFO, WARNING, ERROR, CRITICAL."


def test_lists_are_read_and_misspellings_named(env):
    env.write_text("SHARD_COUNT=8\nSHARD_IDS=5, 0-2\nEXTENSIONS=a, b.c\nMOVE_SECOND=5\nMINE=1")
    assert settings.load_settings().shard_ids == (0, 1, 2, 5)
    assert settings.load_settings().extensions == ("a", "b.c")
    assert settings.find_misspelt_names() == {"MOVE_SECOND": "MOVE_SECONDS"}


@pytest.mark.parametrize("encoding", ENCODINGS)
@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("# für mich|MOVE_SECONDS=30", "# für mich|MOVE_SECONDS=30|DISCORD_TOKEN={}"),
        (
            "# für mich||DISCORD_TOKEN=old|MOVE_SECONDS=30",
            "# für mich|DISCORD_TOKEN={}|MOVE_SECONDS=30",
        ),
        ("DISCORD_TOKEN=old|MOVE_SECONDS=30", "DISCORD_TOKEN={}|MOVE_SECONDS=30"),
    ],
)
def test_saving_the_token_keeps_the_other_lines(env, before, after, encoding):
    env.write_bytes(saved_as(before.replace("|", "\r\n"), encoding))
    envfile.save(env, "DISCORD_TOKEN", TOKEN)
    text = env.read_text({"utf-16-le": "utf-16", "utf-16-be": "utf-16"}.get(encoding, encoding))
    assert text.splitlines() == after.format(TOKEN).split("|")
    assert envfile.read(env) == {"MOVE_SECONDS": "30", "DISCORD_TOKEN": TOKEN}
    assert env.stat().st_mode & 0o777 == 0o600


def test_tokens_are_kept_out_of_the_log():
    error = OSError("POST /api/v10/webhooks/1/aW50ZXJhY3Rpb24/messages/@original")
    record = logging.LogRecord("x", 40, "", 0, "Bot %s", (TOKEN,), (OSError, error, None))
    line = logs._RedactingFormatter(TOKEN).format(record)
    assert "Bot <token>" in line
    assert "/webhooks/1/<token>/messages" in line
