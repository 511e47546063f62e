"""A member's stats, and the leaderboard."""

from collections.abc import Iterator

from discord import ui

from ...core.levels import LEVELS, has_beaten
from ...core.modes import MODES
from ...game.ratings import PERIODS, RANKED_AFTER, Record
from ...locales import Language
from ...service.leaderboard import Leaderboard
from ...service.members import Stats
from . import buttons, phrases
from .layout import Layout, button, text
from .phrases import heading


def stats_view(stats: Stats, caller: int, language: Language) -> Layout:
    """Return a member's results against people, the computer and the caller."""
    _ = language.gettext
    member = f"<@{stats.member}>"
    lines = [heading(_("Stats for {member}").format(member=member))]
    if not (stats.records or stats.puzzles_solved):
        lines.append(_("No finished games here yet.\nStart one with /tictactoe."))
    people = {record.mode: record for record in stats.records if not record.level}
    for mode, board in MODES.items():
        if mode in people:
            lines += _summary(_(board.title), people[mode], language)
    lines += _ladder([record for record in stats.records if record.level], language)
    if stats.puzzles_solved:
        lines.append("🧩 " + _("Puzzles solved: {count}").format(count=stats.puzzles_solved))
    if stats.puzzle_streak:
        lines.append("-# " + _("Puzzle days in a row: {count}").format(count=stats.puzzle_streak))
    if stats.head_to_head and any(stats.head_to_head):
        lines.append(
            _("{caller} against {member}: {results}").format(
                caller=f"<@{caller}>",
                member=member,
                results=_results(language, *stats.head_to_head),
            )
        )
    return Layout(text(*lines), members=(stats.member, caller))


def leaderboard_view(board: Leaderboard, language: Language) -> Layout:
    """Return one page of a leaderboard, with the caller's own place."""
    _ = language.gettext
    lines = [heading(_("Leaderboard"), _(MODES[board.mode].title)), *_period(board, language)]
    for place, entry in board.leaders:
        if entry.gain is None:
            rating = _("rating {rating}").format(rating=f"**{entry.rating}**")
        else:
            # Translators: How much a rating rose or fell in a month, such as +40 or -105.
            rating = _("change {gain}").format(gain=f"**{entry.gain:+}**")
        results = _results(language, entry.wins, entry.losses, entry.ties)
        lines.append(f"**{place}.** <@{entry.user_id}> · {rating}\n-# {results}")
    if not board.leaders:
        lines.append(_("Nobody is ranked yet."))
    lines += [*_own_place(board, language), phrases.small(_("Each mode has its own leaderboard."))]
    members = [board.caller, *(entry.user_id for _place, entry in board.leaders)]
    if not (board.page or board.more):
        return Layout(text(*lines), members=members)

    def turn_to(page: int) -> str:
        period = list(PERIODS).index(board.period) or None
        return buttons.make(f"page-{board.mode}", board.caller, page, period)

    pages = ui.ActionRow(
        button(turn_to(max(board.page - 1, 0)), _("Previous"), disabled=not board.page),
        button(turn_to(board.page + 1), _("Next"), disabled=not board.more),
    )
    return Layout(text(*lines), pages, members=members)


def _period(board: Leaderboard, language: Language) -> Iterator[str]:
    _ = language.gettext
    if board.ends_at is not None:
        yield _("{period}, by rating gained").format(period=_(PERIODS[board.period]))
        # Translators: This and the next are about a month.
        words = _("Ends {when}") if board.period == "month" else _("Ended {when}")
        yield phrases.small(words.format(when=phrases.when(board.ends_at)))


def _own_place(board: Leaderboard, language: Language) -> Iterator[str]:
    _, ngettext, member = language.gettext, language.ngettext, f"<@{board.caller}>"
    if board.own:
        place, entry = board.own
        if entry.gain is None:
            words = _("{member} is number {place}, with a rating of {rating}.")
        else:
            words = _("{member} is number {place}, with a change of {gain}.")
        gain = f"{entry.score:+}"
        yield "\n" + words.format(member=member, place=place, rating=entry.rating, gain=gain)
    elif count := board.games_needed:
        yield "\n" + ngettext(
            "{member} needs {count} more rated game to be ranked.",
            "{member} needs {count} more rated games to be ranked.",
            count,
        ).format(member=member, count=count)
        yield phrases.small(
            _("To get on this list, finish games against other members with /tictactoe.")
        )


def _ladder(records: list[Record], language: Language) -> Iterator[str]:
    """Yield, for each mode played against the computer, the highest level beaten."""
    _ = language.gettext
    for mode, board in MODES.items():
        if played := {record.level: record for record in records if record.mode == mode}:
            beaten = [r.level for r in played.values() if has_beaten(mode, r.level, r.wins, r.ties)]
            totals = map(
                sum, zip(*((r.wins, r.losses, r.ties) for r in played.values()), strict=True)
            )
            yield "**" + _("{mode} against the computer").format(mode=_(board.title)) + "**"
            if beaten:
                highest = max(beaten, key=list(LEVELS).index)
                yield "🏆 " + _("Highest level beaten: {level}").format(level=_(LEVELS[highest]))
            yield f"-# {_results(language, *totals)}"


def _summary(title: str, record: Record, language: Language) -> list[str]:
    _ = language.gettext
    first, second = [f"**{title}**"], [_results(language, record.wins, record.losses, record.ties)]
    if record.rated >= RANKED_AFTER:
        first.append(_("rating {rating}").format(rating=record.rating))
    elif record.rated:
        first.append(_("provisional rating {rating}").format(rating=record.rating))
    if record.streak > 1:
        second.append(_("winning streak {count}").format(count=record.streak))
    return [" · ".join(first), "-# " + " · ".join(second)]


def _results(language: Language, wins: int, losses: int, ties: int) -> str:
    ngettext = language.ngettext
    counts = (
        (wins, ngettext("{count} win", "{count} wins", wins)),
        (losses, ngettext("{count} loss", "{count} losses", losses)),
        (ties, ngettext("{count} tie", "{count} ties", ties)),
    )
    return " · ".join(words.format(count=count) for count, words in counts if count)
