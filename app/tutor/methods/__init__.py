"""How far the decoder is trusted: what it is shown, and what it is asked to write."""
