"""From what a user asks for to a plan, and the folder that holds its journals."""
