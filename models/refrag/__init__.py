"""REFRAG: one decoder input vector for each chunk of k tokens."""
