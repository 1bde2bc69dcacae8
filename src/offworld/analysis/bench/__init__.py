"""Where a bench stands, what its rounds cost, and what the rest of its budget can show."""
