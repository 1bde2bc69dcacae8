"""Pairs results and asks `stats` for verdicts."""
