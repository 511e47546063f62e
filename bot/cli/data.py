"""The commands that copy, restore and erase what is stored."""

from datetime import datetime
from pathlib import Path

from ..errors import SetupError
from ..standalone import settings, terminal
from ..store import backups, purge, transfer


def backup(file: Path | None) -> None:
    """Write a copy of the SQLite database, with no name to a dated file in this folder."""
    file = file or backups.unused_name(Path("tictactoe.db"), _today())
    backups.backup(settings.load().database, file)
    print(f"Backed up to {file}.")


def restore(file: Path) -> None:
    """Replace the SQLite database with a backup."""
    kept = backups.restore(settings.load().database, file, f"replaced-{_today()}")
    print(f"Restored {file}." + (f" The database that it replaced is now {kept}." if kept else ""))


def copy(url: str) -> None:
    """Copy the SQLite database into PostgreSQL."""
    games = transfer.copy(settings.load().database, url)
    print(f"Copied everything (games: {games}). Now point DATABASE_URL at the new database.")


def erase_server(server_id: int) -> None:
    """Show what is stored about a server, and erase it after a yes."""
    url = settings.load().database
    found = purge.count(url, server_id)
    if not found:
        purge.finish(url)
        print(f"Nothing is stored about server {server_id}.")
        return
    print(f"Stored about server {server_id}:", *(f"  {k}: {n}" for k, n in found.items()), sep="\n")
    terminal.accept_any_bytes()
    try:
        answer = terminal.ask("Erase it all? This can't be undone. Type yes: ")
    except EOFError:
        answer = ""
    if answer.lower() not in ("yes", "y"):
        raise SetupError("Nothing was erased.")
    purge.erase(url, server_id)
    print("Erased. Backups still hold it, and boards already posted stay in Discord.")


def _today() -> str:
    return f"{datetime.now():%Y-%m-%d}"
