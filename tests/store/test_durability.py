"""What a board shows has reached the disk, and so outlasts a power cut."""

from itertools import cycle

from tests.standin.payloads import ADA, LIN
from tests.standin.process import BOT, BotProcess, Remote


async def test_every_move_is_flushed_before_it_is_shown(discord, tmp_path, installed):
    trace = tmp_path / "flushes.txt"
    strace = installed("strace"), "-Dfyq", "--seccomp-bpf", "-o", trace
    watched = (*strace, "--trace=fsync,fdatasync", *BOT)

    def flushes():
        return trace.read_text().count("tictactoe.db-wal>) = 0")

    async with BotProcess(discord, tmp_path, watched) as bot:
        await bot.settle()
        members = Remote(discord)
        board = await members.start(ADA, opponent=LIN)
        when_shown = []
        discord.on_edit = lambda message: when_shown.append(flushes())
        for member, square in zip(cycle((ADA, LIN)), ["A1", "A2", "B1", "B2", "C1"]):
            before = flushes()
            await members.press(member, board, square)
            assert when_shown.pop() > before
    assert f"<@{ADA}> wins" in board.text


async def test_a_flush_on_macos_empties_the_drive_s_own_cache(chat):
    """That takes a system call which Linux lacks, so only the setting can be seen here."""
    setting = await chat.app.db.run(lambda tx: tx.exec_driver_sql("PRAGMA fullfsync").scalar())
    assert setting == 1
