"""An inference engine that shares prefix KV caches between requests."""
