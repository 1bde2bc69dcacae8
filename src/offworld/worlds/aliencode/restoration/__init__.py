"""Turns a program written for the manual into one that does the same under other rules."""
