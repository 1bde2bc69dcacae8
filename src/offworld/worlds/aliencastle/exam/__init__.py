"""The questions and the rule report."""
