"""For very small decoders. Search finds the answer, and the decoder only puts it into a sentence."""
