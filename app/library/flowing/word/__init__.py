"""Word files, read as Word shows them once every tracked change is accepted."""
