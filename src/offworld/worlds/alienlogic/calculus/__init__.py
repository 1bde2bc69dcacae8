"""Formulas, the text of a proof, and the textbook rules."""
