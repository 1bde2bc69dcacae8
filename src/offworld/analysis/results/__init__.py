"""Rows read from journals, and each player's summary."""
