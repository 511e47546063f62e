"""Finds the bot's token, names the usual mistakes, and asks for one in a terminal."""

import os
import re
from collections.abc import Callable
from getpass import getpass

from ..errors import SetupError, TokenError
from . import envfile, terminal
from .settings import env_file

ADVICE = """\
To get a token, open https://discord.com/developers/applications, choose New Application,
then Bot, then Reset Token. It goes in .env in this folder, as DISCORD_TOKEN=<the token>.
To try the game without Discord, run: tictactoe play"""

MOST_TRIES = 20

_AROUND = "\"'<>[]{}();, "  # people leave an example's punctuation around the real token
_MISTAKES = {
    r"(?s).{300,}": "is far too long to be a token",
    r".*\x16.*": "got Ctrl-V as a character. At this prompt, paste with a right-click",
    r"(?i).*(your[-_ ].*token|token[-_ ].*here).*|[a-z_ -]{0,12}token|\.*": (
        "is still the example's placeholder"
    ),
    r"[0-9]{17,20}": "is the application ID, not the bot's token",
    r"[0-9a-f]{64}": "is the public key, not the bot's token",
    r"[\w-]{32}": "looks like the OAuth2 client secret, not the bot's token",
    r"(?s).*[^!-~].*": "has a space or an unusual character in it",
}


def obtain(given: str, check: Callable[[str], None]) -> str:
    """Return the token. If `given` is none, ask for one that passes `check`, and save it."""
    try:
        return usable(given)
    except TokenError as error:
        return replace(TokenError(f"{error}\n{ADVICE}"), check)


def usable(given: str) -> str:
    """Return the token in the setting, or raise TokenError, which says where to look."""
    if not given:
        where = f"in the environment or in {env_file()}"
        raise TokenError(f"DISCORD_TOKEN is not set {where}. {_near_miss()}".strip())
    try:
        return clean(given)
    except TokenError as error:
        raise TokenError(f"{error} {_source()}") from None


def replace(problem: TokenError, check: Callable[[str], None]) -> str:
    """Ask for a token that passes `check`, and save it. With nobody to ask, raise `problem`."""
    if not terminal.is_interactive():
        raise problem from None
    print(f"{problem}\n")
    token = _ask(check)
    envfile.save(env_file(), "DISCORD_TOKEN", token)
    print(f"Saved the token in {env_file()}.")
    if os.environ.get("DISCORD_TOKEN", "").strip():
        print("DISCORD_TOKEN is in the environment too, and would win next time. Remove it there.")
    return token


def clean(text: str) -> str:
    """Return the token in `text`, or raise TokenError if it is plainly something else."""
    token = re.sub(r"(?i)^bot\s+", "", text.strip().strip(_AROUND)).strip(_AROUND)
    for pattern, mistake in _MISTAKES.items():
        if re.fullmatch(pattern, token):
            raise TokenError(f"DISCORD_TOKEN {mistake}.")
    return token


def _ask(check: Callable[[str], None]) -> str:
    for _ in range(MOST_TRIES):
        try:
            if text := getpass("Paste the token and press Enter (it will not show): ").strip():
                token = clean(text)
                check(token)
                return token
        except TokenError as error:
            print(error)
        except (EOFError, UnicodeError):
            break
    raise SetupError("\nNo token was given.")


def _source() -> str:
    lines = envfile.lines_of(env_file(), "DISCORD_TOKEN")
    if os.environ.get("DISCORD_TOKEN", "").strip() or not lines:
        return "It comes from the environment."
    advice = f", which overrides line {lines[-2]}. Keep only one" if len(lines) > 1 else ""
    return f"It comes from line {lines[-1]} of {env_file()}{advice}."


def _near_miss() -> str:
    path = env_file()
    if len(envfile.lines_of(path, "DISCORD_TOKEN")) > 1:
        return _source()
    for name in envfile.read(path):
        if name != "DISCORD_TOKEN" and re.fullmatch(r"(?i)[a-z_-]{0,20}token", name):
            return f"{path} has {name}=, which has to be DISCORD_TOKEN=."
    for name in ("TOKEN", "BOT_TOKEN", "DISCORD_BOT_TOKEN"):
        if os.environ.get(name):
            return f"The environment has {name}, which has to be DISCORD_TOKEN."
    for name in (".env.txt", "env.txt", "env"):
        if path.with_name(name).is_file():
            return f"There is a file {name} here, which has to be named exactly .env."
    return ""
