"""Which books are open, and keeping their prefixes cached."""
