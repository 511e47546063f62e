"""What a board shows has reached the disk, and so survives a power cut."""

from itertools import cycle

from tests.standin.payloads import ADA, LIN
from tests.standin.process import BOT, BotProcess, Remote


async def test_every_move_is_flushed_before_it_is_shown(discord, tmp_path, installed):
    trace = tmp_path / "flushes.txt"
    strace = (installed("strace"), "-Dfyq", "--seccomp-bpf", "-o", trace)
    traced_bot = (*strace, "--trace=fsync,fdatasync", *BOT)

    def count_flushes():
        return trace.read_text().count("tictactoe.db-wal>) = 0")

    async with BotProcess(discord, tmp_path, traced_bot) as bot:
        await bot.settle()
        members = Remote(discord)
        board = await members.start(ADA, opponent=LIN)
        flushes_when_shown = []
        discord.on_edit = lambda message: flushes_when_shown.append(count_flushes())
        for member, square in zip(cycle((ADA, LIN)), ["A1", "A2", "B1", "B2", "C1"]):
            before = count_flushes()
            await members.press(member, board, square)
            assert flushes_when_shown.pop() > before
    assert f"<@{ADA}> wins" in board.text


async def test_a_flush_on_macos_empties_the_drive_cache(chat):
    """A full flush takes a system call that Linux lacks, so only the setting can be seen here."""
    setting = await chat.app.db.run(lambda tx: tx.exec_driver_sql("PRAGMA fullfsync").scalar())
    assert setting == 1
