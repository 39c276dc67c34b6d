"""The bin: what was deleted stays there for a while, with all that belonged to it."""
