"""Build the parts and join them. Only what stands above may import this."""
