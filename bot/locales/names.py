"""What the commands are called in this bot."""

import re
from collections.abc import Mapping

MENU = "Play tic-tac-toe"
SUBCOMMANDS = {
    "ttt": ("board", "puzzle", "stats", "leaderboard", "games", "help", "challenges", "forget"),
    "ttt-mod": ("end", "remove", "ban", "unban", "bans"),
}
_SLASH = [
    *(f"{group} {name}" for group, names in SUBCOMMANDS.items() for name in names),
    *("tictactoe", "ttt-settings", "ttt-mod", "ttt"),
]
_MENTION = re.compile(f"/({'|'.join(_SLASH)})")


class Names:
    """The host's names, by ours. None leaves a command out. Raises ValueError for a bad one."""

    def __init__(self, chosen: Mapping[str, str | None] = {}) -> None:
        self._chosen = dict(chosen)
        for ours, theirs in self._chosen.items():
            if ours not in (*_SLASH, MENU):
                raise ValueError(
                    f"names has {ours!r}, which is none of {', '.join([*_SLASH, MENU])}"
                )
            form = r"[^\n\ud800-\udfff]{1,32}" if ours == MENU else r"[-\w]{1,32}"
            fits = isinstance(theirs, str) and re.fullmatch(form, theirs)
            if theirs is not None and not (fits and (ours == MENU or theirs == theirs.lower())):
                raise ValueError(f"names has {theirs!r}, which Discord won't take for {ours}")
        taken = list(filter(None, map(self.of, _SLASH)))
        if repeated := {name for name in taken if taken.count(name) > 1}:
            raise ValueError(f"names gives two commands the name {min(repeated)!r}")

    def last_word(self, command: str) -> str | None:
        """Return the name of a command within its group, or None if it is left out."""
        return self._chosen.get(command, command if command == MENU else command.split()[-1])

    def of(self, command: str) -> str | None:
        """Return a slash command's whole name, or None if it is left out."""
        words = [self.last_word(each) for each in dict.fromkeys((command.split()[0], command))]
        return None if None in words else " ".join(filter(None, words))

    def put_in(self, text: str) -> str:
        """Rename the commands in a text. A hint is a line of its own, and goes with its command."""
        if "/t" not in text:
            return text
        kept = (line for line in text.split("\n") if all(map(self.of, _MENTION.findall(line))))
        return _MENTION.sub(lambda found: f"/{self.of(found[1])}", " ".join(kept))
