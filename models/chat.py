"""Turn messages into decoder input through the model's own chat template.

The template only ever sees placeholders, and content is tokenised by a copy of the tokenizer that
has no control tokens. So no book or question can end a turn or start one.
"""

import json
import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Sequence
from functools import lru_cache, partial

from jinja2 import TemplateError
from tokenizers import Tokenizer
from tokenizers.decoders import DecodeStream
from transformers import AutoTokenizer

from models.errors import ModelError
from models.hub import ModelFiles
from models.messages import TEMPLATE_DATE, Cut, Message, Part, Segment, token_ids

_SLOT = "\ue000{}\ue001"
_SLOT_PATTERN = "\ue000(\\d+)\ue001"
_BOUNDARY = "\ue002"
_FIXED_DATE = "{% macro strftime_now(format) %}" + TEMPLATE_DATE + "{% endmacro %}"
_RUNS_KEPT = 64


class CutIds(list[int]):
    """The segment that a `Cut` becomes: some of its run's tokens, from number `first`."""

    def __init__(self, cut: Cut, first: int, ids: Sequence[int]) -> None:
        super().__init__(ids)
        self.run, self.first = cut.run, first


class ChatTokenizer:
    """Safe to share between threads."""

    def __init__(self, files: ModelFiles) -> None:
        try:
            self._template = AutoTokenizer.from_pretrained(files.folder)
            self._full = Tokenizer.from_str(self._template.backend_tokenizer.to_str())
        except (AttributeError, OSError, ValueError) as error:
            raise ModelError(f"The tokenizer of {files.name} cannot be loaded: {error}") from error
        if not self._template.chat_template:
            raise ModelError(f"{files.name} has no chat template. Choose an instruction-tuned model.")
        self._full.no_truncation()
        self._full.no_padding()

        spec = json.loads(self._full.to_str())
        added = spec["added_tokens"]
        self._control_ids: dict[str, int] = {t["content"]: t["id"] for t in added if t["content"].strip()}
        spec["added_tokens"] = []
        self._plain = Tokenizer.from_str(json.dumps(spec))
        longest_first = sorted(self._control_ids, key=len, reverse=True)
        self._control = re.compile(f"({'|'.join(map(re.escape, longest_first)) or '(?!)'})")
        self._encode_run = lru_cache(_RUNS_KEPT)(partial(self._plain.encode, add_special_tokens=False))
        self._keeps_system_first = self._template_keeps_system_first()

    @property
    def end_token_id(self) -> int | None:
        token_id: int | None = self._template.eos_token_id
        return token_id

    def encode(self, text: str) -> list[int]:
        """Tokenise text as text, whatever it spells."""
        ids: list[int] = self._plain.encode(text, add_special_tokens=False).ids
        return ids

    def count(self, text: str) -> int:
        return len(self.encode(text))

    def decode(self, ids: Sequence[int]) -> str:
        text: str = self._full.decode(list(ids), skip_special_tokens=True)
        return text

    def detokenizer(self) -> Callable[[int], str]:
        """A function from each next token to the text it completes, which is empty mid-character."""
        stream = DecodeStream(skip_special_tokens=True)
        return lambda token_id: stream.step(self._full, token_id) or ""

    def encode_prefix(self, prefix: Sequence[Message]) -> list[Segment]:
        """Everything that precedes the words of the first user turn after `prefix`."""
        frame, _, contents = self._frame(prefix, [Message.of("user", "")])
        return self._fill(frame, contents)

    def encode_suffix(self, prefix: Sequence[Message], turns: Sequence[Message]) -> list[Segment]:
        """What follows `encode_prefix(prefix)`, up to where the assistant's reply begins."""
        _, frame, contents = self._frame(prefix, turns)
        return self._fill(frame, contents)

    def count_history(self, prefix: Sequence[Message], turns: Sequence[Message]) -> int:
        """How many of the suffix's first tokens the next request will begin with too."""
        return self._count_before(prefix, turns, turns[-1].repeated_parts)

    def count_background(self, prefix: Sequence[Message], turns: Sequence[Message]) -> int:
        """How many of the suffix's first tokens are past turns, and the excerpts that open the last."""
        return self._count_before(prefix, turns, turns[-1].quoted_parts)

    def _count_before(self, prefix: Sequence[Message], turns: Sequence[Message], parts: int) -> int:
        *earlier, last = turns
        if not (earlier or parts):
            return 0
        one, other = (
            token_ids(self.encode_suffix(prefix, [*earlier, Message.of("user", *last.parts[:parts], words)]))
            for words in "AB"
        )
        return next(n for n, (a, b) in enumerate(zip(one, other, strict=False)) if a != b)

    def _frame(self, prefix: Sequence[Message], turns: Sequence[Message]) -> tuple[str, str, list[Part]]:
        """Render with placeholders. Returns the text on each side of the boundary, and their values."""
        contents: list[Part] = []
        chat: list[dict[str, str]] = []
        for index, message in enumerate([*prefix, *turns]):
            slots = "".join(_SLOT.format(len(contents) + n) for n in range(len(message.parts)))
            contents.extend(message.parts)
            chat.append({"role": message.role, "content": _BOUNDARY * (index == len(prefix)) + slots})
        if chat[0]["role"] == "system" and not self._keeps_system_first:
            system = chat.pop(0)
            chat[0]["content"] = f"{system['content']}\n\n{chat[0]['content']}"
        before, _, after = self._render(chat).partition(_BOUNDARY)
        return before, after, contents

    def _fill(self, frame: str, contents: list[Part]) -> list[Segment]:
        segments: list[Segment] = []
        ids: list[int] = []
        for run in self._control.split(frame):
            if run in self._control_ids:
                ids.append(self._control_ids[run])
                continue
            # Text between control tokens, vectors and cuts is tokenised in one piece, as in training.
            text = ""
            for index, piece in enumerate(re.split(_SLOT_PATTERN, run)):
                part = contents[int(piece)] if index % 2 else piece
                if isinstance(part, str):
                    text += part
                else:
                    segments += [ids + self.encode(text), self._cut(part) if isinstance(part, Cut) else part]
                    ids, text = [], ""
            ids += self.encode(text)
        return [segment for segment in [*segments, ids] if len(segment)]

    def _cut(self, cut: Cut) -> CutIds:
        """Every token that touches it, as the whole run is tokenised."""
        run = self._encode_run(cut.run.text)
        spans = run.offsets
        first = bisect_right(spans, cut.start, key=lambda span: span[1])
        return CutIds(cut, first, run.ids[first : bisect_left(spans, cut.end, key=lambda span: span[0])])

    def _render(self, chat: list[dict[str, str]]) -> str:
        return str(
            self._template.apply_chat_template(
                chat,
                tokenize=False,
                add_generation_prompt=True,
                enable_thinking=False,
                chat_template=_FIXED_DATE + self._template.get_chat_template(),
            )
        )

    def _template_keeps_system_first(self) -> bool:
        """Some templates refuse a system message; others drop it or move it to the last turn."""
        roles = ["system", "user", "assistant", "user"]
        try:
            text = self._render([{"role": role, "content": _SLOT.format(n)} for n, role in enumerate(roles)])
        except TemplateError:
            return False
        return re.findall(_SLOT_PATTERN, text) == ["0", "1", "2", "3"]
