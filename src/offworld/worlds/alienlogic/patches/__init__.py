"""The hidden conditions that a world puts on the rules."""
