"""Finds a derivation that the cuts allow, then writes it out in lines that the detours allow."""
