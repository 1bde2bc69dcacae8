"""Rounds, milestones and arms, written once for every alien world."""
