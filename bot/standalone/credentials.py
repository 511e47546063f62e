"""Finds the bot's token, explains the usual mistakes with it, and asks for it in a terminal."""

import os
import re
from collections.abc import Callable
from getpass import getpass

from ..errors import SetupError, TokenError
from . import envfile, terminal
from .settings import env_file_path

TokenVerifier = Callable[[str], None]  # raises TokenError if Discord rejects the token

HOW_TO_GET_A_TOKEN = """\
To get a token, open https://discord.com/developers/applications, choose New Application,
then Bot, then Reset Token. It goes in .env in this folder, as DISCORD_TOKEN=<the token>.
To try the game in a browser, with no token, run: tictactoe demo"""

MAX_PROMPTS = 20

_STRAY_PUNCTUATION = "\"'<>[]{}();, "  # people leave an example's punctuation around the token
# Patterns of text that can't be a token, each with what to tell the owner. The first match wins.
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


def get_or_ask_for_token(setting: str, verify: TokenVerifier) -> str:
    """Return the token in `setting`, the value of DISCORD_TOKEN. If it has none, ask for one."""
    try:
        return token_from_setting(setting)
    except TokenError as error:
        return ask_for_new_token(TokenError(f"{error}\n{HOW_TO_GET_A_TOKEN}"), verify)


def token_from_setting(setting: str) -> str:
    """Return the token in DISCORD_TOKEN's value, or raise a TokenError that says where to look."""
    if not setting:
        message = f"DISCORD_TOKEN is not set in the environment or in {env_file_path()}."
        if hint := _hint_for_missing_token():
            message += f" {hint}"
        raise TokenError(message)
    try:
        return _extract_token(setting)
    except TokenError as error:
        raise TokenError(f"{error} {_describe_token_source()}") from None


def ask_for_new_token(problem: TokenError, verify: TokenVerifier) -> str:
    """Show `problem`, ask for a token that passes `verify`, save it in `.env` and return it.

    If there is no terminal to ask in, raise `problem`.
    """
    if not terminal.is_interactive():
        raise problem from None
    print(f"{problem}\n")
    token = _prompt_until_valid(verify)
    envfile.save(env_file_path(), "DISCORD_TOKEN", token)
    print(f"Saved the token in {env_file_path()}.")
    if _is_token_in_environment():
        print("DISCORD_TOKEN is in the environment too, and would win next time. Remove it there.")
    return token


def _extract_token(text: str) -> str:
    """Strip punctuation and a "Bot " prefix. Raise TokenError if what is left can't be a token."""
    token = text.strip().strip(_STRAY_PUNCTUATION)
    token = re.sub(r"(?i)^bot\s+", "", token)
    token = token.strip(_STRAY_PUNCTUATION)
    for pattern, mistake in _MISTAKES.items():
        if re.fullmatch(pattern, token):
            raise TokenError(f"DISCORD_TOKEN {mistake}.")
    return token


def _prompt_until_valid(verify: TokenVerifier) -> str:
    """Return the first pasted token that passes `verify`, or raise SetupError if none comes."""
    for _ in range(MAX_PROMPTS):
        try:
            pasted = getpass("Paste the token and press Enter (it will not show): ").strip()
            if pasted:
                token = _extract_token(pasted)
                verify(token)
                return token
        except TokenError as error:
            print(error)
        except (EOFError, UnicodeError):
            break
    raise SetupError("\nNo token was given.")


def _is_token_in_environment() -> bool:
    return bool(os.environ.get("DISCORD_TOKEN", "").strip())


def _describe_token_source() -> str:
    """Return a sentence that says where DISCORD_TOKEN's value comes from."""
    path = env_file_path()
    line_numbers = envfile.find_line_numbers(path, "DISCORD_TOKEN")
    if _is_token_in_environment() or not line_numbers:
        return "It comes from the environment."
    source = f"It comes from line {line_numbers[-1]} of {path}"
    if len(line_numbers) > 1:
        return f"{source}, which overrides line {line_numbers[-2]}. Keep only one."
    return f"{source}."


def _hint_for_missing_token() -> str | None:
    """Look for a token that is overridden, misnamed or in the wrong file, and say which it is."""
    path = env_file_path()
    if len(envfile.find_line_numbers(path, "DISCORD_TOKEN")) > 1:
        return _describe_token_source()
    for name in envfile.read(path):
        if name != "DISCORD_TOKEN" and re.fullmatch(r"(?i)[a-z_-]{0,20}token", name):
            return f"{path} has {name}=, which has to be DISCORD_TOKEN=."
    for name in ("TOKEN", "BOT_TOKEN", "DISCORD_BOT_TOKEN"):
        if os.environ.get(name):
            return f"The environment has {name}, which has to be DISCORD_TOKEN."
    for file_name in (".env.txt", "env.txt", "env"):
        if path.with_name(file_name).is_file():
            return f"There is a file {file_name} here, which has to be named exactly .env."
    return None
