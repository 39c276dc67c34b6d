"""Tensors and tokens. Nothing here knows of HTTP, SQL or books."""
