"""The rules of a game between members: seats, clocks, endings, ratings and refusals. No I/O."""
