"""Results and verdicts as they read in a terminal."""
