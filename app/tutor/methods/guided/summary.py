"""A summary, written part by part so that it covers all of its scope.

Asked for the whole at once, a model dwells on the opening. Each part's line is checked against that part
before it is shown, and the part's key sentence stands in for one that strays.
"""

import asyncio
from bisect import bisect_left
from collections.abc import AsyncGenerator, Sequence
from functools import partial

from app.books.parts import Part
from app.clean_text import one_line
from app.index.book_index import Sentence
from app.library import text
from app.settings import Settings
from app.tutor.history.kept_summaries import Keep
from app.tutor.methods.guided import requests
from app.tutor.schemas import Citation, Question
from app.tutor.verify.overlap import supporters
from app.tutor.writing.writer import Writer

_LINE_TOKENS = 64
_FEWEST_SENTENCES_READ = 3
_CLOSE_SHARE = 0.85
_BULLETS = "•◦▪–-* "


class Summarising:
    found = makes_claims = True
    sources = ()

    def __init__(
        self, question: Question, parts: Sequence[Part], settings: Settings, keep: Keep | None
    ) -> None:
        self._question = question
        self._parts = parts
        self._free = settings.paraphrase == "free"
        self._budget_s = settings.first_token_budget_s
        self._keep = keep
        self.citations = [Citation.of(sentence) for part in parts for sentence in part.cited]

    async def write(self, writer: Writer) -> AsyncGenerator[str, None]:
        ask = partial(requests.summary, simply=self._question.mode == "explain")
        limit = self._question.token_limit
        max_tokens = max(1, limit // len(self._parts)) if limit else _LINE_TOKENS
        lines: list[str] = []
        for part in self._parts:
            read = await asyncio.to_thread(self._readable, part, writer, max_tokens)
            draft = await writer.draft(ask, [" ".join(sentence.text for sentence in read)], max_tokens)
            line = self._borne_out(draft, read) or one_line(part.cited[0].text).lstrip(_BULLETS)
            if part.title:
                line = f"**{part.title}{':' * part.title[-1].isalnum()}** {line}"
            lines.append(f"- {line}" if len(self._parts) > 1 else line)
            yield f"\n{lines[-1]}" if len(lines) > 1 else lines[-1]
        if self._keep and not writer.meter.truncated:
            await asyncio.to_thread(self._keep, "\n".join(lines), self.citations, writer.notes)

    def _readable(self, part: Part, writer: Writer, max_tokens: int) -> list[Sentence]:
        """In the book's order, its most telling sentences: for a free hand, all that time and room allow."""
        telling = part.cited + part.others
        if not self._free:
            return sorted(telling[:_FEWEST_SENTENCES_READ])
        plan = writer.plan
        cached = plan.decoder.count_prompt(plan.prefix, requests.summary([], simply=True))

        def too_much(count: int) -> bool:
            size = plan.decoder.count_tokens(" ".join(sentence.text for sentence in telling[:count]))
            return (
                cached + size * plan.decoder.token_scale + max_tokens > plan.route.ceiling_tokens
                or plan.backend.predict_wait_s(cached + size, cached) > self._budget_s
            )

        # Each count may be a request to the model's server.
        affordable = len(telling)
        if too_much(affordable):
            affordable = bisect_left(range(1, affordable), True, key=too_much)
        return sorted(telling[: max(_FEWEST_SENTENCES_READ, affordable)])

    def _borne_out(self, draft: str, read: Sequence[Sentence]) -> str:
        """The draft's whole sentences up to the first that strays. What supports them is cited."""
        kept, draft = [], one_line(draft).lstrip(_BULLETS)
        for start, end in text.sentences(draft):
            cited = self._sources(draft[start:end], [sentence.text for sentence in read])
            if not cited or not text.ends_sentence(draft[start:end]):
                break
            kept.append(draft[start:end])
            self.citations += [c for n in cited if (c := Citation.of(read[n])) not in self.citations]
        return " ".join(kept)

    def _sources(self, claim: str, read: list[str]) -> list[int]:
        """A small model's false lines are mostly two true sentences run together, so it must keep to one."""
        if self._free:
            return supporters(claim, read)
        return [n for n, source in enumerate(read) if supporters(claim, [source], share=_CLOSE_SHARE)][:1]
