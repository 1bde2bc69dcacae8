"""Offworld: a benchmark for long-term planning and rule discovery in AI agents."""
