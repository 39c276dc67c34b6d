"""Train a REFRAG adapter and its expansion policy from books and questions."""
