"""From a query to evidence: recall, reranking, extraction, and packing into a budget."""
