"""`make exam`: a dozen questions on an invented subject. The book and its answers are model-written."""
