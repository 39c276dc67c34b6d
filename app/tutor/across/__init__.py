"""Search and ask many books at once."""
