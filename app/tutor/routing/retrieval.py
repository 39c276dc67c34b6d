"""Only the evidence is sent, so one short prefix serves every book."""

from app.decoders.protocol import Prefix
from app.tutor.methods.guided import prompts

PREFIX = Prefix("retrieval", prompts.opening())
