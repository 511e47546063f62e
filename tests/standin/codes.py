"""Names for the numbers in Discord's API."""

from enum import IntEnum


class InteractionType(IntEnum):
    """What a member did."""

    COMMAND = 2
    COMPONENT = 3
    AUTOCOMPLETE = 4


class ResponseType(IntEnum):
    """How a bot first answers an interaction."""

    MESSAGE = 4
    DEFERRED_MESSAGE = 5
    DEFERRED_UPDATE = 6
    UPDATE = 7
    AUTOCOMPLETE = 8


class ContextType(IntEnum):
    """Where an interaction happens."""

    GUILD = 0
    BOT_DM = 1
    PRIVATE_CHANNEL = 2


class InstallType(IntEnum):
    """Whether an app is installed in a server or on a member's account."""

    GUILD = 0
    USER = 1


class CommandType(IntEnum):
    """The kind of an application command."""

    SLASH = 1
    USER_MENU = 2
    ENTRY_POINT = 4


class OptionType(IntEnum):
    """The type of a slash command's option."""

    SUBCOMMAND = 1
    STRING = 3
    INTEGER = 4
    BOOLEAN = 5
    USER = 6
    CHANNEL = 7
    ROLE = 8


class ComponentType(IntEnum):
    """The kind of a part of a message."""

    ROW = 1
    BUTTON = 2
    TEXT = 10


class ChannelType(IntEnum):
    """The kind of a channel."""

    TEXT = 0
    DM = 1
    GROUP_DM = 3
    PUBLIC_THREAD = 11
    PRIVATE_THREAD = 12


class Opcode(IntEnum):
    """The kind of a gateway frame."""

    DISPATCH = 0
    HEARTBEAT = 1
    IDENTIFY = 2
    RESUME = 6
    INVALID_SESSION = 9
    HELLO = 10
    HEARTBEAT_ACK = 11


class CloseCode(IntEnum):
    """Why the gateway closed a connection."""

    UNKNOWN_ERROR = 4000
    AUTHENTICATION_FAILED = 4004


class ErrorCode(IntEnum):
    """Why a REST call was rejected."""

    GENERAL = 0
    UNKNOWN_CHANNEL = 10003
    UNKNOWN_GUILD = 10004
    UNKNOWN_MEMBER = 10007
    UNKNOWN_MESSAGE = 10008
    UNKNOWN_ROLE = 10011
    UNKNOWN_WEBHOOK = 10015
    UNKNOWN_INTERACTION = 10062
    ALREADY_ACKNOWLEDGED = 40060
    MISSING_ACCESS = 50001
    MISSING_PERMISSIONS = 50013
    INVALID_WEBHOOK_TOKEN = 50027
    INVALID_FORM_BODY = 50035
    THREAD_ARCHIVED = 50083
    ENTRY_POINT_REMOVED = 50240
    THREAD_LOCKED = 160005
