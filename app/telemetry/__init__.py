"""Request records, metrics and logging."""
