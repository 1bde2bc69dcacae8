"""The ratings and dealings of a tournament, from its plan and its journals."""
