"""Only the evidence is sent, so one short prefix serves every book."""

from app.tutor.methods.guided.prompts import FRAMING

PREFIX = FRAMING.bookless
"""The guided method's. Each method's is its framing's `bookless`."""
