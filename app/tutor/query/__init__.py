"""Parse: what a message asks for, and of which pages."""
