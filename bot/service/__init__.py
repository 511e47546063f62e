"""One function for each thing a person or the clock can do. Each is one transaction."""
