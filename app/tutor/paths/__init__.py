"""The three ways in which a book reaches the decoder."""
