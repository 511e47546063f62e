"""What the bot says: stored values in, text and layouts out, and no calls to Discord."""
