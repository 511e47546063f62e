"""One database for the game and for a host that has tables and migrations of its own."""

import pytest
from alembic import command, config
from sqlalchemy import inspect

from tests.databases import create, names_in, on_both, run_sql
from tests.mocked import Chat
from tests.standin.payloads import ADA, LIN
from tictactoe_bot.errors import SetupError
from tictactoe_bot.store.engine import make_engine, sqlite_path, transaction

pytestmark = on_both

HOST_ENV = """
from alembic import context
context.configure(connection=context.config.attributes["connection"])
context.run_migrations()
"""
# The host has a revision and tables with the same names as the game's in an earlier format.
HOST_MIGRATION = """
from alembic import op
revision, down_revision = "0001", None
def upgrade():
    for name in ("games", "rungs", "records", "servers", "counters", "commands"):
        op.execute(f"CREATE TABLE {name} AS SELECT 7 AS host_value")
"""


@pytest.fixture
def sqlite_url(tmp_path):
    """The URL of a SQLite file that does not exist yet."""
    return f"sqlite:///{tmp_path}/host.db"


def host_upgrades(url, folder):
    """Run a host's own Alembic migration on the database."""
    (folder / "versions").mkdir(exist_ok=True)
    (folder / "env.py").write_text(HOST_ENV)
    (folder / "versions/0001.py").write_text(HOST_MIGRATION)
    with transaction(make_engine(url)) as connection:
        settings = config.Config(attributes={"connection": connection})
        settings.set_main_option("script_location", str(folder))
        command.upgrade(settings, "head")


@pytest.mark.parametrize("first", ["host", "game"])
async def test_a_host_with_alembic_shares_the_database_in_either_order(url, clock, tmp_path, first):
    if first == "game":
        create(url)
    for wins in (1, 2):
        host_upgrades(url, tmp_path)
        async with Chat(url, clock) as chat:
            await chat.win(ADA, LIN)
            assert f"{wins} win" in (await chat.show(ADA, "ttt stats")).text
        clock.seconds += 100
    for name in ("games", "commands"):
        assert run_sql(url, f"SELECT * FROM {name}") == [(7,)]
    assert run_sql(url, "SELECT * FROM alembic_version") == [("0001",)]


def test_every_table_and_index_has_the_prefix(url):
    create(url)
    assert {name[:4] for name in names_in(url)} == {"ttt_"}


@pytest.mark.parametrize(
    "host_sql",
    ["CREATE TABLE TTT_Games (title TEXT)", "CREATE VIEW ttt_records AS SELECT 1 AS one"],
)
def test_a_database_with_a_clashing_table_is_refused_untouched(url, host_sql):
    def contents():
        if url.startswith("sqlite"):
            return sqlite_path(url).read_bytes()
        return inspect(make_engine(url)).get_table_names()

    run_sql(url, host_sql)
    before = contents()
    with pytest.raises(SetupError, match="belongs to another program"):
        create(url)
    assert contents() == before
