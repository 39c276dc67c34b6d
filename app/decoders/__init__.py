"""One narrow protocol in front of the language model, whether it runs here or on a server."""
