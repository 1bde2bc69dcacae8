"""The state of a match, and how a turn changes it. It knows nothing of text, bots or arrays."""
