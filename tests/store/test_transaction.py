"""The store tells a mistake in a query from a failure of the database."""

import pytest
from sqlalchemy import text

from tests.databases import on_both
from tests.standin.payloads import ADA, LIN
from tictactoe_bot.store.database import QueryError

pytestmark = on_both


async def test_bad_sql_is_a_fault_and_not_an_outage(chat):
    with pytest.raises(QueryError, match="no_such_column") as caught:
        await chat.app.db.run(
            lambda tx: tx.execute(text("SELECT no_such_column, :t"), {"t": "secret"})
        )
    assert "secret" not in str(caught.value)
    await chat.start(ADA, opponent=LIN)
