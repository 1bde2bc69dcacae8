"""The language: from source text to output, under any rules and within counted limits."""
