"""The pages that `serve` shows: the operator's, and a person's seat."""
