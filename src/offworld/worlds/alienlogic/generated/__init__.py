"""Levels 2 to 4, whose patches come from a grammar."""
