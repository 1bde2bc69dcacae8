"""Players that are not built into a world: language models and the user's own classes."""
