"""The held-out tasks: their families, private inputs, grading and selection."""
