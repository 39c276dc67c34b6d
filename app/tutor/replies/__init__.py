"""The kinds of reply: the evidence that each needs, and how it is written."""
