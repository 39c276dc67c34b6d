"""The embedded engine on a GPU, against transformers on the same card."""
