"""A game between members: seats, clocks, endings, ratings and refusals. No I/O."""
