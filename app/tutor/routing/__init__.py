"""Route: which of the three paths takes the book to the decoder, and the prefix of each."""
