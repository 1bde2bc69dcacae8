"""What the rules and their quirks are stated in: goods, cells and kinds of structure."""
