"""Measure what a decoder really holds and how fast it really is, and route on that."""
