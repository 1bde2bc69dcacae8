"""Results and verdicts as terminal tables, JSON and CSV."""
