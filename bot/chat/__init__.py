"""Everything that knows Discord: the cog, and all that it runs."""
