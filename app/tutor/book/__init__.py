"""A loaded book, as the tutor sees it."""
