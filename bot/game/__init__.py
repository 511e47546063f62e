"""Games and cups between members: seats, clocks, endings, ratings, brackets, refusals. No I/O."""
