"""Find what someone typed: in an open book, in a library, or in their conversations. No model is asked."""
