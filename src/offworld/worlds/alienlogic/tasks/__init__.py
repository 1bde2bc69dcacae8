"""The held-out tasks: where they come from, which are kept, and how an answer is graded."""
