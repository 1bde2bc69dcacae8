"""Levels 2 to 4, whose rules are generated from a grammar."""
