"""PowerPoint files: the deck, its shapes, what they inherit, and the order in which they are read."""
