"""The built-in players. They see only what any player sees."""
