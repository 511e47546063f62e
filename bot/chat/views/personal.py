"""The private screens of /ttt: a member's games, the help, challenges, and erasing their data."""

from collections.abc import Mapping
from typing import NamedTuple

from discord import ui

from ...core.geometry import other
from ...core.levels import LEVELS
from ...core.modes import MODES, discord_board_class
from ...game import challenge
from ...game.clock import DAY
from ...game.game import Game
from ...game.ratings import PAIR_MEMORY, RANKED_AFTER
from ...game.seats import COMPUTER, FORGOTTEN, OPEN
from ...locales import Language
from ...locales.names import SUBCOMMANDS
from ...service.limits import MAX_OPEN
from . import buttons, phrases
from .layout import Item, Layout, button, text
from .notices import question
from .phrases import SEPARATOR, bold, heading, small

# The extra two leave room for challenges. The list has to stay within Discord's limit on text.
_MAX_OPEN_GAMES_SHOWN = MAX_OPEN + 2


class CanUse(NamedTuple):
    """Which restricted commands a member can use in the place where they asked for help."""

    leaderboard: bool
    moderation: bool
    settings: bool
    cups: bool


def games_view(
    member: int, open_games: list[Game], recent_games: list[Game], language: Language
) -> Layout:
    """Return a member's open games with links, and their recent games with Review buttons."""
    _ = language.gettext
    items = [_open_games_list(member, open_games, language)]
    if recent_games:
        items.append(text(heading(_("Your recent games"))))
    for game in recent_games:
        items.append(_recent_game_entry(game, member, language))
    return Layout(*items)


def _open_games_list(member: int, open_games: list[Game], language: Language) -> Item:
    _ = language.gettext
    # Translators: An open game is one that is not finished.
    lines = [heading(_("Your open games"))]
    for game in open_games[:_MAX_OPEN_GAMES_SHOWN]:
        lines.append(_open_game_title(game, member, language))
        lines.append(_open_game_details(game, member, language))
    not_shown = len(open_games) - _MAX_OPEN_GAMES_SHOWN
    if not_shown > 0:
        more = language.ngettext("…and {count} more game.", "…and {count} more games.", not_shown)
        lines.append(more.format(count=not_shown))
    if not open_games:
        # Translators: The member has no unfinished games.
        lines.append(_("None.\nStart one with /tictactoe."))
    return text(*lines)


def _open_game_title(game: Game, member: int, language: Language) -> str:
    """Return the title of an open game or, if it has ended, of the rematch that is on offer."""
    _ = language.gettext
    if not game.series.offer:
        return _game_title(game, member, language)
    offered_game = Game(
        id=game.id,
        mode=game.series.offer_mode or game.mode,
        seats=game.seats,
        clock=game.clock,
        message=game.message,
    )
    return _("Rematch") + SEPARATOR + _game_title(offered_game, member, language)


def _open_game_details(game: Game, member: int, language: Language) -> str:
    """Return the small print of an open game: a link that says who is next, and the deadline."""
    label = _who_is_next(game, member, language)
    details = f"[{label}]({phrases.board_link(game.message)})"
    if not game.against_computer:  # a game against the computer has no clock
        details += SEPARATOR + phrases.deadline(game, language)
    return small(details)


def _who_is_next(game: Game, member: int, language: Language) -> str:
    """Return whose move or answer an open game waits for, in bold if it is the member's."""
    _ = language.gettext
    if game.series.offer and game.seats.of(game.series.offer) == member:
        return _("not answered yet")
    if game.series.offer or challenge.can_join(game, member):
        # Translators: About a challenge, in a list of games.
        return bold(_("waiting for your answer"))
    if game.seat_to_move == member:
        return bold(_("your move"))
    if game.accepted:
        # Translators: It is the opponent's turn.
        return _("their move")
    return _("not answered yet")


def _recent_game_entry(game: Game, member: int, language: Language) -> Item:
    """Return a finished game's title and result, with a Review button if it has any moves."""
    _ = language.gettext
    if game.winner == game.seats.player_of(member):
        result = _("you won")
    elif game.winner:
        result = _("you lost")
    else:
        result = _("a tie")
    ended_at = phrases.relative_time(game.ending.at if game.ending else 0)
    entry = text(_game_title(game, member, language), small(result + SEPARATOR + ended_at))
    if not game.moves:
        return entry
    return ui.Section(entry, accessory=button(buttons.make("review", game.id), _("Review")))


def _game_title(game: Game, member: int, language: Language) -> str:
    """Return a game's mode and the member's opponent, such as "Classic against @ada"."""
    _ = language.gettext
    opponent = game.seats.of(other(game.seats.player_of(member)))
    if opponent == OPEN:
        # Translators: Anyone may take up an open challenge.
        template = _("{mode}, an open challenge")
    elif opponent == COMPUTER:
        template = _("{mode} against the computer")
    elif opponent == FORGOTTEN:
        # Translators: The opponent has since erased their data.
        template = _("{mode} against a former player")
    else:
        template = _("{mode} against {member}")
    title = template.format(mode=_(game.board.title), member=phrases.mention(opponent))
    if game.against_computer:
        title += SEPARATOR + _(LEVELS[game.seats.level])
    return title


def which_game_question(member: int, games: list[Game], language: Language) -> Layout:
    """Return the question that /ttt board asks a member who has several games in the channel."""
    _ = language.gettext
    choices: list[Item] = []
    for game in games[:MAX_OPEN]:
        last_moved = small(phrases.relative_time(game.clock.moved_at))
        description = text(_game_title(game, member, language), last_moved)
        # Translators: A button beside each game in a list.
        choose_button = button(buttons.make("bring", game.id), _("This one"))
        choices.append(ui.Section(description, accessory=choose_button))
    # Translators: The board will be posted again, at the bottom of the channel.
    return Layout(text(_("Which game should I bring down?")), *choices)


def help_view(
    language: Language, command_ids: Mapping[str, int], policy_url: str | None, can_use: CanUse
) -> Layout:
    """Return the help screen: the commands, how the game works, the modes, and cups.

    A command can be clicked if `command_ids` has the id of its top-level command. `policy_url`
    is the address of the app's privacy policy, if its owner has given Discord one.
    """
    _ = language.gettext
    lines = [heading(_("Tic-tac-toe")), *_command_entries(language, command_ids, can_use)]
    if policy_url:
        label = _("Privacy policy")
        lines.append(small(f"[{label}](<{policy_url}>)"))
    items = [text(*lines), _how_it_works(language), _modes_list(language)]
    if language.names.full_name("ttt-cup new"):
        items.append(_about_cups(language))
    return Layout(*items)


def _command_entries(
    language: Language, command_ids: Mapping[str, int], can_use: CanUse
) -> list[str]:
    """Return the help's entry for each command that the member can use."""
    _ = language.gettext
    entries = []

    def add(description: str, *default_names: str) -> None:
        """Add one entry for these commands, unless the host has left all of them out."""
        names = [language.names.full_name(default_name) for default_name in default_names]
        mentions = [_command_mention(name, command_ids) for name in names if name]
        if mentions:
            entries.append(" ".join(mentions) + "\n" + small(description))

    add(_("Play a member or the computer"), "tictactoe")
    add(_("Solve today's puzzle"), "ttt puzzle")
    add(_("Bring your game down here"), "ttt board")
    add(_("Your open and recent games"), "ttt games")
    add(_("Results and rating"), "ttt stats")
    if can_use.leaderboard:
        add(_("The best players here"), "ttt leaderboard")
    add(_("Turn challenges off or on"), "ttt challenges")
    add(_("Erase your data"), "ttt forget")
    if can_use.moderation:
        moderation_commands = [f"ttt-mod {name}" for name in SUBCOMMANDS["ttt-mod"]]
        add(_("Moderate tic-tac-toe in this server"), *moderation_commands)
    if can_use.cups:
        cup_commands = [f"ttt-cup {name}" for name in SUBCOMMANDS["ttt-cup"]]
        add(_("Run a knock-out cup in this channel"), *cup_commands)
    if can_use.settings:
        add(_("Show or change this server's settings"), "ttt-settings")
    return entries


def _command_mention(name: str, command_ids: Mapping[str, int]) -> str:
    """Return a command as a mention that can be clicked or, if its id is not known, as code."""
    top_level_name = name.partition(" ")[0]
    command_id = command_ids.get(top_level_name)
    return f"</{name}:{command_id}>" if command_id else f"`/{name}`"


def _how_it_works(language: Language) -> Item:
    """Return the part of the help that explains challenges, clocks, reviews and ratings."""
    _ = language.gettext
    levels = _(", ").join(_(title) for title in LEVELS.values())
    points = [
        _(
            "Name an opponent to challenge them, "
            "or nobody for an open challenge that anyone can take."
        ),
        _("Pick a level to play the computer: {levels}.").format(levels=levels),
        _(
            "If your clock runs out, you lose. The pace sets it: "
            "Blitz is 20 seconds a move, Daily is a day, and Normal is the server's clock."
        ),
        _("After a game, Review shows the move that decided it."),
        _(
            "Games against members are rated. After {count} in a mode, you are on its leaderboard."
        ).format(count=RANKED_AFTER),
    ]
    bullets = [f"- {point}" for point in points]
    return text(heading(_("How it works")), *bullets)


def _modes_list(language: Language) -> Item:
    """Return the part of the help that gives each mode's rule."""
    _ = language.gettext
    lines = [heading(_("Modes"))]
    for mode in MODES:
        board_class = discord_board_class(mode)
        lines.append(bold(_(board_class.title)))
        lines.append(small(_(board_class.rule)))
    return text(*lines)


def _about_cups(language: Language) -> Item:
    """Return the part of the help that explains cups."""
    _ = language.gettext
    points = [
        _("A manager opens a cup with /ttt-cup new. Press Join on its message to play."),
        _("Lose a match and you are out. I ping you when your game begins."),
        _(
            "A tie is replayed. After two ties, one game of Vanishing decides, "
            "and a tie in that goes to O."
        ),
    ]
    bullets = [f"- {point}" for point in points]
    return text(heading(_("Cups")), *bullets)


def challenges_view(member: int, allowed: bool, language: Language) -> Layout:
    """Return the screen that says if others may challenge a member, with a button to switch."""
    _ = language.gettext
    if allowed:
        line = _("Challenges are on: others can challenge you.")
        label = _("Turn off")
    else:
        line = _("Challenges are off, in every server. You can still start games.")
        label = _("Turn on")
    allowed_after_press = int(not allowed)
    switch = button(buttons.make("challenges", member, allowed_after_press), label)
    return Layout(text(line), ui.ActionRow(switch))


def forget_question(member: int, language: Language) -> Layout:
    """Return the question that confirms /ttt forget."""
    _ = language.gettext
    warning = _(
        "This resigns your open games and erases your ratings, stats, puzzles and games in every "
        "server. Your opponents keep their totals. It can't be undone."
    )
    yes_id = buttons.make("forget", member)
    # Translators: A role can be won in a cup, or as the champion of a month.
    cups = _("It also takes you out of any cup, and takes back any role that you have won.")
    return question(language, yes_id, _("Erase my data"), warning, cups, _what_remains(language))


def forgotten_view(language: Language) -> Layout:
    """Return the screen that tells a member that their data has been erased."""
    _ = language.gettext
    return Layout(text(_("Your data is erased."), _what_remains(language)))


def _what_remains(language: Language) -> str:
    """Return the small print that lists what /ttt forget does not erase."""
    _ = language.gettext
    template = _(
        "What remains: your opt-out, if you have turned challenges off, any server's ban, and "
        "for up to {days} days the counts behind the limits on ratings and challenges. "
        "Boards already posted stay in Discord."
    )
    return small(template.format(days=PAIR_MEMORY // DAY))
