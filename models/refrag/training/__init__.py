"""Fit an adapter to a frozen decoder. What it is taught from is for the caller to say."""
