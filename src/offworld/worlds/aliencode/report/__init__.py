"""The rule report: what a player is asked, and how its answer is read and graded."""
