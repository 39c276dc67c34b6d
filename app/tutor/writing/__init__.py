"""From a method's request to the decoder's text, within the room that the prefix leaves."""
