"""From a question to an answer: scope, route, prompt, stream, record."""
