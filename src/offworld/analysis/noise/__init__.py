"""How much scores vary, and what a plan can therefore detect."""
