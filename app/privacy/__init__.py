"""What is kept about one person, across every part of the service."""
