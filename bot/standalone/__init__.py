"""The process that runs the game as its own bot: settings, login, connection, logs and health."""
