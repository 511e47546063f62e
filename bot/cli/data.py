"""The subcommands that work on the database: `backup`, `restore`, `copy` and `purge`."""

from datetime import date
from pathlib import Path

from ..errors import SetupError
from ..standalone import terminal
from ..standalone.settings import load_settings
from ..store import backups, purge, transfer


def backup(file: Path | None) -> None:
    """Copy the SQLite database to `file`, or by default to a dated file in the working folder."""
    if file is None:
        file = backups.unused_name(Path("tictactoe.db"), _today())
    backups.backup(load_settings().database, file)
    print(f"Backed up to {file}.")


def restore(file: Path) -> None:
    """Replace the SQLite database with the backup in `file`, and keep the old one beside it."""
    replaced_file = backups.restore(load_settings().database, file, f"replaced-{_today()}")
    if replaced_file:
        print(f"Restored {file}. The database that it replaced is now {replaced_file}.")
    else:
        print(f"Restored {file}.")


def copy(postgres_url: str) -> None:
    """Copy the SQLite database into an empty PostgreSQL database."""
    game_count = transfer.copy(load_settings().database, postgres_url)
    print(f"Copied everything (games: {game_count}). Now point DATABASE_URL at the new database.")


def purge_server(server_id: int) -> None:
    """Show what is stored about a server, and erase it if the owner confirms."""
    url = load_settings().database
    row_counts = purge.count(url, server_id)
    if not row_counts:
        purge.finish_erasures(url)  # an earlier purge may have been stopped after its last delete
        print(f"Nothing is stored about server {server_id}.")
        return
    print(f"Stored about server {server_id}:")
    for kind, count in row_counts.items():
        print(f"  {kind}: {count}")
    if not _confirm("Erase it all? This can't be undone. Type yes: "):
        raise SetupError("Nothing was erased.")
    purge.erase(url, server_id)
    print("Erased. Backups still hold it, and boards already posted stay in Discord.")


def _confirm(prompt: str) -> bool:
    """Ask a question, and return whether the answer is yes. The end of input counts as no."""
    terminal.replace_undecodable_input()
    try:
        answer = terminal.ask(prompt)
    except EOFError:
        return False
    return answer.lower() in ("yes", "y")


def _today() -> str:
    """Return the local date, as YYYY-MM-DD."""
    return date.today().isoformat()
