"""Thin routes over the service, and one mapping from errors to responses."""
