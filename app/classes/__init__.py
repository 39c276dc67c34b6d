"""Teachers and their classes: members, books, readings and progress."""
