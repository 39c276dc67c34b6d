"""A loaded book: its contents, spans, numbered items and glossary."""
