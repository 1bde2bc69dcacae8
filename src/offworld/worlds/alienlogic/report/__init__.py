"""The rule report: pairs of short proofs whose fate the player predicts."""
