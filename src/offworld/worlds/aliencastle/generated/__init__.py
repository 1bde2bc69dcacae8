"""Hidden rules that are generated as formulas, with their exam and their built-in players."""
