"""What is asked, and of which pages."""
