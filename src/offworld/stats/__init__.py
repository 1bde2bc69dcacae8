"""Statistics on plain numbers. Nothing here knows a world."""
