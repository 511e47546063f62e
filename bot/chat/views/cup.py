"""A cup's screens: its one message, the message that names its winner, and its questions."""

from discord import ButtonStyle, ui

from ... import locales
from ...core.modes import MODES
from ...game.clock import PACES
from ...game.cup import MAX_PLAYERS, MIN_PLAYERS, Cup, CupEnding
from ...game.post import Post
from ...game.refusals import Refused, Why
from ...game.seats import is_member
from ...locales import Language
from ...service.matches import CupState
from . import buttons, phrases
from .bracket import bracket_items
from .layout import MAX_TEXT_LENGTH, Item, Layout, button, text, text_length
from .notices import question
from .phrases import SEPARATOR, bold, heading, mention, small


def cup_view(state: CupState, cannot_post: bool = False) -> Layout:
    """Return a cup's message: at first the list of players, and from its start the bracket.

    `cannot_post`: Discord will not let the bot post the next board.
    """
    cup = state.cup
    language = _language_of(cup)
    lines = [heading(phrases.cup_title(cup.name, language)), small(_rules(cup, language))]
    if cup.ending:
        lines.append(_ending_line(cup, language))
    elif cannot_post:
        lines.append("⚠️ " + phrases.refusal(cannot_send(cup.post, language), language))
    top = text(*lines)

    items = [top]
    if cup.bracket:
        items += bracket_items(state, language, room=MAX_TEXT_LENGTH - text_length(top))
    elif not cup.ending:
        items.append(_entry_list(cup, language))
    if not cup.ending:
        items.append(_controls(cup, language))
    members = [player for player in cup.players if is_member(player)]
    return Layout(*items, colour=cup.settings.colour, members=members)


def winner_text(cup: Cup, no_prize: Refused | None) -> str:
    """Return the message that ends a cup. `no_prize` is why its role could not be given."""
    language = _language_of(cup)
    lines = [heading(phrases.cup_title(cup.name, language)), _ending_line(cup, language)]
    if no_prize:
        lines += phrases.no_prize_lines(no_prize, language)
    elif cup.role_id and cup.winner and is_member(cup.winner):
        lines.append(phrases.prize_line(cup.role_id, language))
    lines.append(small(phrases.bracket_link(cup.post.message, language)))
    return "\n".join(lines)


def opened_text(post: Post, language: Language) -> str:
    """Return the private answer to /ttt-cup new."""
    _ = language.gettext
    opened = _("Your cup is open: {board}").format(board=phrases.board_link(post.message))
    hints = _(
        "Press Join to play in it yourself.\n"
        "To take a player out, use /ttt-cup remove.\n"
        "To call the cup off, use /ttt-cup cancel."
    )
    return f"{opened}\n{small(hints)}"


def removed_text(member: int, language: Language) -> str:
    """Return the private answer to /ttt-cup remove."""
    _ = language.gettext
    return _("{member} is out of the cup.").format(member=mention(member))


def leave_question(cup_id: int, language: Language) -> Layout:
    """Return the question that confirms leaving a cup that has started."""
    _ = language.gettext
    warning = _(
        "Leave this cup? Your opponent goes through, and any game that you are playing in it "
        "counts as a loss."
    )
    return question(language, buttons.make("quit-cup", cup_id), _("Yes, leave"), warning)


def left_view(language: Language) -> Layout:
    """Return the screen that tells a member that they have left a cup."""
    _ = language.gettext
    return Layout(text(_("You have left the cup.")))


def cancel_question(cup_id: int, language: Language) -> Layout:
    """Return the question that confirms /ttt-cup cancel."""
    _ = language.gettext
    warning = _("Call off this channel's cup? Its open games end with no result.")
    return question(language, buttons.make("cancel-cup", cup_id), _("Yes, call it off"), warning)


def cancelled_view(more_lines: list[str], language: Language) -> Layout:
    """Return the screen that tells an organiser that their cup is called off."""
    _ = language.gettext
    return Layout(text(_("The cup was called off."), *more_lines))


def cannot_view(language: Language) -> Refused:
    """Return the refusal for a channel that the bot may not see."""
    _ = language.gettext
    # Translators: This and the next two are permissions. Name them as Discord does.
    return Refused(Why.CANNOT_POST, permission=bold(_("View Channel")))


def cannot_send(post: Post, language: Language) -> Refused:
    """Return the refusal for a channel or thread in which the bot may not send messages."""
    _ = language.gettext
    permission = _("Send Messages in Threads") if post.in_thread else _("Send Messages")
    return Refused(Why.CANNOT_POST, permission=bold(permission))


def _language_of(cup: Cup) -> Language:
    return locales.language(cup.settings.language or cup.post.locale)


def _rules(cup: Cup, language: Language) -> str:
    """Return a cup's mode, any special pace, and any prize."""
    _ = language.gettext
    parts = [_(MODES[cup.mode].title)]
    if cup.pace and cup.pace != "normal":
        parts.append(_(PACES[cup.pace].title))
    if cup.role_id:
        parts.append(phrases.prize_line(cup.role_id, language))
    return SEPARATOR.join(parts)


def _ending_line(cup: Cup, language: Language) -> str:
    _ = language.gettext
    if cup.ending is CupEnding.TOO_FEW:
        template = _("The cup was called off, as fewer than {count} players joined.")
        return template.format(count=MIN_PLAYERS)
    if cup.winner is None:
        return _("The cup was called off.")
    if not is_member(cup.winner):
        return _("A player erased their data.")
    return bold(_("{member} wins the cup!").format(member=mention(cup.winner)))


def _entry_list(cup: Cup, language: Language) -> Item:
    """Return when a cup starts, and who has joined it so far."""
    _ = language.gettext
    starts = _("Starts {when}").format(when=phrases.relative_time(cup.starts_at))
    count = _("Players: {count} of {limit}").format(count=len(cup.players), limit=MAX_PLAYERS)
    advice = _("Lose a match and you are out. I ping you when your game begins.")
    return text(
        starts,
        bold(count),
        " ".join(mention(player) for player in cup.players),
        small(advice),
    )


def _controls(cup: Cup, language: Language) -> Item:
    _ = language.gettext
    # Translators: A cup's button, to drop out of it. Keep it short.
    leave = button(buttons.make("leave-cup", cup.id), _("Leave"))
    if cup.bracket:
        return ui.ActionRow(leave)
    # Translators: A cup's button, to enter it. Keep it short.
    join = button(buttons.make("join-cup", cup.id), _("Join"), ButtonStyle.blurple)
    # Translators: A cup's button, to begin its games now. Keep it short.
    start = button(buttons.make("start-cup", cup.id), _("Start"))
    return ui.ActionRow(join, leave, start)
