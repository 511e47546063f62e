"""What holds for a database of any released format, once it is migrated."""

import sqlite3
from contextlib import closing

import pytest
from sqlalchemy.exc import DBAPIError

from tests.databases import count_in_files, create, migrate_as_released, names_in, rows, run_sql
from tests.mocked import Chat
from tests.released.conftest import check_survival
from tests.standin.payloads import GUILD
from tests.store.test_shared import host_upgrades
from tests.world import World
from tictactoe_bot.cli import main
from tictactoe_bot.errors import SetupError
from tictactoe_bot.store.engine import sqlite_path

pytestmark = pytest.mark.parametrize("saved_format", ["0001", "0006", "0009"])

on_both = pytest.mark.parametrize("saved_url", ["sqlite", "postgres"], indirect=True)
on_sqlite = pytest.mark.parametrize("saved_url", ["sqlite"], indirect=True)


@pytest.fixture
def url(saved_url, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("DATABASE_URL", saved_url)
    return saved_url


@on_both
def test_every_name_gets_the_prefix_and_the_old_ones_are_free_for_a_host(saved, url, tmp_path):
    create(url)
    assert {name[:4] for name in names_in(url)} == {"ttt_"}
    host_upgrades(url, tmp_path)
    check_survival(saved, url)


@on_both
def test_a_host_s_own_revision_beside_ours_stays(saved, url):
    run_sql(url, "INSERT INTO alembic_version VALUES ('00c0ffee')")
    check_survival(saved, url)
    assert run_sql(url, "SELECT * FROM alembic_version") == [("00c0ffee",)]


@on_both
def test_the_owner_is_asked_for_a_format_that_a_host_overwrote(saved, saved_format, url):
    run_sql(url, "UPDATE alembic_version SET version_num = '00c0ffee'")
    with pytest.raises(SetupError, match=f"second row.*{saved_format}"):
        create(url)
    run_sql(url, f"INSERT INTO alembic_version VALUES ('{saved_format}')")
    check_survival(saved, url)


@on_both
def test_its_dump_restored_beside_today_s_tables_is_not_ignored(saved_format, url):
    create(url)
    run_sql(url, "CREATE TABLE games (id INT)")
    run_sql(url, "CREATE TABLE rungs (guild_id INT, mode TEXT, rung INT, members INT)")
    run_sql(url, f"CREATE TABLE alembic_version AS SELECT '{saved_format}' AS version_num")
    with pytest.raises(SetupError, match="into an empty database"):
        create(url)


@on_both
def test_earlier_releases_do_not_start_on_the_migrated_database(url):
    """Release 1.0.0 tries its own migration, which has to fail.

    Releases 1.1.0 and 1.2.0 stop at a database that has `ttt_commands` but no `games`.
    """
    create(url)
    with pytest.raises(DBAPIError, match="games_behind"):
        migrate_as_released(url, "0001")
    assert names_in(url) & {"ttt_commands", "games"} == {"ttt_commands"}


@on_sqlite
def test_its_backup_restores(saved, url, monkeypatch):
    assert main(["backup", "saved.db"]) == 0
    monkeypatch.setenv("DATABASE_URL", "sqlite:///restored.db")
    create("sqlite:///restored.db")
    assert main(["restore", "saved.db"]) == 0
    check_survival(saved, "sqlite:///restored.db")


@on_sqlite
def test_it_is_copied_to_postgres(saved, url, postgres_url):
    assert main(["copy", postgres_url]) == 0
    check_survival(saved, postgres_url)


@on_both
def test_purge_counts_its_games_and_changes_nothing_before_a_yes(saved, url, monkeypatch, capsys):
    games = saved["games"]
    before = names_in(url)
    monkeypatch.setattr("tictactoe_bot.standalone.terminal.ask", lambda _: "no")
    assert main(["purge", str(GUILD)]) == 1
    in_server = [game for game in games if game["guild_id"] == GUILD]
    assert f"games: {len(in_server)}\n" in capsys.readouterr().out
    assert names_in(url) == before


@on_sqlite
async def test_rows_that_its_release_erased_are_removed_from_the_file(url, discord, clock):
    member = 987_654_321_987_654_321
    with closing(sqlite3.connect(sqlite_path(url), isolation_level=None)) as connection:
        connection.execute("PRAGMA secure_delete = OFF")
        connection.execute("INSERT INTO opt_outs VALUES (1), (?), (2)", [member])
        connection.execute("DELETE FROM opt_outs WHERE user_id = ?", [member])
        connection.execute(
            "INSERT INTO rivals VALUES (1, ?, 1, 1, 0, 0), (0, 1, 1, 1, 0, 0)", [member]
        )
        connection.execute("DELETE FROM rivals WHERE high_id = ?", [member])
    assert count_in_files(url, member)
    async with World(discord, url, clock):
        assert count_in_files(url, member) == 0
    assert {"user_id": 1} in rows(url, "ttt_opt_outs")


@on_both
async def test_its_results_come_in_order_and_before_new_ones(saved, chat):
    games = saved["games"]
    played = [game for game in games if game["ending"] in ("line", "tie", "time", "resigned")]
    played.sort(key=lambda game: (game["ended_at"], game["id"]))
    assert len(played) >= 5

    await chat.win(1001, 1002)
    *old, new = await chat.cog.fetch_results()
    assert [result.game_id for result in old] == [game["id"] for game in played]
    assert new.winner_id == 1001
    cursors = [result.cursor for result in (*old, new)]
    assert cursors == sorted(set(cursors))
    for result, game in zip(old, played, strict=True):
        has_changes = {game["x_change"], game["o_change"]} != {None}
        assert result.rated == (has_changes and game.get("remark") != "pair_limit")
        assert result.ended_at.timestamp() * 1000 == game["ended_at"]


@on_both
async def test_its_rematches_name_the_game_before(saved, url, clock):
    games = saved["games"]
    first, second, *_ = sorted(game["id"] for game in games if game["ending"] == "line")
    run_sql(url, f"UPDATE games SET rematch_id = {second} WHERE id = {first}")
    async with Chat(url, clock) as chat:
        game = await chat.cog.fetch_game(second)
    assert game.result.previous_id == first
