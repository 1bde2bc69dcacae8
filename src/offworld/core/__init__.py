"""The contracts between worlds, tables and players."""
