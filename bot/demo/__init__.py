"""The real bot in SimCord, a simulator of Discord. It needs the extra `demo`."""
