"""One episode's file: its lines, the state that they add up to, and replay."""
