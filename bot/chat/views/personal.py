"""The private screens of /ttt: a member's games, the help, and being forgotten."""

from collections.abc import Mapping
from functools import partial
from typing import NamedTuple

from discord import ui

from ...core.geometry import other
from ...core.levels import LEVELS
from ...core.modes import MODES, in_discord
from ...game import challenge
from ...game.clock import DAY
from ...game.game import Game
from ...game.ratings import PAIR_MEMORY, RANKED_AFTER
from ...game.seats import COMPUTER, FORGOTTEN, OPEN
from ...locales import Language
from ...locales.names import SUBCOMMANDS
from ...service.limits import MAX_OPEN
from . import buttons, phrases
from .layout import Layout, button, text
from .notices import question

_OPEN_SHOWN = MAX_OPEN + 2  # this leaves room for challenges, within Discord's limit on text


class CanUse(NamedTuple):
    """Which of the commands that not everyone has a member can use, where they asked for help."""

    leaderboard: bool
    moderation: bool
    settings: bool


def games_view(member: int, playing: list[Game], recent: list[Game], language: Language) -> Layout:
    """Return a member's open games with links, and their recent ones with Review buttons."""
    _ = language.gettext

    against = partial(_against, member=member, language=language)
    # Translators: An open game is one that is not finished.
    lines = [phrases.heading(_("Your open games"))]
    for game in playing[:_OPEN_SHOWN]:
        deadline = "" if game.seats.level else " · " + phrases.clock(game, language)
        state = f"[{_state(game, member, language)}]({phrases.link(game.message)})"
        title = _rematch_title(game, member, language) if game.series.offer else against(game)
        lines.append(f"{title}\n-# {state}{deadline}")
    if (more := len(playing) - _OPEN_SHOWN) > 0:
        line = language.ngettext("…and {count} more game.", "…and {count} more games.", more)
        lines.append(line.format(count=more))
    if not playing:
        # Translators: The member has no unfinished games.
        lines.append(_("None.\nStart one with /tictactoe."))
    parts = [text(*lines)]
    if recent:
        parts.append(text(phrases.heading(_("Your recent games"))))
    for game in recent:
        won = game.winner == game.seats.player_of(member)
        result = _("you won") if won else _("you lost") if game.winner else _("a tie")
        words = text(
            against(game), f"-# {result} · {phrases.when(game.ending.at if game.ending else 0)}"
        )
        review = button(buttons.make("review", game.id), _("Review"))
        parts.append(ui.Section(words, accessory=review) if game.moves else words)
    return Layout(*parts)


def which_game_question(member: int, here: list[Game], language: Language) -> Layout:
    """Return the choice that /ttt board gives a member with several games in the channel."""
    _ = language.gettext
    choices = (
        ui.Section(
            text(_against(game, member, language), f"-# {phrases.when(game.clock.moved_at)}"),
            # Translators: A button beside each game in a list.
            accessory=button(buttons.make("bring", game.id), _("This one")),
        )
        for game in here[:MAX_OPEN]
    )
    # Translators: The board will be posted again, at the bottom of the channel.
    return Layout(text(_("Which game should I bring down?")), *choices)


def help_view(
    language: Language, command_ids: Mapping[str, int], policy: str | None, can_use: CanUse
) -> Layout:
    """Return the one screen of help. A command can be clicked if its id is known.

    `policy` is the address of the app's privacy policy, if its owner has given Discord one.
    """
    _ = language.gettext
    policy_title = _("Privacy policy")

    def mention(command: str) -> str:
        known = command_ids.get(command.partition(" ")[0])
        return f"</{command}:{known}>" if known else f"`/{command}`"

    def line(words: str, *ours: str) -> str:
        mentions = " ".join(map(mention, filter(None, map(language.names.of, ours))))
        return mentions and f"{mentions}\n-# {words}"

    moderators = [f"ttt-mod {name}" for name in SUBCOMMANDS["ttt-mod"]]
    moderation = line(_("Moderate tic-tac-toe in this server"), *moderators)
    settings = line(_("Show or change this server's settings"), "ttt-settings")
    return Layout(
        text(
            phrases.heading(_("Tic-tac-toe")),
            line(_("Play a member or the computer"), "tictactoe"),
            line(_("Solve today's puzzle"), "ttt puzzle"),
            line(_("Bring your game down here"), "ttt board"),
            line(_("Your open and recent games"), "ttt games"),
            line(_("Results and rating"), "ttt stats"),
            line(_("The best players here"), "ttt leaderboard") if can_use.leaderboard else "",
            line(_("Turn challenges off or on"), "ttt challenges"),
            line(_("Erase your data"), "ttt forget"),
            moderation if can_use.moderation else "",
            settings if can_use.settings else "",
            *([f"-# [{policy_title}](<{policy}>)"] if policy else []),
        ),
        text(
            phrases.heading(_("How it works")), *(f"- {each}" for each in _how_it_works(language))
        ),
        text(
            phrases.heading(_("Modes")),
            *(f"**{_(board.title)}**\n-# {_(board.rule)}" for board in map(in_discord, MODES)),
        ),
    )


def _how_it_works(language: Language) -> list[str]:
    _ = language.gettext
    return [
        _(
            "Name an opponent to challenge them, "
            "or nobody for an open challenge that anyone can take."
        ),
        _("Pick a level to play the computer: {levels}.").format(
            levels=_(", ").join(map(_, LEVELS.values()))
        ),
        _(
            "If your clock runs out, you lose. The pace sets it: "
            "Blitz is 20 seconds a move, Daily is a day, and Normal is the server's clock."
        ),
        _("After a game, Review shows the move that decided it."),
        _(
            "Games against members are rated. After {count} in a mode, you are on its leaderboard."
        ).format(count=RANKED_AFTER),
    ]


def challenges_view(member: int, allowed: bool, language: Language) -> Layout:
    """Return whether a member can be challenged, and a button that changes it."""
    _ = language.gettext
    if allowed:
        words, label = _("Challenges are on: others can challenge you."), _("Turn off")
    else:
        words = _("Challenges are off, in every server. You can still start games.")
        label = _("Turn on")
    return Layout(
        text(words),
        ui.ActionRow(button(buttons.make("challenges", member, int(not allowed)), label)),
    )


def forget_question(member: int, language: Language) -> Layout:
    """Return the confirmation that /ttt forget asks for."""
    _ = language.gettext
    words = _(
        "This resigns your open games and erases your ratings, stats, puzzles and games in every "
        "server. Your opponents keep their totals. It can't be undone."
    )
    custom_id = buttons.make("forget", member)
    return question(language, custom_id, _("Erase my data"), words, _what_remains(language))


def forgotten_view(language: Language) -> Layout:
    """Return what replaces the question."""
    _ = language.gettext
    return Layout(text(_("Your data is erased."), _what_remains(language)))


def _state(game: Game, member: int, language: Language) -> str:
    _ = language.gettext
    if game.series.offer and game.seats.of(game.series.offer) == member:
        return _("not answered yet")
    if game.series.offer or challenge.can_join(game, member):
        # Translators: About a challenge, in a list of games.
        return "**" + _("waiting for your answer") + "**"
    if game.seats.of(game.turn) == member:
        return "**" + _("your move") + "**"
    # Translators: It is the opponent's turn.
    return _("their move") if game.accepted else _("not answered yet")


def _rematch_title(game: Game, member: int, language: Language) -> str:
    _ = language.gettext
    rematch = Game(
        game.id, game.series.offer_mode or game.mode, game.seats, game.clock, game.message
    )
    return _("Rematch") + " · " + _against(rematch, member, language)


def _against(game: Game, member: int, language: Language) -> str:
    _, seat = language.gettext, game.seats.of(other(game.seats.player_of(member)))
    words = {
        # Translators: Anyone may take up an open challenge.
        OPEN: _("{mode}, an open challenge"),
        COMPUTER: _("{mode} against the computer"),
        # Translators: The opponent has since erased their data.
        FORGOTTEN: _("{mode} against a former player"),
    }.get(seat, _("{mode} against {member}"))
    level = f" · {_(LEVELS[game.seats.level])}" if game.seats.level else ""
    return words.format(mode=_(game.board.title), member=f"<@{seat}>") + level


def _what_remains(language: Language) -> str:
    _ = language.gettext
    return "-# " + _(
        "What remains: your opt-out, if you have turned challenges off, any server's ban, and "
        "for up to {days} days the counts behind the limits on ratings and challenges. "
        "Boards already posted stay in Discord."
    ).format(days=PAIR_MEMORY // DAY)
