"""What is kept: conversations and summaries."""
