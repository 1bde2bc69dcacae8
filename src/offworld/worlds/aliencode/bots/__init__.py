"""The built-in players. They know the catalogue and the textbook solutions, and never see a lab."""
