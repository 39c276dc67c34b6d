import base64
import io
from functools import lru_cache
from itertools import takewhile
from typing import TYPE_CHECKING

from app.decoders.remote.dating import DATE_VARIABLES
from app.decoders.remote.defusing import defused
from app.decoders.remote.dialects.base import Call, Dialect, Json, log_prob_wishes
from app.decoders.remote.endpoint import Endpoint
from models.messages import Message, Part, Vectors

if TYPE_CHECKING:
    from models.refrag.prompt_embedder import PromptEmbedder

TEMPLATE_OPTIONS = {"chat_template_kwargs": {"enable_thinking": False, "thinking": False, **DATE_VARIABLES}}


class Vllm(Dialect):
    name = "vllm"
    cache_lifetime_s = None
    may_charge = False
    least_reply_tokens = 1
    embeddings_cure = "start vLLM with --enable-prompt-embeds"

    def recognises(self, endpoint: Endpoint) -> bool:
        return any(entry.get("owned_by") == self.name for entry in self.models(endpoint))

    def count(self, endpoint: Endpoint, model: str, text: str) -> int | None:
        return tokenized_length(endpoint, model, text)

    def wishes(self, call: Call) -> Json:
        # Lower runs first.
        return TEMPLATE_OPTIONS | log_prob_wishes(call) | ({"priority": 10} if call.background else {})

    def messages(self, call: Call) -> list[Json]:
        messages = super().messages(call)
        for sent, message in zip(messages, call.prefix.messages, strict=False):
            if any(isinstance(part, Vectors) for part in message.parts):
                sent["content"] = self._with_vectors(call.header * (sent is messages[0]), message)
        return messages

    def _with_vectors(self, header: str, message: Message) -> list[Json]:
        """vLLM puts a line break between parts, which no adapter is trained on.

        So there are only two, which are cut at the last line break before the vectors.
        """
        assert self.embedder
        opening = list(takewhile(lambda part: not isinstance(part, Vectors), message.parts))
        lines, _, last_line = "".join(map(str, opening)).rpartition("\n")
        data = _serialised(self.embedder, (last_line, *message.parts[len(opening) :]))
        text = header + defused(lines)
        return [{"type": "text", "text": text}] * bool(text) + [{"type": "prompt_embeds", "data": data}]


def tokenized_length(endpoint: Endpoint, model: str, text: str) -> int | None:
    """SGLang has this route too."""
    body = {"model": model, "prompt": text, "add_special_tokens": False}
    return endpoint.post(f"{endpoint.root}/tokenize", body).get("count")


@lru_cache(maxsize=8)
def _serialised(embedder: "PromptEmbedder", parts: tuple[Part, ...]) -> str:
    """In half precision, as vectors are stored. The server's prefix cache knows them by their bytes."""
    import torch

    buffer = io.BytesIO()
    torch.save(torch.from_numpy(embedder.parts(parts)).half(), buffer)
    return base64.b64encode(buffer.getvalue()).decode()
