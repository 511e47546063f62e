"""Pure functions from stored state to what a member sees."""
