"""The handlers of slash commands and buttons. `routes.py` lists them all."""
