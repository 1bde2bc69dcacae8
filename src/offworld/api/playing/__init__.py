"""The library's functions that play episodes. The command calls them."""
