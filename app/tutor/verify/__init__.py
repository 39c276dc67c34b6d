"""Verify: tie each sentence of an answer to the words of the book that bear it out."""
