"""The data from which a web page draws a match and offers orders."""
