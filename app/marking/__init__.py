"""Whether an answer is right: the one marker, and the calculator."""
