"""A server's roles, who holds them, and the rules by which a bot may give one."""

from dataclasses import dataclass, field

from discord import Permissions

from tests.standin import payloads
from tests.standin.codes import ErrorCode
from tests.standin.errors import Rejected

OWNER = 100_000_000_000_000_099
BOT_ROLE = 700_000_000_000_000_001
_ROLE_OVERWRITE = 0


@dataclass
class Role:
    """One role. `allowed_in` has what its overwrites allow, by the id of the channel."""

    position: int
    permissions: Permissions = field(default_factory=Permissions.none)
    managed: bool = False
    holders: set = field(default_factory=set)
    allowed_in: dict = field(default_factory=dict)
    denied_in: dict = field(default_factory=dict)


class Roles:
    """The roles that every server has. As after its invite link, the bot lacks Manage Roles."""

    def __init__(self):
        self.everyone = Role(position=0, permissions=payloads.MEMBER)
        self.by_id = {BOT_ROLE: Role(position=5, managed=True, holders={payloads.BOT})}
        self.departed = set()  # the members who have left

    def let_bot_manage(self):
        """Give the bot's role the permission Manage Roles."""
        self.by_id[BOT_ROLE].permissions = Permissions(manage_roles=True)

    def guild(self, guild_id):
        """Return the JSON of a server."""
        roles = [_role(role_id, role) for role_id, role in self._all(guild_id).items()]
        return {"id": str(guild_id), "name": "Games", "owner_id": str(OWNER), "roles": roles}

    def member(self, member_id):
        """Return the JSON of a server's member."""
        self._check_present(member_id)
        held = [str(role_id) for role_id, role in self.by_id.items() if member_id in role.holders]
        details = {"user": payloads.user(member_id), "roles": held}
        return payloads.membership(payloads.HERE) | details

    def channels(self, guild_id):
        """Return the JSON of the channels in which any role has an overwrite."""
        overwrites = {}
        for role_id, role in self._all(guild_id).items():
            for channel_id in role.allowed_in | role.denied_in:
                overwrite = _overwrite(role_id, role, channel_id)
                overwrites.setdefault(channel_id, []).append(overwrite)
        return [
            payloads.channel(payloads.Place(guild_id, channel_id)) | {"permission_overwrites": them}
            for channel_id, them in overwrites.items()
        ]

    def holders_for_bot(self, role_id, member_id):
        """Return a role's holders, if the bot may give it to this member or take it away."""
        self._check_present(member_id)
        role = self.by_id.get(role_id)
        if role is None:
            raise Rejected(404, ErrorCode.UNKNOWN_ROLE)
        bot = self.by_id[BOT_ROLE]
        if not bot.permissions.manage_roles or role.managed or role.position >= bot.position:
            raise Rejected(403, ErrorCode.MISSING_PERMISSIONS)
        return role.holders

    def _all(self, guild_id):
        return {guild_id: self.everyone} | self.by_id

    def _check_present(self, member_id):
        if member_id in self.departed:
            raise Rejected(404, ErrorCode.UNKNOWN_MEMBER)


def _role(role_id, role):
    return {
        "id": str(role_id),
        "name": "role",
        "position": role.position,
        "permissions": str(role.permissions.value),
        "managed": role.managed,
    }


def _overwrite(role_id, role, channel_id):
    return {
        "id": str(role_id),
        "type": _ROLE_OVERWRITE,
        "allow": str(role.allowed_in.get(channel_id, Permissions.none()).value),
        "deny": str(role.denied_in.get(channel_id, Permissions.none()).value),
    }
