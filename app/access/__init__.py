"""Who may see a book, and who may add one."""
