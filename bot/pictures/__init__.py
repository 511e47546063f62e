"""PNG pictures of boards. They hold no words, so they need no translation."""
