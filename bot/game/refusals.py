"""Every reason for refusing a request, each with the message that the member gets."""

from collections.abc import Sequence
from enum import Enum
from typing import Literal, cast

from ..core import N_
from .message import BoardMessage

# The reasons that can reach a host. The others go only to members, and to the metrics.
RefusalReason = Literal[
    "yourself",
    "other_bot",
    "level_with_member",
    "bot_dm",
    "only_you_see",
    "not_in_server",
    "cannot_see",
    "timed_out",
    "opted_out",
    "already_waiting",
    "too_many_waiting",
    "too_many_games",
    "too_soon",
    "too_many_unplayed",
    "channel_full",
    "banned",
    "opponent_banned",
    "not_allowed",
    "fault",
    "not_posted",
    "busy",
    "too_fast",
    "no_database",
    "not_loaded",
]


class Why(Enum):
    """The cause of a refusal, and its message. `Refused` has the values for the placeholders.

    The names are public: in lower case they are `Refused.reason`, and the labels of a metric.
    """

    NOT_YOUR_TURN = N_("It's not your turn. Waiting for {member}.")
    SEAT_STILL_OPEN = N_("It's not your turn. Waiting for someone to take the other seat.")
    COMPUTER_THINKING = N_("It's not your turn. The computer is thinking.")
    NOT_YOUR_GAME = N_("This is not your game.\nStart your own with /tictactoe.")
    SQUARE_TAKEN = N_("That square is taken. Pick a free one.")
    BOARD_CLOSED = N_("That small board is closed. Pick one that is still open.")
    NO_EDGE = N_("The first move can't be on an edge. Take a corner or the centre.")
    GAME_OVER = N_("This game is over.")
    BOARD_CHANGED = N_("The board changed before your press arrived. Have another look.")
    UNDER_WAY = N_("You have both moved, so the game is on. To leave it, press Resign.")
    SEAT_TAKEN = N_("Someone has already taken the other seat.")
    ALREADY_OFFERED = N_("You have already offered a rematch. Waiting for {member}.")
    REMATCH_BEGUN = N_("That game is over, and its rematch has already begun.")
    NO_REMATCH = N_("This game can't have a rematch.\nStart a new one with /tictactoe.")
    NO_SUCH_GAME = N_("This game no longer exists.\nStart a new one with /tictactoe.")
    ELSEWHERE = N_("This game is played on another message: {boards}")
    QUESTION_LAPSED = N_("That question has lapsed. If you still want to, press Resign again.")
    NO_REVIEW = N_("There is nothing to review in that game.")
    NO_GAME_HERE = N_("You have no open game in this channel.\nSee /ttt games for the others.")
    MOVED_LATELY = N_("That board has only just moved. You can move it again {when}: {boards}")
    UNKNOWN_BUTTON = N_("I don't recognise that button.\nStart a new game with /tictactoe.")
    UNKNOWN_COMMAND = N_("That command or option has changed. Reload Discord and try again.")

    YOURSELF = N_("You can't challenge yourself. Pick another member, or me to play the computer.")
    OWN_CHALLENGE = N_("That button is for your opponent.\nChallenge them again with /tictactoe.")
    NOT_IN_SERVER = N_("{member} is not in this server, so could not answer.")
    CANNOT_SEE = N_("{member} can't see this channel. Challenge them in one that they can.")
    TIMED_OUT = N_("{member} is timed out in this server. You can challenge them {when}.")
    OTHER_BOT = N_("Other bots can't play. Pick a member, or me to play the computer.")
    LEVEL_WITH_MEMBER = N_(
        "The level option is only for games against the computer. "
        "Leave it out to challenge {member}, or leave out the opponent to play the computer."
    )
    OPTED_OUT = N_("{member} has turned challenges off.")
    ALREADY_WAITING = N_("Your challenge to {member} is still waiting, and lapses {when}: {boards}")
    TOO_MANY_WAITING = N_(
        "You are at the limit on waiting challenges ({limit}). "
        "Cancel one, or try again {when}: {boards}"
    )
    TOO_MANY_GAMES = N_("You are at the limit on open games ({limit}). Finish one first: {boards}")
    OPPONENT_FULL = N_("{member} is at the limit on open games ({limit}). Try again later.")
    TOO_SOON = N_("Your last challenge to {member} came to nothing. You can try again {when}.")
    TOO_MANY_UNPLAYED = N_(
        "Several of your challenges came to nothing. You can send another {when}."
    )
    BANNED = N_("This server's moderators have stopped you playing here.")
    OPPONENT_BANNED = N_("{member} can't play in this server.")
    CHANNEL_FULL = N_(
        "This channel already has as many games as the server allows. Wait for one to end: {boards}"
    )
    ONLY_YOU_SEE = N_(
        "Discord shows my messages here only to you, so an opponent could not see the board. "
        "Ask for the Use External Apps permission, try another channel, or play the computer."
    )
    BOT_DM = N_(
        "Nobody else can see this conversation. "
        "Challenge {member} in a server or in your DM with them."
    )

    PUZZLE_OVER = N_("That puzzle is over.\nGet today's with /ttt puzzle.")
    NOT_SOLVED = N_("You have no solved puzzle to share.\nGet today's with /ttt puzzle.")
    ALREADY_SHARED = N_("You have already shared this result here.")

    # Translators: Here and below, name the permission as Discord does in your language.
    NOT_A_MODERATOR = N_("You need the Timeout Members permission to do this.")
    SERVERS_ONLY = N_("This works only in a server that has added me.")
    IS_A_BOT = N_("{member} is a bot. Pick a person.")
    NO_OPEN_GAMES = N_("{member} has no open game here, so nothing was changed.")
    NOT_BANNED = N_("{member} is not banned here, so nothing was changed.")
    NO_STANDINGS = N_("{member} has no ratings or stats here, so nothing was changed.")
    NOT_A_MANAGER = N_("You need the Manage Server permission to do this.")
    BAD_CLOCK = N_("A clock has to be from {low} to {high} seconds.")
    BAD_CAP = N_("Games per channel has to be a whole number from {low} to {high}.")
    BAD_MARK = N_("A mark has to be a single emoji, such as 🐱 or one of this server's own.")
    SAME_MARKS = N_("The two marks have to differ, or nobody could tell them apart.")
    BAD_LANGUAGE = N_(
        "I don't have that language. Pick one from the list that appears as you type."
    )
    WHICH_LANGUAGE = N_("Several languages match. Pick one of these: {languages}")
    BAD_COLOUR = N_("A colour is six hexadecimal digits, such as #5865F2.")

    # Translators: A cup is a knock-out tournament. {boards} is a link to it.
    CUP_ALREADY_HERE = N_("This channel already has a cup: {boards}")
    NO_CUP_HERE = N_("This channel has no cup.\nOpen one with /ttt-cup new.")
    CUP_OVER = N_("That cup is over.")
    CUP_STARTED = N_("That cup has already started.")
    CUP_FULL = N_("That cup is at its limit on players ({limit}).")
    ALREADY_IN_CUP = N_("You have already joined this cup.")
    NOT_IN_CUP = N_("You are not in this cup.")
    MEMBER_NOT_IN_CUP = N_("{member} is not in this cup, so nothing was changed.")
    REMOVED_FROM_CUP = N_("You were removed from this cup, so you can't join it again.")
    NOT_THE_ORGANISER = N_(
        "Only the cup's organiser can do this, or a member with the Manage Events permission."
    )
    LONG_CUP_NAME = N_("That name is over the limit on characters ({limit}).")
    BAD_MINUTES = N_("Minutes has to be a whole number from {low} to {high}.")
    # Translators: {permission} is the name of one of Discord's, such as Send Messages.
    CANNOT_POST = N_("I need the permission {permission} here to run a cup.")
    NOT_IN_THREAD = N_("I'm not in this private thread. Mention me in it, and try again.")
    CUP_NOT_POSTED = N_("Discord refused to show the cup here, so it was not opened.")

    # Translators: This and the next two are about the channel for the bot's daily post.
    CANNOT_POST_THERE = N_("I need the permission {permission} to post in {channel}.")
    POST_REJECTED = N_("Discord refused my post in {channel}.")
    CHANNEL_DELETED = N_("The games channel has been deleted. Pick another.")

    # Translators: Here and below, {role} is a mention of the role that a cup's winner gets.
    CALLER_LACKS_MANAGE_ROLES = N_("You need the Manage Roles permission to offer {role}.")
    ROLE_ABOVE_CALLER = N_("{role} is not below your highest role. Pick a lower one.")
    BOT_LACKS_MANAGE_ROLES = N_(
        "I need the Manage Roles permission to give {role}. "
        "Turn it on for my role, in Server Settings."
    )
    ROLE_ABOVE_BOT = N_(
        "{role} is not below my highest role. Move my role above it, in Server Settings."
    )
    ROLE_MANAGED = N_("{role} is managed by Discord or by an app. Pick an ordinary role.")
    ROLE_HAS_POWER = N_(
        "{role} has permissions that ordinary members lack. "
        "Clear its permissions, or pick another role."
    )
    ROLE_HAS_POWER_IN_CHANNEL = N_(
        "{role} has permissions in {channel} that ordinary members lack. "
        "Remove them there, or pick another role."
    )
    ROLE_DELETED = N_("The role has been deleted.")
    ROLE_FAILED = N_("Discord would not let me use {role}. Check my permissions, or try again.")
    WINNER_LEFT = N_("The winner is no longer in this server.")

    NOT_ALLOWED = N_("You can't do that here.")
    NOT_POSTED = N_("I couldn't post the board here, so no game was started.")

    NOT_LOADED = N_("Tic-tac-toe is switched off right now. Try again later.")
    BUSY = N_("I'm busy right now, so nothing was changed. Try again in a moment.")
    TOO_FAST = N_("You're going too fast, so nothing was changed. Try again in a moment.")
    NO_DATABASE = N_("I can't use my database right now. Your games are safe; try again shortly.")
    NOT_SHOWN = N_("Discord refused to show my message here. Any move you made is saved.")
    FAULT = N_("Something went wrong on my side. Your games are safe; please try again.")


class Refused(Exception):
    """A request was refused, or has failed. `why` has the message that the member gets.

    `member`, `when`, `boards` and `values` fill the placeholders in that message.
    """

    def __init__(
        self,
        why: Why,
        *,
        member: int = 0,
        when: int = 0,
        boards: Sequence[BoardMessage] = (),
        words: str = "",
        **values: object,
    ) -> None:
        super().__init__(why.name)
        self.why = why
        self.member = member
        self.when = when
        self.boards = boards
        self.values = values
        self.words = words  # the finished message, if a host wrote it or it has been translated

    @property
    def reason(self) -> RefusalReason:
        """A name for the cause, which stays the same in every release and language."""
        return cast(RefusalReason, self.why.name.lower())

    def __str__(self) -> str:
        """Return the message for the member."""
        return self.words or self.reason
