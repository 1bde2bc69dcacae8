"""The kinds of player, and what plays each that is not built into a world."""
