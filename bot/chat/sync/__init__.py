"""Makes messages and clocks agree with the database."""
