"""Worlds as messages, tools and rewards, for trainers of language models. `docs/training.md` is the manual."""
