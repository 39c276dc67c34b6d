"""The Model Context Protocol, by which other assistants read, search and ask the library."""
