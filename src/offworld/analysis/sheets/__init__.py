"""Scores from a CSV file, as a spreadsheet or another tool saves it."""
