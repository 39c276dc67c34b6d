"""Lexical and dense search, reranking, and the choice of evidence."""
