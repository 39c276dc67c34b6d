"""What stands in the decoder's place on a machine that has no room for one."""

from collections.abc import AsyncGenerator, Callable, Sequence

from app.decoders.protocol import CacheState, CacheUse, DecoderInfo, Meter, Prefix, Sampling
from app.decoders.remote.counting import ESTIMATE_VERSION, estimate_tokens
from app.errors import DecoderError, PromptTooLongError
from models.messages import Message

_CEILING_TOKENS = 4096


class AbsentDecoder:
    """It lets a question be parsed, searched and routed as usual, and writes nothing."""

    alive = True
    cache_bytes = None
    cache_use = CacheUse()
    store = None
    token_scale = 1.0

    def __init__(self, because: str) -> None:
        self._because = because
        self.info = DecoderInfo(
            model="none",
            fingerprint=ESTIMATE_VERSION,
            runtime="no language model",
            refuses_embeddings="there is no language model",
            advertised_tokens=None,
            ceiling_tokens=_CEILING_TOKENS,
            limited_by="assumption",
            absent_because=because,
        )

    def count_tokens(self, text: str) -> int:
        return estimate_tokens(text)

    def count_prompt(self, prefix: Prefix, turns: Sequence[Message]) -> int:
        parts = (part for message in (*prefix.messages, *turns) for part in message.parts)
        return sum(estimate_tokens(str(part)) for part in parts)

    def cache_state(self, prefix: Prefix) -> CacheState:
        """Every prefix is warm, since there is nothing to wait for."""
        tokens = self.count_prompt(prefix, ())
        return CacheState(tokens, tokens, warming=False)

    def generate(
        self, prefix: Prefix, turns: Sequence[Message], sampling: Sampling, meter: Meter
    ) -> AsyncGenerator[str, None]:
        raise DecoderError(self._because)

    def take_warming_error(self, prefix: Prefix) -> None:
        return None

    def refresh(self) -> None:
        pass

    def on_warming_overflow(self, listener: Callable[[PromptTooLongError], bool]) -> None:
        pass

    def warm(self, prefix: Prefix, *, evict: bool) -> None:
        pass

    def prepare(self, prefix: Prefix) -> None:
        pass

    def release(self, owner: str) -> None:
        pass

    def forget(self, owner: str, *, keep_stored: bool = False) -> None:
        pass

    def close(self) -> None:
        pass
