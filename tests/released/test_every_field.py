"""Every field of a Game is read from the right column, and written to it.

The mapping is written out again here on purpose. A test that took it from store/game_rows.py, or
that only saved a game and read it back, would pass with two columns swapped.
"""

from dataclasses import is_dataclass, replace
from typing import get_args, get_type_hints

import pytest

from tests.databases import create, on_both, rows
from tictactoe_bot.game.game import Game
from tictactoe_bot.store import games, tables
from tictactoe_bot.store.engine import make_engine, transaction

# Each field of a Game, and its column in ttt_games.
GAME_COLUMNS = {
    "id": "id",
    "mode": "mode",
    "variant": "variant",
    "version": "version",
    "moves": "moves",
    "picked_board": "chosen",
    "ping_id": "ping_id",
    "seats.x": "x_id",
    "seats.o": "o_id",
    "seats.challenger": "challenger",
    "seats.level": "level",
    "seats.accepted_at": "accepted_at",
    "clock.per_invite": "invite_clock",
    "clock.per_move": "move_clock",
    "clock.pace": "pace",
    "clock.moved_at": "moved_at",
    "clock.deadline": "deadline",
    "clock.warned": "warned",
    "clock.reminded": "reminded",
    "message.first_game_id": "first_game_id",
    "message.guild_id": "guild_id",
    "message.channel_id": "channel_id",
    "message.locale": "locale",
    "message.bot_in_channel": "joined",
    "message.may_attach": "pictures",
    "message.id": "message_id",
    "message.earlier_id": "earlier_message_id",
    "message.last_press": "last_press",
    "message.shown_version": "shown_version",
    "message.out_of_reach": "out_of_reach",
    "message.due_at": "due_at",
    "message.in_thread": "in_thread",
    "message.token.secret": "token",
    "message.token.expires": "token_expires",
    "message.token.follow_up": "token_follow_up",
    "series.x_wins": "x_score",
    "series.o_wins": "o_score",
    "series.ties": "tie_score",
    "series.offer": "offer",
    "series.next_id": "rematch_id",
    "series.previous_id": "previous_id",
    "series.tie_run": "tie_run",
    "series.offer_mode": "offer_mode",
    "series.called_off": "called_off",
    "host_options.note": "note",
    "host_options.rematch": "rematch",
    "host_options.from_host": "hosted",
    "host_options.prearranged": "arranged",
    "cup.cup_id": "cup_id",
    "cup.cup_name": "cup_name",
    "cup.size": "cup_round",
    "cup.ties": "cup_ties",
    "cup.bracket_id": "cup_message_id",
    "ending.reason": "ending",
    "ending.at": "ended_at",
    "ending.winner": "winner",
    "ending.remark": "remark",
    "ending.x_rating": "x_rating",
    "ending.x_change": "x_change",
    "ending.o_rating": "o_rating",
    "ending.o_change": "o_change",
    "ending.rated": "rated",
    "ending.cursor": "result_cursor",
}

# The fields that are read from the game's server, and their columns in ttt_servers.
SERVER_COLUMNS = {
    "settings.move_seconds": "move_seconds",
    "settings.invite_seconds": "invite_seconds",
    "settings.mode": "mode",
    "settings.level": "level",
    "settings.games_per_channel": "games_per_channel",
    "settings.language": "language",
    "settings.x_mark": "x_mark",
    "settings.o_mark": "o_mark",
    "settings.colour": "colour",
    "settings.channel": "channel",
    "settings.champion_role": "champion_role",
}

# The value that a column gets in every game whose format did not have it.
# `expected_after_migration` adds the columns whose value depends on the game.
ADDED_COLUMNS = {
    # formats 0004 and 0005
    "pace": None,
    "accepted_at": None,
    "earlier_message_id": None,
    "variant": None,
    "remark": None,
    # 0007
    "warned": False,
    "out_of_reach": False,
    "last_press": None,
    # 0008
    "note": None,
    "rematch": True,
    "hosted": False,
    "arranged": False,
    # 0009
    "offer_mode": None,
    "previous_id": None,
    "ping_id": None,
    "reminded": False,
    "called_off": False,
    "tie_run": 0,
    # 0010
    "token_follow_up": False,
    "in_thread": False,
    # 0013
    "cup_id": None,
    "cup_name": None,
    "cup_round": None,
    "cup_ties": None,
    "cup_message_id": None,
}
ADDED_SERVER_COLUMNS = {"channel": None, "champion_role": None}  # 0014

# The games in boards_0006.sql whose last edit was never confirmed. boards_0001.sql has none.
UNCONFIRMED_IN_0006 = {1593540240998400096, 1593540240998400102, 1593540240998400151}
WARNING_LEAD_MS = 21_000  # format 0007 makes a game due at least this long before its deadline

NO_PART = "<its part is None>"  # the value of each field of a missing token, cup or ending

# Two values for each column of ttt_games that can't hold just any text.
VALID_TEXTS = {
    "mode": ("classic", "five"),
    "level": ("easy", "hard"),
    "moves": ("0 3", "4 1 2"),
    "ending": ("line", "resigned"),
}


def field_names(record_type):
    """Return the dotted name of every field of a record type, going into those that are records."""
    names = []
    for name, hint in get_type_hints(record_type).items():
        part_type = get_args(hint)[0] if get_args(hint) else hint  # the Token in `Token | None`
        if hasattr(part_type, "_fields") or is_dataclass(part_type):
            names += [f"{name}.{inner_name}" for inner_name in field_names(part_type)]
        else:
            names.append(name)
    return names


def get_field(record, dotted_name):
    """Return the value of a field such as "message.token.secret", or NO_PART."""
    value = record
    for name in dotted_name.split("."):
        if value is None:
            return NO_PART
        value = getattr(value, name)
    return value


def with_field(record, dotted_name, value):
    """Return a copy of a record, with a field such as "message.token.secret" set to `value`."""
    name, _, inner_name = dotted_name.partition(".")
    if inner_name:
        value = with_field(getattr(record, name), inner_name, value)
    if is_dataclass(record):
        return replace(record, **{name: value})
    return record._replace(**{name: value})


FIELD_NAMES = field_names(Game)


def read_fields(tx, game_id):
    """Read a game as the bot does, and return all of its fields by their dotted names."""
    game = games.get(tx, game_id)
    return {name: get_field(game, name) for name in FIELD_NAMES}


def expected_fields(game_row, server_row):
    """Return the fields that a game stored in these rows should have. `server_row` may be None."""
    fields = {name: game_row[column] for name, column in GAME_COLUMNS.items()}
    fields["moves"] = tuple(int(square) for square in game_row["moves"].split())
    for name in GAME_COLUMNS:
        if name.startswith("message.token.") and game_row["token"] is None:
            fields[name] = NO_PART
        if name.startswith("cup.") and game_row["cup_id"] is None:
            fields[name] = NO_PART
        if name.startswith("ending.") and game_row["ending"] is None:
            fields[name] = NO_PART
    for name, column in SERVER_COLUMNS.items():
        fields[name] = (ADDED_SERVER_COLUMNS | server_row)[column] if server_row else None
    return fields


def expected_cursors(saved_games):
    """Return each result's cursor by its game's id: when it ended, or the last cursor plus one."""
    results = [row for row in saved_games if row["ending"] in ("line", "tie", "time", "resigned")]
    results.sort(key=lambda row: (row["ended_at"], row["id"]))
    cursors = {}
    cursor = 0
    for row in results:
        cursor = max(row["ended_at"], cursor + 1)
        cursors[row["id"]] = cursor
    return cursors


def expected_after_migration(saved_row, saved_format, cursor):
    """Return the row that a saved game should have in the latest format."""
    row = ADDED_COLUMNS | saved_row
    if saved_format < "0007":
        row["shown_version"] = row["version"]
        if row["due_at"] is not None and row["deadline"] is not None:
            row["due_at"] = min(row["due_at"], row["deadline"] - WARNING_LEAD_MS)
    if saved_format == "0006" and row["id"] in UNCONFIRMED_IN_0006:
        # The board is stale and due at once, and goes back to the token that is known to work.
        row["shown_version"] = row["version"] - 1
        row["due_at"] = row["moved_at"]
        row["token"] = row["earlier_token"]
        row["token_expires"] = row["earlier_expires"]
    if saved_format < "0009" and row["pace"] == "daily" and row["ending"] is None:
        row["due_at"] = 1  # at once, so that the bot works out when to remind the player
    has_rating_change = row["x_change"] is not None or row["o_change"] is not None
    row["rated"] = has_rating_change and row["remark"] != "pair_limit"
    row["result_cursor"] = cursor
    return row


def sample_rows(table, valid_texts):
    """Return two rows that differ in every column. Only booleans repeat within a row."""
    first_row = {}
    second_row = {}
    for number, column in enumerate(table.c, start=1):
        if column.name in valid_texts:
            values = valid_texts[column.name]
        elif column.type.python_type is bool:
            values = (False, True)
        elif column.type.python_type is int:
            values = (number, 1000 + number)
        else:
            values = (f"first {column.name}", f"second {column.name}")
        first_row[column.name], second_row[column.name] = values
    return first_row, second_row


GAME_ROW, OTHER_GAME_ROW = sample_rows(tables.games, VALID_TEXTS)
SERVER_ROW, OTHER_SERVER_ROW = sample_rows(tables.servers, valid_texts={})


@pytest.fixture
def tx(url):
    """A transaction on a database that holds GAME_ROW, and SERVER_ROW for either of its servers."""
    create(url)
    with transaction(make_engine(url), patient=True) as tx:
        tx.execute(tables.games.insert(), GAME_ROW)
        for guild_id in (GAME_ROW["guild_id"], OTHER_GAME_ROW["guild_id"]):
            tx.execute(tables.servers.insert(), SERVER_ROW | {"guild_id": guild_id})
        yield tx


def test_every_field_and_every_column_is_listed_here():
    assert sorted(GAME_COLUMNS | SERVER_COLUMNS) == sorted(FIELD_NAMES)
    assert sorted(GAME_COLUMNS.values()) == sorted(tables.games.c.keys())


@pytest.mark.parametrize("saved_format", ["0001", "0006", "0009"])
@pytest.mark.parametrize("saved_url", ["sqlite", "postgres"], indirect=True)
def test_every_field_of_every_saved_game_is_read_as_it_was_saved(saved, saved_format, saved_url):
    servers = {row["guild_id"]: row for row in saved["servers"]}
    cursors = expected_cursors(saved["games"])
    assert len(saved["games"]) > len(cursors) > 0

    create(saved_url)
    migrated_rows = rows(saved_url, "ttt_games")
    with transaction(make_engine(saved_url), patient=True) as tx:
        for saved_row in saved["games"]:
            game_id = saved_row["id"]
            row = expected_after_migration(saved_row, saved_format, cursors.get(game_id))
            assert read_fields(tx, game_id) == expected_fields(row, servers.get(row["guild_id"]))
            games.save(tx, games.get(tx, game_id))
    assert rows(saved_url, "ttt_games") == migrated_rows  # saving them changed nothing


@on_both
def test_changing_one_column_of_the_game_changes_only_its_field(tx):
    for column in GAME_COLUMNS.values():
        row = GAME_ROW | {column: OTHER_GAME_ROW[column]}
        tx.execute(tables.games.update().values(row))
        assert read_fields(tx, row["id"]) == expected_fields(row, SERVER_ROW), column


@on_both
def test_changing_one_column_of_the_server_changes_only_its_field(tx):
    for column in SERVER_COLUMNS.values():
        row = SERVER_ROW | {column: OTHER_SERVER_ROW[column], "guild_id": GAME_ROW["guild_id"]}
        tx.execute(tables.servers.update().filter_by(guild_id=row["guild_id"]).values(row))
        assert read_fields(tx, GAME_ROW["id"]) == expected_fields(GAME_ROW, row), column


@on_both
def test_saving_one_changed_field_changes_only_its_column(tx):
    game = games.get(tx, GAME_ROW["id"])
    other_fields = expected_fields(OTHER_GAME_ROW, SERVER_ROW)
    for name, column in GAME_COLUMNS.items():
        if name == "id":  # it picks the row to save
            continue
        games.save(tx, with_field(game, name, other_fields[name]))
        stored_row = tx.execute(tables.games.select()).mappings().one()
        assert dict(stored_row) == GAME_ROW | {column: OTHER_GAME_ROW[column]}, name
