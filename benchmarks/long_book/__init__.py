"""What a learner waits for when the decoder holds tens of thousands of a book's tokens."""
