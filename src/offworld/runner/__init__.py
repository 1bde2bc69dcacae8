"""Plays episodes: a table, its seats, and many at once."""
