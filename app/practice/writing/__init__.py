"""Find what is worth asking in a part of a book, and word it as each kind of exercise."""
