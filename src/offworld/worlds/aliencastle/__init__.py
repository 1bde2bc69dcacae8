"""Alien Castle: Castle with a rulebook that is partly wrong."""

from offworld.worlds.aliencastle.world import AlienCastle

WORLD = AlienCastle()
