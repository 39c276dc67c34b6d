"""What a router needs to know about an adapter, without loading it."""

from dataclasses import dataclass


@dataclass(frozen=True)
class AdapterCard:
    name: str
    k: int
    """Tokens per vector."""
    decoder_fingerprint: str
    encoder_fingerprint: str
    unfit_because: str | None
    """None only if the adapter has been measured to do no harm."""

    @property
    def fingerprint(self) -> str:
        return f"{self.name}-k{self.k}-{self.decoder_fingerprint}-{self.encoder_fingerprint}"

    def vectors_for(self, tokens: int) -> int:
        return -(-tokens // self.k)


def starter_card(decoder_fingerprint: str, encoder_fingerprint: str) -> AdapterCard:
    """The untrained adapter, which can be made for any decoder."""
    return AdapterCard("starter", 16, decoder_fingerprint, encoder_fingerprint, "it is untrained")
