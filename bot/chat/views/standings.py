"""The screens of /ttt stats and /ttt leaderboard."""

from discord import ui

from ...core.levels import LEVELS, has_beaten
from ...core.modes import MODES
from ...game.ratings import PERIODS, RANKED_AFTER, Record
from ...locales import Language
from ...service.leaderboard import Leaderboard
from ...service.members import Stats
from ...store.leaderboards import Entry
from . import buttons, phrases
from .layout import Item, Layout, button, text
from .phrases import SEPARATOR, bold, heading, mention, small


def stats_view(stats: Stats, caller: int, language: Language) -> Layout:
    """Return a member's results against people, the computer and `caller`, and their puzzles."""
    _ = language.gettext
    lines = [heading(_("Stats for {member}").format(member=mention(stats.member)))]
    if not stats.records and not stats.puzzles_solved and not stats.cups_won:
        lines.append(_("No finished games here yet.\nStart one with /tictactoe."))
    if stats.cups_won:
        lines.append("🏆 " + _("Cups won: {count}").format(count=stats.cups_won))
    against_people = {record.mode: record for record in stats.records if not record.level}
    for mode in MODES:
        if mode in against_people:
            lines += _against_people_lines(against_people[mode], language)
    for mode in MODES:
        records = [record for record in stats.records if record.level and record.mode == mode]
        if records:
            lines += _against_computer_lines(mode, records, language)
    lines += _puzzle_lines(stats, language)
    lines.append(_head_to_head_line(stats, caller, language))
    return Layout(text(*lines), members=(stats.member, caller))


def _against_people_lines(record: Record, language: Language) -> list[str]:
    """Return a member's rating and results against other members, in one mode."""
    _ = language.gettext
    title = bold(_(MODES[record.mode].title))
    if record.rated >= RANKED_AFTER:
        title += SEPARATOR + _("rating {rating}").format(rating=record.rating)
    elif record.rated:
        title += SEPARATOR + _("provisional rating {rating}").format(rating=record.rating)
    details = _results(language, wins=record.wins, losses=record.losses, ties=record.ties)
    if record.streak > 1:
        details += SEPARATOR + _("winning streak {count}").format(count=record.streak)
    return [title, f"-# {details}"]


def _against_computer_lines(mode: str, records: list[Record], language: Language) -> list[str]:
    """Return the highest level beaten in one mode, and the results over all of its levels."""
    _ = language.gettext
    lines = [bold(_("{mode} against the computer").format(mode=_(MODES[mode].title)))]
    beaten_levels = [
        record.level
        for record in records
        if has_beaten(mode, record.level, record.wins, record.ties)
    ]
    if beaten_levels:
        highest = max(beaten_levels, key=list(LEVELS).index)
        lines.append("🏆 " + _("Highest level beaten: {level}").format(level=_(LEVELS[highest])))
    totals = _results(
        language,
        wins=sum(record.wins for record in records),
        losses=sum(record.losses for record in records),
        ties=sum(record.ties for record in records),
    )
    lines.append(f"-# {totals}")
    return lines


def _puzzle_lines(stats: Stats, language: Language) -> list[str]:
    """Return how many puzzles a member has solved, and their streak. A zero is left out."""
    _ = language.gettext
    lines = []
    if stats.puzzles_solved:
        lines.append("🧩 " + _("Puzzles solved: {count}").format(count=stats.puzzles_solved))
    if stats.puzzle_streak:
        lines.append(small(_("Puzzle days in a row: {count}").format(count=stats.puzzle_streak)))
    return lines


def _head_to_head_line(stats: Stats, caller: int, language: Language) -> str:
    """Return the caller's results against the member, or "" if there are none."""
    _ = language.gettext
    if not stats.head_to_head or not any(stats.head_to_head):
        return ""
    wins, losses, ties = stats.head_to_head
    return _("{caller} against {member}: {results}").format(
        caller=mention(caller),
        member=mention(stats.member),
        results=_results(language, wins=wins, losses=losses, ties=ties),
    )


def leaderboard_view(leaderboard: Leaderboard, language: Language) -> Layout:
    """Return one page of a leaderboard, with the caller's own place."""
    _ = language.gettext
    lines = [heading(_("Leaderboard"), _(MODES[leaderboard.mode].title))]
    lines += _month_lines(leaderboard, language)
    members = [leaderboard.caller]
    for place, entry in leaderboard.leaders:
        lines += entry_lines(place, entry, language)
        members.append(entry.user_id)
    if not leaderboard.leaders:
        lines.append(_("Nobody is ranked yet."))
    lines += _caller_lines(leaderboard, language)
    lines.append(small(_("Each mode has its own leaderboard.")))
    items = [text(*lines)]
    if leaderboard.page > 0 or leaderboard.more:
        items.append(_page_buttons(leaderboard, language))
    return Layout(*items, members=members)


def _month_lines(leaderboard: Leaderboard, language: Language) -> list[str]:
    """Return which month a leaderboard covers and when it ends. The all-time one has no lines."""
    _ = language.gettext
    if leaderboard.ends_at is None:
        return []
    title = period_title(leaderboard.period, language)
    # Translators: This and the next are about a month.
    template = _("Ends {when}") if leaderboard.period == "month" else _("Ended {when}")
    return [title, small(template.format(when=phrases.relative_time(leaderboard.ends_at)))]


def period_title(period: str, language: Language) -> str:
    """Return the line that says which month a leaderboard covers, and what it ranks by."""
    _ = language.gettext
    return _("{period}, by rating gained").format(period=_(PERIODS[period]))


def entry_lines(place: int, entry: Entry, language: Language) -> list[str]:
    """Return one member's place, score and results. In a month, the score is the rating gained."""
    _ = language.gettext
    if entry.gain is None:
        score = _("rating {rating}").format(rating=f"**{entry.rating}**")
    else:
        score = gain_phrase(entry.gain, language)
    results = _results(language, wins=entry.wins, losses=entry.losses, ties=entry.ties)
    return [f"**{place}.** {mention(entry.user_id)}{SEPARATOR}{score}", f"-# {results}"]


def gain_phrase(gain: int, language: Language) -> str:
    """Return the words for the rating that a member has gained or lost in a month."""
    _ = language.gettext
    # Translators: How much a rating rose or fell in a month, such as +40 or -105.
    return _("change {gain}").format(gain=f"**{gain:+}**")


def _caller_lines(leaderboard: Leaderboard, language: Language) -> list[str]:
    """Return the caller's place, or how many games they need to get one, after a blank line."""
    _ = language.gettext
    caller = mention(leaderboard.caller)
    if leaderboard.own:
        place, entry = leaderboard.own
        if entry.gain is None:
            template = _("{member} is number {place}, with a rating of {rating}.")
        else:
            template = _("{member} is number {place}, with a change of {gain}.")
        gain = f"{entry.score:+}"
        return ["\n" + template.format(member=caller, place=place, rating=entry.rating, gain=gain)]
    if leaderboard.games_needed:
        template = language.ngettext(
            "{member} needs {count} more rated game to be ranked.",
            "{member} needs {count} more rated games to be ranked.",
            leaderboard.games_needed,
        )
        return [
            "\n" + template.format(member=caller, count=leaderboard.games_needed),
            small(_("To get on this list, finish games against other members with /tictactoe.")),
        ]
    return []


def _page_buttons(leaderboard: Leaderboard, language: Language) -> Item:
    """Return the row with Previous and Next."""
    _ = language.gettext
    page = leaderboard.page
    previous_id = _page_id(leaderboard, max(page - 1, 0))
    next_id = _page_id(leaderboard, page + 1)
    return ui.ActionRow(
        button(previous_id, _("Previous"), disabled=page == 0),
        button(next_id, _("Next"), disabled=not leaderboard.more),
    )


def _page_id(leaderboard: Leaderboard, page: int) -> str:
    """Return the id of a button that shows `page`. The ids for all time name no period."""
    period_index = None if leaderboard.period == "all" else list(PERIODS).index(leaderboard.period)
    return buttons.make(f"page-{leaderboard.mode}", leaderboard.caller, page, period_index)


def _results(language: Language, *, wins: int, losses: int, ties: int) -> str:
    """Return results such as "3 wins · 1 tie". A zero is left out."""
    ngettext = language.ngettext
    parts = []
    if wins:
        parts.append(ngettext("{count} win", "{count} wins", wins).format(count=wins))
    if losses:
        parts.append(ngettext("{count} loss", "{count} losses", losses).format(count=losses))
    if ties:
        parts.append(ngettext("{count} tie", "{count} ties", ties).format(count=ties))
    return SEPARATOR.join(parts)
