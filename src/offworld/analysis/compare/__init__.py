"""The verdict between two players."""
