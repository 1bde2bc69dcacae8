"""The catalogue of changes, one module to a layer."""
