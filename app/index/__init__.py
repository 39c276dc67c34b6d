"""The indexes of a book: its terms, BM25 and dense vectors."""
