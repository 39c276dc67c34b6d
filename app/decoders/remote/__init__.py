"""Decoders behind HTTP: the servers that people already run, and hosted APIs."""
