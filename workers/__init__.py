"""What runs off the request path: ingest stages and periodic upkeep."""
