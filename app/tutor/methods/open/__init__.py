"""The decoder reads whole passages, reasons over them, and decides whether the book answers."""
