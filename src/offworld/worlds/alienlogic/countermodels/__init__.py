"""Evidence that a sequent has no proof in a world. docs/alienlogic.md gives the argument."""
