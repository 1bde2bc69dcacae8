"""The library's functions that read results. The command and the web pages call them."""
