"""Commands, presses, messages and the clock's sweep: the only importer of discord."""
