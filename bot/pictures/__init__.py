"""PNG pictures of boards. They contain no words, so they need no translation."""
