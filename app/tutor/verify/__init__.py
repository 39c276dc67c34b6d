"""Verify: tie each sentence of a finished answer to the words of the book that bear it out."""
