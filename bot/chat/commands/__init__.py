"""The slash commands, and the buttons on their answers."""
